"""The part of a reply that it stands by: what it states as its answer, without what it takes back."""

import re
from dataclasses import dataclass

from .text import plain

_STATEMENT = re.compile(
    r"""(?<!this\ )(?<!that\ )(?<!your\ ) \b answer "?
        (?: \ ?[:=]
          | \ (?:is|would\ be|should\ be)\b :?
            (?! \ \w+ed\ (?:on|from|by|in|as|to|using)\b | \ (?:correct|right)\b )  # "The answer is based on".
        )
    | ^\#{4} (?= [^\n]{0,200}\Z | \ ?\W?[\d,.]{1,40}$ )  # GSM8K's mark, which is otherwise a heading.
    | <answer> | \\boxed\b | 答案[是为:] | 答えは
    | \b (?: no,?\ wait | wait,?\ no | correction | on\ second\ thoughts? | on\ reflection ) [,:.]
    """,
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
# A belief of others or a former state, which the reply then contradicts.
_RETRACTED = re.compile(
    r"""\b (?: (?:people|many|some|most|might|may) \ (?:\w+\ )? (?:think|believe|assume|say|guess|expect)
             | (?:often|commonly|widely) \ (?:thought|believed|assumed)
             | used\ to\ (?:be|have|cost) | formerly | previously | originally )
    \b .{1,120}? (?= ,?\ but\b | [.;]\ (?:but|however|actually|in\ fact)\b )
    """,
    re.IGNORECASE | re.VERBOSE,
)


@dataclass(frozen=True)
class Answer:
    """`final` is what follows the last "the answer is" or the like, if the reply has one, and else all of it."""

    whole: str
    final: str
    stated: bool
    cut_off: bool


def read(reply: str, question: str, cut_off: bool) -> Answer:
    """A reply that begins by repeating the question is read from there on."""
    whole = _RETRACTED.sub("", plain(reply).removeprefix(f"{question} ")).strip()
    for statement in reversed(list(_STATEMENT.finditer(whole))):
        rest = whole[statement.end() :].partition("</answer>")[0].lstrip()
        final = _braced(rest) if statement[0] == "\\boxed" else rest
        if final.strip(" ."):
            return Answer(whole, final.strip(), True, cut_off)
    return Answer(whole, whole, False, cut_off)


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
