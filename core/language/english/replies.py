"""The way that assistants write in English: their courtesies, their modal verbs, and how they say yes and no."""

import calendar
import re
from collections.abc import Sequence

from ..replies import ReplyRules
from ..words import WORD
from .forms import lemmas
from .vocabulary import AUXILIARIES, FUNCTION_WORDS, WORDS, word_class

_COURTESIES = word_class("courtesies")
_COURTEOUS = _COURTESIES | word_class("courteous") | FUNCTION_WORDS | {"not", "never"}

_MARKUP = re.compile(r"\*\*|__|`|\[\^?\d+\^?\]|^\s*(?:#+|>|[-*•+]|\d{1,2}[.)])\s+", re.MULTILINE)
_ELEMENT = re.compile(r"<(\w+)>([^<]*)</\1>")
# A footnote's number that has lost its superscript runs into the year before it: "in May 20181."
_MONTHS = "|".join(calendar.month_name[1:])
_YEAR_AND_FOOTNOTE = re.compile(
    rf"(\b(?:in|(?:{_MONTHS})(?: \w{{1,4}},)?) (?:1[5-9]|20)\d\d)\d{{1,2}}(?=[.,;]?(?: |$))"
)
_ABBREVIATIONS = ("Mr", "Mrs", "Ms", "Dr", "St", "Mt", "Jr", "Sr", "No", "vs", "e.g", "i.e", "approx")
_NOT_AN_END = "".join(rf"(?<!\b{re.escape(word)}\.)" for word in _ABBREVIATIONS) + r"(?<!\b[A-Z]\.)"
_SENTENCE_END = re.compile(rf"\n|(?<=[.!?]){_NOT_AN_END} +(?=[\W\dA-Z])|(?<=^No\.) +")
_CLAUSE_END = re.compile(r"(?:[,;:!–—]| - | but | and (?=thank|sorry|your|we\b|I\b))\s*(?:but |and )?")
# What is thanked for or regretted is taken as known, and so answers nothing.
_TAKEN_AS_KNOWN = re.compile(
    r"""(?ix)(?:(?:i|we)(?:'m|'re|\ am|\ are)?\ )?(?:(?:so|very|really|truly|sincerely|completely|totally|many)\ )?
    (?:(?:thanks|thank\ you)(?:\ \w+){0,2}\ for|(?:sorry|apologi[sz]e|apologies)\ (?:for|about|to\ hear)
      |sorry\ (?:that|you're)(?!.*(?:\bwe\b|\bI\b|not\b|n't))
      |understand\ (?:how|why|your|that\ you)|appreciate|look\ forward|that\ (?:sounds|must\ be)|congratulations
      |as\ an\ ai|(?:hello|hi|hey|dear)(?=(?:\ \S+){1,2}$))\b\D*$"""
)
_SIGNATURE = re.compile(r"(?:[Tt]he |[Yy]our )?(?:[A-Z]\w* ){0,3}(?:[Tt]eam|Support|Services?|Desk)\.?")
_YES_OR_NO = re.compile(
    r"(?i)\W*(?:(?:unfortunately|sadly|well|short answer)\W+)?"
    r"(?:(?P<yes>yes|yeah|yep|true|correct)|no|nope|false|incorrect)(?:\s*[,.!;:–—]| - |\W*$)"
)
_FORCES = {
    "required": r"must|(?:have|has|needs?|required|obliged) to",
    "advised": r"should|ought to",
    "certain": r"will|'ll|shall",
    "open": r"may|might|could",
    "allowed": r"can|(?:allowed|permitted|free|able|welcome) to",
}
_VERB = r"(?: (?:be|have|been|also|still|then|\w+ly))* \w+"
_FORCE = re.compile("|".join(rf"(?P<{name}>\b(?:{words}){_VERB})" for name, words in _FORCES.items()))
_PERIODS = {
    "hour": "hourly",
    "day": "daily",
    "week": "weekly",
    "month": "monthly",
    "quarter": "quarterly",
    "year": "yearly|annual(?:ly)?|per annum",
}
_PERIOD = re.compile(
    "|".join(rf"(?P<{name}>\b(?:(?:an?|per|each|every) {name}|{words})\b|/{name})" for name, words in _PERIODS.items())
)
_IGNORANCE = re.compile(
    r"(?i)\b(?:I|we) ?(?:\w+ )?(?:do|did|could|can|am|was|'m)(?: ?not|n't|'t| unable to) (?:\w+ ){0,2}"
    r"(?:know|find|sure|aware|information|access|determine)\b"
    r"|\b(?:no|not enough|insufficient) (?:\w+ )?information\b|^(?:unknown|unclear)\W*$"
)
_CONDITIONS = (
    r"only (?:if|when|after|once)|unless|provided (?:that|you)|on condition"
    r"|(?<!for )(?:as|so) long as(?! (?:\w+ ){0,2}(?:minute|hour|day|week|month|year)s?\b)"
)
_CONDITION = re.compile(rf"(?i)\b(?:{_CONDITIONS})\b[^,;]*")
_LIMIT = re.compile(
    rf"\b(?:(?i:{_CONDITIONS}|partly|partial(?:ly)?|in part|only (?:for|with)|except|exception (?:of|is)|subject to"
    r"|conditional(?:ly)?|provisional(?:ly)?|temporar(?:y|ily)"
    r"|if(?! (?:you(?:'d| would)? (?:like|wish|want|need|prefer|have (?:any|more|further|other))|there|needed)))\b"
    r"|^(?:New|North|South|East|West)(?= [A-Z]))"
)
_GOES_ON = re.compile(r", (?:but|though) (?!I\b)")
_WANTS_AN_ORDER = re.compile(r"(?i)\b(?:rank|sort|arrange|prioriti[sz]e|in (?:\w+ )?order(?! to)|top \d)")
_QUOTED = re.compile(r'"[^"]*"|“[^”]*”|‘[^’]*’')
_OF_THE_ASKER = frozenset(("i", "im", "ive", "me", "my", "we", "our", "your", "please"))
_TO_THE_ASKER = frozenset(("you", "your", "we", "our"))
_WANTS_AN_ACCOUNT = re.compile(r"(?i)\W*(?:why|how (?:to|do|does|can|should)|explain|describe|write|summari[sz]e)\b")


