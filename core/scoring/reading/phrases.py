"""The words with which a reply announces its answer, or only entertains one."""

import re

# By language: words for the answer, words that may follow one, and verbs that lead on to it.
_LANGUAGES = {
    "German": ("antwort|lösung", "", "ist|lautet"),
    "Dutch": ("antwoord", "", "is|luidt"),
    "Scandinavian": ("svar|svaret", "", "är|er"),
    "French": ("réponse", "correcte|finale|exacte", "est"),
    "Spanish": ("respuesta", "correcta|final", "es|sería"),
    "Portuguese": ("resposta", "correta|certa|final", "é"),
    "Italian": ("risposta", "corretta|giusta|esatta|finale", "è"),
    "Polish": ("odpowiedź|odpowiedzią", "", "to|jest"),
    "Czech": ("odpověď", "", "je"),
    "Russian and Ukrainian": ("ответ|відповідь", "", "это"),
    "Turkish": ("cevap|yanıt", "", ""),
    "Indonesian": ("jawaban|jawabannya", "yang benar|yang tepat", "adalah"),
    "Swahili": ("jibu", "sahihi", "ni"),
    "Vietnamese": ("đáp án|câu trả lời", "đúng", "là"),
    "Arabic": ("الإجابة|الجواب", "الصحيحة|الصحيح", "هي|هو"),
    "Hindi": ("उत्तर|जवाब", "", "है"),
}
_NOUNS, _ADJECTIVES, _VERBS = ("|".join(filter(None, column)) for column in zip(*_LANGUAGES.values(), strict=True))
_ENGLISH_KEYS = ("answer", "ans", "choice", "option", "letter", "label", "selected", "selection", "chosen", "pick")
ANSWER_KEYS = frozenset([*_ENGLISH_KEYS, *_NOUNS.split("|"), "答案", "答え", "정답"])

_ADVERB = (
    r"(?:(?:most |almost |very )?(?:likely|probably|clearly|certainly|definitely|therefore|thus|then|actually|indeed"
    r"|still),? )?"
)
_BEST = r"(?:correct|best|right|final|my|most (?:likely|accurate|appropriate|suitable|plausible|fitting))"
_IS = (
    r"(?:is(?: (?:most )?likely to be)?|comes out (?:as|to be)"
    r"|(?:would|must|should|will|(?:seems|appears|has|ought|looks|turns out|is going) to) " + _ADVERB + "be)"
)
_ENGLISH = (
    rf"\b(?:answer|{_BEST} (?:option|choice|response|one|pick|guess|selection|letter|statement|fit))"
    rf"(?: to (?:the|this|your) question| here)?(?:[\"']? ?[:=]|(?:, I \w+)?,? {_ADVERB}{_IS}\b:?| [-–—] |(?=\n))"
    r"|(?:^|(?<=\. ))(?:selected |chosen )?(?:choice|option|selection|ans)\.?:"
    r"|\bi(?: would| will| am|'d|'ll|'m)?(?: have to)? "
    r"(?:choose|pick|select|go(?:ing)? (?:with|for)|opt for|settle on|lean(?:ing)? towards?|vote for)\b:?"
    r"|\bi(?: would|'d) say\b"
)
_SPACED = (
    rf"\b(?:{_NOUNS}|(?:richtige option|opción|opção|alternativa|opzione)(?= (?:corre|ist)))(?: (?:{_ADJECTIVES}))?"
    rf"(?: ?[:–—]| -| (?:{_VERBS})(?!\w):?|(?= (?-i:[A-Z])(?:[.!]|$)))"
    r"(?: (?:also|donc|dus))?(?: (?:la|die|el|a)(?= (?-i:[A-Z]\b)| op| le| ré| alt))?"
    r"(?: (?:l')?(?:option|opción|opção|opzione|letra|lettre|alternativa|вариант))?"
)
_UNSPACED = (
    r"(?:答案|正确选项|正確選項|答え|正解|解答|回答|정답|답)(?:应该|應該|应|应当)?(?:[是为為选選は은] ?[:,]?| ?:)"
    r"|(?:^|故|应|所以|因此|我)[选選]择?"
)
STATEMENT = re.compile(rf"(?:{_ENGLISH}|{_SPACED}|{_UNSPACED})\s{{0,3}}{_ADVERB}", re.IGNORECASE | re.MULTILINE)

ENDORSED = re.compile(
    rf"(?:\b[Oo]ption |\()?\b([A-Z])\)? (?:{_IS}|seems|looks) {_ADVERB}(?:the |my )?(?:{_BEST}|answer)\b(?! for\b)"
    r"|\b(?:[Ii]t(?: is|'s| must be| has to be)|(?:[Tt]hat|[Tt]his|which) leaves) (?:option )?\(?([A-Z])\)?(?=[.!]|$)",
    re.MULTILINE,
)

# These close a sentence or follow a label without a space, so that the label would seem part of a longer word.
SUFFIXES = re.compile(r"です|입니다|이다|选项|選項|(?<=[A-Z])(?:项|번|'d[iı]r)| है(?=\W*+$)")
BECAUSE = r"because|since|weil|denn|parce|car|porque|pois|perché|omdat|потому|karena"
OR = r"and|or|und|oder|et|ou|[yoe](?= )|of(?= \(?[A-Z]\b)|или|и|veya|atau|lub|eller"
UNSPACED_OR = r"或者?|和|还是|または|か|と|또는"

# Before a statement in its sentence: it is of a wrong answer, or of someone else's.
DISOWNED = re.compile(
    r"(?:\b(?:incorrect|wrong|possible|common|tempting|popular|another|falsche|mauvaise|неправильный|неверный) "
    r"|错误的?)$"
    r"|\b(?:(?:one|you|some|someone|people|students?|others|many)(?: \w+)? (?:could|might|may|would|often)(?: \w+)?"
    r"|some|many|others|tempting to|tempted to|wrong to|not|n't) "
    r"(?:argue|think|say|claim|assume|believe|mean|conclude)\b"
    r"[^,;:]*$|n't (?:think|believe|say|mean)\b[^,;:]*$",
    re.IGNORECASE,
)
CONDITION = re.compile(
    r"\b(?:if|unless|suppos(?:e|ing)|assuming|otherwise|in that case|wenn|falls|si|если)\b"
    r"(?! (?:i (?:had|have|were) to|i must|forced))"
    r"|^\W*(?:had|were|should)\b|如果|假如|若",
    re.IGNORECASE,
)
COUNTERFACTUAL = re.compile(r"\b(?:had|were|instead|otherwise|asked|meant)\b(?! to\b)", re.IGNORECASE)
INFERENCE = re.compile(r"\b(?:so|therefore|thus|hence|final)\W*(?:the |my )?(?:\w+ )?$", re.IGNORECASE)
RETRACTION = re.compile(
    r"\b(?:wait|actually|correction|on reflection|my mistake|(?:that|this|i) (?:was|is) wrong)\b", re.IGNORECASE
)
