"""A reply as plain text, the part of it that is stated as the answer, and its sentences and words."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

from ...language import LANGUAGES

ENGLISH = LANGUAGES["en"].words

# Scripts that put no space between words, or between a word and its particle. Each character counts as a word.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
WORD = re.compile(rf"[{UNSPACED}]|(?:[^\W_{UNSPACED}]|[\u0900-\u0963\u0966-\u0dff]|(?<=n)'(?=t\b))+(?:[+#]+(?!\w))?")
SENTENCE_END = re.compile(r"(?<!\b[A-Z])(?<!\b(?:Dr|Mr|Ms|St|Mt|Jr|vs|pp))(?<!\bp)\.(?=\s|$)|[!?](?=\s|$)|[\n。]")

_TYPOGRAPHY = str.maketrans("‘’“”−–‐‑⁄", "''\"\"----/")
_LIGATURES = str.maketrans({"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "ı": "i"})
_WIDE = re.compile(r"[\uff00-\uffef\u00a0\u2000-\u200a\u202f\u3000\u2080-\u2089\ufb00-\ufb06]+")
_CITATION = re.compile(
    r"(?<=[\w.,] )\[\d\d?\]|(?<=[\w.,\]])(?<!sqrt)\[\^?\d\d?\^?\]|【[^【】]{1,40}】|https?://\S+"
    r"|(?<=[a-z]{5})[¹²³⁴-⁹]+"
)
_MARKUP = re.compile(r"(?<![\w)])\*\*|\*\*(?![\w(])|__|`|\\[()\[\]]|\$\$|<<[^<>]{1,80}>>")
_TEXT_COMMAND = re.compile(r"\\(?:text|textbf|mathrm|mathbf|mbox)\{([^{}]{0,200})\}")
_INLINE_MATH = re.compile(r"(?<![\w\\])\$(?=\S)((?:[^$\n]|(?<=\\)\$){1,200}?)(?<=[^\s\\=(*+/-])\$(?![\d.]\d|\d)")
_SHORT_YEARS = re.compile(r"(?<![\w-])(1\d|20)(\d\d)-(1[3-9]|[2-9]\d)(?![\w=-]| =)")  # As in 1951-52.
_STATEMENT = re.compile(
    r"(?<!this )(?<!that )(?<!your )\banswer\"?"
    r"(?: (?:is|would be|should be)\b(?! \w+ed (?:on|from|by|in|as|to|using)\b| (?:correct|right)\b):?| ?[:=])"
    r"|^####(?=[^\n]{0,200}\Z| ?\W?[\d,.]{1,40}$)|<answer>|\\boxed\b|答案[是为:]|答えは"
    r"|\b(?:no,? wait|correction|on second thoughts?|on reflection)[,:.]",
    re.IGNORECASE | re.MULTILINE,
)
_NEGATIONS = frozenset(("pas", "nicht", "kein", "keine", "niet", "não", "不", "非"))


@dataclass(frozen=True)
class Answer:
    """`final` is what follows the last "the answer is" or the like, if the reply has one, and else all of it."""

    whole: str
    final: str
    stated: bool
    cut_off: bool


@lru_cache(maxsize=4096)
def plain(text: str) -> str:
    """Without markup and citation marks, and with ordinary characters for typographic and full-width ones."""
    text = _WIDE.sub(lambda wide: unicodedata.normalize("NFKC", wide[0].replace("，", ", ")), text)
    text = unicodedata.normalize("NFC", text).translate(_TYPOGRAPHY)
    text = _TEXT_COMMAND.sub(r" \1", _INLINE_MATH.sub(r"\1", _CITATION.sub("", text)))
    text = re.sub(r"\^\{?\\circ\}?", "°", _MARKUP.sub("", text)).replace("\\$", "$").replace("\\ ", " ")
    text = _SHORT_YEARS.sub(r"\1\2-\1\3", text)
    return re.sub(r"[^\S\n]+", " ", text).strip()


def read(reply: str, cut_off: bool) -> Answer:
    whole = plain(reply)
    for statement in reversed(list(_STATEMENT.finditer(whole))[-3:]):
        rest = whole[statement.end() :].partition("</answer>")[0].lstrip()
        final = _braced(rest) if statement[0] == "\\boxed" else rest
        if final.strip(" ."):
            return Answer(whole, final.strip(), True, cut_off)
    return Answer(whole, whole, False, cut_off)


def sentences(text: str) -> list[str]:
    """Each keeps its closing mark."""
    ends = [end.end() for end in SENTENCE_END.finditer(text)]
    pieces = (text[start:end].strip() for start, end in zip([0, *ends], [*ends, len(text)], strict=True))
    return [piece for piece in pieces if WORD.search(piece)]


@lru_cache(maxsize=65_536)
def fold(word: str) -> str:
    """Without letter case and accents, and in American spelling."""
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", word.casefold().translate(_LIGATURES)))
    bare = re.sub(r"(?<=\w{3})is(?=e[ds]?$|ing$|ations?$)", "iz", bare)
    return re.sub(r"(?<=\w{3})our(?=s?$)", "or", unicodedata.normalize("NFC", bare))


def words(text: str) -> list[str]:
    return [fold(word) for word in WORD.findall(text)]


def topic(text: str) -> set[str]:
    """A text's content words, cut short so that the forms of a word count as one."""
    content = (word for word in words(text) if word not in ENGLISH.function_words and not word.isdigit())
    return {word.removesuffix("s")[:5] for word in content}


def is_negation(word: str) -> bool:
    return ENGLISH.is_negation(word) or word in _NEGATIONS


def _braced(text: str) -> str:
    """What the opening brace of a text encloses."""
    if not text.startswith("{"):
        return text
    depth = 0
    for brace in re.finditer(r"[{}]", text):
        depth += 1 if brace[0] == "{" else -1
        if depth == 0:
            return text[1 : brace.start()]
    return text[1:]
