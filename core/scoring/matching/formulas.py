"""Finding a formula in a reply, and holding it against a reference."""

import re

from .answer import Answer
from .text import statements

_NAMES = r"sqrt|sin|cos|tan|log|ln|exp|pi"
_COMMAND = re.compile(rf"\\[a-zA-Z]+|(?<![a-zA-Z])(?:{_NAMES})(?![a-zA-Z])")
_OPERATION = re.compile(
    r"""\\[a-zA-Z{] | [\^=<>≤≥≠√π∞²³] | \bsqrt | (?<![a-zA-Z])pi\b | \d!
    | [\w)]\ ?[+*×]\ ?[\w(]
    | [\d)]\( | ^-?\d+[xyzn]$  # A product without its sign.
    | ^[(\[{] .{1,100} , .{1,100} [)\]}]$  # An interval, a point or a set.
    # A hyphen or a slash is an operator only beside a lone letter.
    | (?<![a-zA-Z])[a-z]\ ?[-/]\ ?\d | \d\ ?[-/]\ ?\d?[a-z]\b | \b[a-z]\ -\ [a-z]\b
    """,
    re.VERBOSE,
)


def is_formula(text: str) -> bool:
    return bool(_OPERATION.search(text)) and not _has_long_word(text)


def formula_spans(text: str) -> list[tuple[int, int]]:
    """The stretches of a text that hold symbols, numbers and single letters, but no word."""
    spans: list[tuple[int, int]] = []
    joins = False
    for token in re.finditer(r"\S+", text):
        written = token[0].rstrip(".,;:?")
        surroundings = text[max(token.start() - 2, 0) : token.end() + 2]
        if not written or _is_word(written, surroundings):
            joins = False
            continue
        start = spans.pop()[0] if joins else token.start()
        spans.append((start, token.start() + len(written)))
        joins = token[0] == written or token[0].endswith(",")
    return spans


def _is_word(written: str, surroundings: str) -> bool:
    if written in ("a", "A", "I"):
        return not re.search(r"[-+=<>*/]", surroundings)
    if re.fullmatch(r"[A-Za-z]{2,3}", written):
        return not _COMMAND.fullmatch(written)
    return _has_long_word(written)


def _has_long_word(text: str) -> bool:
    return bool(re.search(r"[^\W\d_]{4}", _COMMAND.sub(" ", text)))


def by_formula(answer: Answer, reference: str, tolerance: float) -> bool | None:
    """The formula in the stated answer, or else in the last sentence that has one."""
    if _compact(answer.final) == _compact(reference):
        return True
    if answer.cut_off and not answer.stated:
        return None
    said = statements(answer.final)
    for sentence in said[:1] if answer.stated else reversed(said):
        spans = [span for span in formula_spans(sentence) if re.search(r"\w", sentence[slice(*span)])]
        spans = [span for span in spans if is_formula(sentence[slice(*span)])] or spans
        if not spans:
            continue
        start, end = spans[0 if answer.stated else -1]
        before, after = sentence[:start], sentence[end:]
        if before.endswith(("not ", "n't ", " or ")) or after.startswith((" or ", ", or ")):
            return None
        return same_formula(reference, sentence[start:end], tolerance)
    return None


def same_formula(reference: str, formula: str, tolerance: float) -> bool | None:
    if _compact(reference) == _compact(formula):
        return True
    from .algebra import equivalent  # SymPy is slow to import.

    return equivalent(reference, formula, tolerance)


def _compact(formula: str) -> str:
    return re.sub(r"\s|\\left|\\right|\\[,!;]", "", formula).rstrip(".")
