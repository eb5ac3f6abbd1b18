"""A text without its markup, and its sentences and words."""

import re
import unicodedata
from functools import lru_cache

from ...language import LANGUAGES

ENGLISH = LANGUAGES["en"].words

# Scripts that put no space between words, or between a word and its particle. Each character counts as a word.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_INDIC = "\u0900-\u0963\u0966-\u0dff"  # Their vowel signs are no letters to `\w`.
WORD = re.compile(
    rf"""[{_UNSPACED}]
    | (?: [^\W_{_UNSPACED}] | [{_INDIC}] | (?<=n)'(?=t\b) )+
      (?: [+\#]+ (?!\w) )?  # C++ is not C.
    """,
    re.VERBOSE,
)
_ABBREVIATIONS = ("[A-Z]", "p", "Dr|Mr|Ms|St|Mt|Jr|vs|pp", "Mrs|Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sep|Oct|Nov|Dec")
_FULL_STOP = "".join(rf"(?<!\b(?:{same_length}))" for same_length in _ABBREVIATIONS) + r"\."
SENTENCE_END = re.compile(rf"(?:{_FULL_STOP}|[!?])(?=\s|$)|[\n。]")

_TYPOGRAPHY = str.maketrans("‘’“”−–‐‑⁄", "''\"\"----/")
_LIGATURES = str.maketrans({"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "ı": "i"})
# Only these are normalised, since NFKC would also turn 6² into 62.
_WIDE = re.compile(r"[\uff00-\uffef\u00a0\u2000-\u200a\u202f\u3000\u2080-\u2089\ufb00-\ufb06]+")
_CITATION = re.compile(
    r"""(?<=[\w.,][ ]) \[\d\d?\]
    | (?<=[\w.,\]]) (?<!sqrt) \[\^?\d\d?\^?\]
    | (?<=[a-z]{5}) [¹²³⁴-⁹]+
    | 【[^【】]{1,40}】
    | https?://\S+
    """,
    re.VERBOSE,
)
_INLINE_MATH = re.compile(
    r"""(?<![\w\\]) \$ (?=\S)
    ( (?: [^$\n] | (?<=\\)\$ ){1,200}? )
    (?<=[^\s\\=(*+/-]) \$ (?!\.?\d)  # The second sign of "$5 + $6" closes nothing.
    """,
    re.VERBOSE,
)
_MARKUP = re.compile(
    r"""(?<![\w)]) \*\* | \*\* (?![\w(])  # Bold, but not the power in x**2.
    | __ | ` | \\[()\[\]] | \$\$
    | <<[^<>]{1,80}>>  # A call to a calculator.
    """,
    re.VERBOSE,
)
_TEXT_COMMAND = re.compile(r"\\(?:text|textbf|mathrm|mathbf|mbox)\{([^{}]{0,200})\}")
_SHORT_FRACTION = re.compile(r"(\\[dt]?frac) ?(\d)(\d)")
_DEGREE = re.compile(r"\^\{?\\circ\}?")
_SHORT_YEARS = re.compile(r"(?<![\w-])(1\d|20)(\d\d)-(1[3-9]|[2-9]\d)(?![\w=-]| =)")  # As in 1951-52.
_OTHER_NEGATIONS = frozenset(("unlikely", "pas", "nicht", "kein", "keine", "niet", "não", "не", "不", "非"))


@lru_cache(maxsize=4096)
def plain(text: str) -> str:
    """Without markup and citation marks, and with ordinary characters for typographic and full-width ones."""
    text = _WIDE.sub(lambda wide: unicodedata.normalize("NFKC", wide[0].replace("，", ", ")), text)
    text = unicodedata.normalize("NFC", text).translate(_TYPOGRAPHY)
    text = _CITATION.sub("", text)
    text = _INLINE_MATH.sub(r"\1", text)
    text = _TEXT_COMMAND.sub(r" \1", text)
    text = _MARKUP.sub("", text)
    text = _SHORT_FRACTION.sub(r"\1{\2}{\3}", text)
    text = _DEGREE.sub("°", text).replace("\\$", "$").replace("\\ ", " ")
    text = _SHORT_YEARS.sub(r"\1\2-\1\3", text)
    return re.sub(r"[^\S\n]+", " ", text).strip()


def sentences(text: str) -> list[str]:
    """Each keeps its closing mark."""
    ends = [end.end() for end in SENTENCE_END.finditer(text)]
    pieces = (text[start:end].strip() for start, end in zip([0, *ends], [*ends, len(text)], strict=True))
    return [piece for piece in pieces if WORD.search(piece)]


def statements(text: str) -> list[str]:
    """The sentences that are not questions."""
    return [sentence for sentence in sentences(text) if not sentence.endswith("?")]


@lru_cache(maxsize=65_536)
def fold(word: str) -> str:
    """Without letter case and accents, and in American spelling."""
    decomposed = unicodedata.normalize("NFD", word.casefold().translate(_LIGATURES))
    bare = unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", decomposed))
    bare = re.sub(r"(?<=\w{3})is(?=e[ds]?$|ing$|ations?$)", "iz", bare)
    return re.sub(r"(?<=\w{3})our(?=s?$)", "or", bare)


def words(text: str) -> list[str]:
    return [fold(word) for word in WORD.findall(text)]


def topic(text: str) -> set[str]:
    """The base forms of a text's content words."""
    return {ENGLISH.lemma(word) for word in words(text) if word not in ENGLISH.function_words and not word.isdigit()}


def is_negation(word: str) -> bool:
    return ENGLISH.is_negation(word) or word in _OTHER_NEGATIONS
