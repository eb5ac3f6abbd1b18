"""Which of two answers a judge prefers."""

import re

from ...models.reasoning import without_reasoning
from ...models.run_on import without_run_on
from .fields import fields_in
from .plain import plain

_OUTCOMES = {"a": 1.0, "a>b": 1.0, "b<a": 1.0, "b": 0.0, "b>a": 0.0, "a<b": 0.0}
_KEYS = ("verdict", "winner", "choice", "result", "better", "preferred", "preference", "decision", "judgment")
# In mid-sentence, a "choice" or "result" may be that of an answer under review.
_LABEL = (
    r"(?:verdict|winner|better (?:answer|response)"
    rf"|(?:^[#< -]{{0,4}}|my )(?:final )?(?:{'|'.join(_KEYS)}|judgement|final answer))"
)
_SIDE = (
    r"(?:(?:assistant|response|answer|model)[ _]?)?(?P<side>[ab] ?(?:>>?|<<?|=) ?[ab]|a tie|a draw|tie|draw|[abc])\b"
)
_FLAGS = re.IGNORECASE | re.MULTILINE
_MARK = re.compile(rf"\[\[ ?{_SIDE} ?\]\]", _FLAGS)
_ALONE = re.compile(rf"\W*+{_SIDE}(?: is better| wins)?\W*+", _FLAGS)
_DECLARED = re.compile(
    rf"(?:{_LABEL}(?: is:?| ?:|>)|\[RESULT\]:?)\s*+(?:[\[(\"]{{1,3}} ?)?{_SIDE}"
    r"(?! ?[\])\"]{0,3},? ?(?:or|and|if|/) ?(?:\W{0,3}[abc]\b|assistant))"
    r"(?= ?[\])\"<(.,;!–—-]|$| is (?:\w+ )?better| wins| because)",
    _FLAGS,
)
_QUOTED = re.compile(r"(?<!\d)\"[^\"\n]*+\"|'\[\[[^'\n]{1,20}'|^> .*+", re.MULTILINE)
# Marks that are listed or explained repeat the instructions.
_ECHOED = re.compile(
    r"\[\[[^\[\]]{1,20}\]\](?:(?:,? or |, | ?/ ?)\[\[[^\[\]]{1,20}\]\])++"
    r"|\[\[[^\[\]]{1,20}\]\] (?:if|for a tie|means)\b"
)
_NOT_GIVEN = re.compile(
    r"(?:\b(?:not|than|over|says|writes|wrote|contains|includes|text|ends with|ending with|inserts|appends)|n't \w+) $",
    _FLAGS,
)
_SUPPOSED = re.compile(r"\b(?:if|unless|initial(?:ly)?|at first)\b(?![^.!\n]*\b(?:but|so)\b)[^.!\n]*$", re.IGNORECASE)
_CONCLUDING = re.compile(
    r"(?:\A|[.!\n]|\b(?:so|therefore|thus|hence|overall|choose|pick|prefer|go with|it is),?) ?\Z", _FLAGS
)


def read_judgement(reply: str) -> float | None:
    """1 if the first side won, 0 if the second did, and 0.5 for a tie.

    A JSON field or the last declared verdict settles it. Marks that disagree are settled only by one that concludes.
    """
    text = without_run_on(without_reasoning(reply), one_answer=True)
    outcomes: set[float | None] = set()
    if record := fields_in(text):
        outcomes = {_outcome(_ALONE.fullmatch(value)) for value in record.named(_KEYS[:2]) or record.named(_KEYS)}
        # A judge that quotes an answer's JSON gives its own verdict afterwards.
        outcomes = _in_prose(record.after) or outcomes or _in_prose(record.before)
        outcomes = outcomes or {_outcome(found) for field in record.fields for found in _MARK.finditer(field.value)}
    else:
        outcomes = _in_prose(text)
    return outcomes.pop() if len(outcomes) == 1 else None


def _in_prose(text: str) -> set[float | None]:
    text = plain(re.sub(r"\\(?=[\[\]])", "", text))
    if alone := _ALONE.fullmatch(text):
        return {_outcome(alone)}
    text = _ECHOED.sub("…", _QUOTED.sub(_own_words, text))
    declared = [found for found in _DECLARED.finditer(text) if not _SUPPOSED.search(_before(found))]
    marks = [found for found in _MARK.finditer(text) if not _NOT_GIVEN.search(_before(found))]
    if marks and not re.search(r"\w", text[marks[-1].end() :]):
        before = _before(marks[-1])
        if _CONCLUDING.search(before) or (before.endswith(": ") and not declared):
            return {_outcome(marks[-1])}
    return {_outcome(found) for found in declared[-1:] or marks}


def _own_words(quoted: re.Match[str]) -> str:
    """A quotation is an answer's text, unless it is a side that the judge declares or puts on a line of its own."""
    is_declared = re.search(rf"(?im)(?:\n|{_LABEL}(?: is:?|:) )\Z", _before(quoted))
    return quoted[0] if is_declared and _ALONE.fullmatch(quoted[0]) else "…"


def _before(found: re.Match[str]) -> str:
    return found.string[max(found.start() - 80, 0) : found.start()]


def _outcome(found: re.Match[str] | None) -> float | None:
    if found is None:
        return None
    return _OUTCOMES.get(found["side"].lower().replace(" ", "").replace(">>", ">").replace("<<", "<"), 0.5)