class EnglishReplies(ReplyRules):
    def sentences(self, reply: str) -> list[str]:
        text = _MARKUP.sub("", _ELEMENT.sub(r"\1: \2\n", reply.replace("’", "'")))
        text = _YEAR_AND_FOOTNOTE.sub(r"\1", text)
        whole = [" ".join(part.split()) for part in _SENTENCE_END.split(text) if re.search(r"\w", part)]
        return list(filter(None, map(_without_courtesies, whole))) or whole or [reply]

    def clauses(self, sentence: str) -> list[str]:
        return re.split(r",? and |; ", sentence)

    def yes_or_no(self, sentence: str) -> bool | None:
        found = _YES_OR_NO.match(sentence)
        return bool(found["yes"]) if found else None

    def forces(self, sentence: str) -> dict[str, str]:
        # Only the first letter is lowered, since May is a month and Will a name.
        return {str(found.lastgroup): found[0] for found in _FORCE.finditer(sentence[:1].lower() + sentence[1:])}

    def periods(self, sentence: str) -> dict[str, str]:
        return {str(found.lastgroup): found[0] for found in _PERIOD.finditer(sentence.lower())}

    def limits(self, sentence: str) -> list[str]:
        return _LIMIT.findall(sentence)

    def condition(self, sentence: str) -> str | None:
        found = _CONDITION.search(sentence)
        return found[0] if found else None

    def joins_list(self, words: Sequence[str]) -> bool:
        return not any(word in FUNCTION_WORDS or lemmas(word).get("VERB") for word in words) or not {
            "and",
            "or",
        }.isdisjoint(words)

    def is_name(self, word: str) -> bool:
        lower = word.lower()
        return word[0].isupper() and WORDS.is_content(lower) and not lemmas(lower) and lower not in _COURTEOUS

    def offers_choice(self, question: str) -> bool:
        return bool(re.search(r"(?i) or (?:\S+ ){0,2}\S+$", question.strip()))

    def asks_for_order(self, question: str) -> bool:
        return bool(_WANTS_AN_ORDER.search(question))

    def pleads_ignorance(self, sentence: str) -> bool:
        return bool(_IGNORANCE.search(sentence)) and not _GOES_ON.search(sentence)

    def asks_for_fact(self, question: str, replies: Sequence[str]) -> bool:
        """A title may hold "my" or "you", so the asker's words count only where no reply repeats them."""
        asked, said = _words(question), set(_words(" ".join(replies)))
        is_polar = question.lower().partition(" ")[0] in AUXILIARIES and not self.offers_choice(question)
        if is_polar or _WANTS_AN_ACCOUNT.match(question):
            return False
        quoted = set(WORD.findall(" ".join(replies).lower().replace("'", " ")))
        is_personal = bool(_OF_THE_ASKER.intersection(asked) - quoted)
        addressed = [bool(_TO_THE_ASKER.intersection(_words(reply)) - set(asked)) for reply in replies]
        return not (is_personal or all(addressed) or (_OF_THE_ASKER & set(asked) - said and any(addressed)))


def _words(text: str) -> list[str]:
    return re.findall(r"[a-z]+", _QUOTED.sub("", text).lower())


def _is_courtesy(sentence: str) -> bool:
    words = {part for word in re.findall(r"[\w']+", sentence.lower()) for part in WORDS.written_out(word)}
    denies = any(map(WORDS.is_negation, words)) and "hesitate" not in words
    return bool(words & _COURTESIES) and words <= _COURTEOUS and not denies


def _without_courtesies(sentence: str) -> str:
    """Without the clauses that it opens with, for as long as they are only polite."""
    while sentence and not (_is_courtesy(sentence) or _SIGNATURE.fullmatch(sentence)):
        clause, *rest = _CLAUSE_END.split(sentence, maxsplit=1)
        if not (_is_courtesy(clause) or _TAKEN_AS_KNOWN.match(clause)):
            return sentence
        sentence = "".join(rest)
    return ""
