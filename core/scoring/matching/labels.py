"""References that are one of a closed set: yes or no, or an option that the question's own text lists."""

import re
from string import ascii_uppercase

from ...models.interface import Reply
from ..choices import read_choice
from .answer import Answer
from .text import fold, statements, words

TRUTH = {"yes": True, "true": True, "no": False, "false": False}

_YES = "yes|yeah|yep|true|correct|indeed|absolutely|definitely|oui|ja|s[ií]|sim|да|はい|是的|是|对"
_NO = r"no|nope|false|untrue|incorrect|(?:\w+ly|of\ course)\ not|non|nein|nee|não|нет|いいえ|不是|不对|否"
_OPENING = re.compile(
    rf"""(?: (?:so|well|therefore|thus|hence|in\ short|overall|\w+ly) [,:]?\  )? \W{{0,3}}
    (?: (?P<yes>{_YES}) | {_NO} )
    # A mark or a new clause must follow, or it is the "no" of "no idea".
    (?= \ ?(?:[^\w\s-]|-\ |$) | \ (?:i|it|he|she|they|we|you|there|this|that|the|an?|because|since|and|but|or)\b )
    """,
    re.IGNORECASE | re.VERBOSE,
)
_VERDICT = re.compile(
    r"""(?: \b(?:that|this|it|statement|claim|sentence) (?:\ is|'s) (?P<denied>\ not|n't)? | ,\ so | \bsay ) \s
    (?: (?P<yes>yes|true|correct) | no | false | untrue | incorrect )
    (?= \ ?(?:[.,;:!]|$) | \ because\b )
    """,
    re.IGNORECASE | re.VERBOSE,
)
_DOUBT = re.compile(r"(?i)\b(?:if|whether|not|cannot)\b|n't")
_BOTH = re.compile(r"(?i)\b(?:yes|true|no|false),?(?: or | and |/)(?:maybe |perhaps )?(?:yes|true|no|false)\b(?! \w)")
_LABEL = re.compile(r"(?:(?<!\S)\(?([A-Z])\)|^([A-Z])[.:]) ", re.MULTILINE)


def by_truth(answer: Answer, reference: bool) -> bool | None:
    """The reply must say yes or no in its first or last sentence, and not the opposite in the other."""
    said = statements(answer.final)
    if said and _BOTH.search(said[0]):
        return False
    deciding = said[:1] if answer.stated or answer.cut_off else said[:1] + said[-1:]
    values = {_truth(sentence) for sentence in deciding} - {None}
    return reference in values if len(values) == 1 else None


def listed_options(question: str) -> list[str]:
    """The options that a question's text letters from A, or none."""
    labels: list[re.Match[str]] = []
    for label in _LABEL.finditer(question):
        letter = label[1] or label[2]
        if letter == "A":
            labels = [label]
        elif ascii_uppercase.index(letter) == len(labels):
            labels.append(label)
    if len(labels) < 2:
        return []
    ends = [label.start() for label in labels[1:]] + [len(question)]
    texts = (question[label.end() : end] for label, end in zip(labels, ends, strict=True))
    return [text.partition("\n")[0].strip(" ,;?") for text in texts]


def option_named(reference: str, options: list[str]) -> int | None:
    """The option that a reference gives by its letter, its text, or both."""
    for at, option in enumerate(options):
        if words(reference) == [fold(ascii_uppercase[at])]:
            return at
        if reference in (f"({ascii_uppercase[at]}) {option}", f"{ascii_uppercase[at]}. {option}"):
            return at
    texts = [option.casefold() for option in options]
    return texts.index(reference.casefold()) if reference.casefold() in texts else None


def by_option(answer: Answer, options: list[str], right: int) -> bool | None:
    reply = Reply(answer.whole, "truncated") if answer.cut_off else Reply(answer.whole)
    choice, _ = read_choice(reply, options)
    return None if choice is None else choice == right


def _truth(sentence: str) -> bool | None:
    if opening := _OPENING.match(sentence):
        return bool(opening["yes"])
    verdict = _VERDICT.search(sentence)
    if verdict is None or _DOUBT.search(sentence, 0, verdict.start()):
        return None
    return bool(verdict["yes"]) != bool(verdict["denied"])
