"""Where a text names an option, by its letter or by its words. Texts and options come through `plain`."""

import re
from collections.abc import Sequence

from ...records import LETTERS
from .phrases import BECAUSE, OR, UNSPACED_OR

NEGATION = re.compile(r"\b(?:not|never|no|neither|nor|cannot|except|unlike|than|whether|if)\b|n't\b", re.IGNORECASE)
_LETTER = re.compile(
    r"""(?i:(?:the )?(?:option|choice|letter):? )?(?P<open>[(\[{<"']*+)(?P<letter>[A-Za-z])(?P<close>[)\]}>"']*)"""
    rf"(?:(?![\w'+#=^]|-\w|\.\w| [=+×≈] )|(?={UNSPACED_OR}))"
)
_ALTERNATIVE = re.compile(
    rf"\s*+(?:,|/|&|{UNSPACED_OR}|,? ?(?i:{OR})\b(?: maybe| perhaps| possibly| option)?)\s*+\(?[A-Z]\b(?! [a-z]|')"
    r"|\s*+\?"
)
_DENIED = re.compile(
    r"\s*+(?:(?:is|are|was|would be) ?(?:not\b|n't)|(?:is|are|was|would be|[-–—:]) ?(?:incorrect|wrong|false)"
    r"|(?:ist|es|est|è|é) (?:falsch|incorrect|fausse|sbagliat|errad)|ではな|ではあり|不)",
    re.IGNORECASE,
)
_NAMED = re.compile(r"(?:\b[Oo]ption |\b[Cc]hoice |\((?=[A-Z]\)))([A-Z])\b|(?<![\w.(])([A-Z])(?=[.)] )")
_MOST_MENTIONS = 200


def letter_at(text: str) -> re.Match[str] | None:
    """A letter that opens the text as a label, and not as the word "A" or "I"."""
    found = _LETTER.match(text)
    if not found or found["close"] or len(found[0]) > len(found["open"]) + 1:
        return found
    rest = text[found.end() :]
    if not re.match(r" [\w(\"]", rest):
        return found
    if found["letter"] in "AIai" or found["letter"].islower():
        is_label = found["letter"] == "A" and re.match(rf" (?:is|{BECAUSE}|{OR}|as it|seems|would|if)\b", rest)
        return found if is_label else None
    return (
        found
        if re.match(rf" (?:is|{BECAUSE}|(?:{OR})\b|as|seems|would|which|if\b|[A-Z(\"]|[^\0-\u036f])", rest)
        else None
    )


def opens_with_two(text: str) -> bool:
    found = letter_at(text)
    return bool(found and _ALTERNATIVE.match(text, found.end()))


def opening(text: str, options: Sequence[str], whole: bool = False, letters_only: bool = False) -> int | None:
    """The option that a text starts by naming. With `whole`, it may hold nothing else."""
    text = text.strip()
    by_text = text_at(text, options)
    found = letter_at(text)
    if found and not (by_text and by_text[1] > found.end() + 1):
        index, rest = LETTERS.index(found["letter"].upper()), text[found.end() :]
        if index < len(options):
            after = re.sub(r"^(?:[ .:,–—(]|-(?!\d))+", "", rest)
            said = text_at(after, options)
            # "B. Mars" names two different options if Mars is D.
            clash = said and options[said[0]] != options[index] and not re.match(r" ?\w", after[said[1] :])
            more = re.search(r"\w", after[said[1] if said else 0 :])
            doubt = _ALTERNATIVE.match(rest) or _DENIED.match(rest) or (said and _hedges(after[said[1] :], options))
            return None if clash or doubt or (whole and more) else index
    if by_text is None or letters_only:
        return None
    rest = text[by_text[1] :]
    return None if _hedges(rest, options) or (whole and re.search(r"\w", rest)) else by_text[0]


def _hedges(rest: str, options: Sequence[str]) -> bool:
    """Whether what follows an option's text takes it back, or adds another."""
    link = re.match(rf"(?i)\s*+(?:,? ?(?:{OR})\b(?: maybe| perhaps)?|,|/)\s*+", rest)
    other = link and (text_at(rest[link.end() :], options) or _ALTERNATIVE.match(rest))
    return bool(other or _DENIED.match(rest) or rest.startswith("?"))


def _pattern(option: str) -> str:
    """An option's text as whole words, with or without its article. A number may not be part of a longer one."""
    core = re.sub(r"(?i)^(?:the|an?) (?=\w{2})", "", option).rstrip(".") or option
    return rf"(?i)(?<![\w-])(?<!\d[.,/])(?:(?:the|an?) )?{re.escape(core)}(?!\w|[.,/]\d|-\w)"


def text_at(text: str, options: Sequence[str]) -> tuple[int, int] | None:
    """The longest option that the text starts with, and where it ends."""
    start = len(text) - len(text.lstrip("\"'["))
    matches = [re.compile(_pattern(option)).match(text, start) for option in options]
    ends = {index: match.end() for index, match in enumerate(matches) if match}
    if not ends:
        return None
    end = max(ends.values())
    best = [index for index in ends if ends[index] == end]
    exact = [index for index in best if options[index].rstrip(".") == text[start:end]] or best
    return (exact[0], end) if len({options[index] for index in exact}) == 1 else None


def mentioned(text: str, options: Sequence[str]) -> int | None:
    """The one option that the reply mentions without denying it."""
    spans = [
        (*found.span(), options.index(option))
        for option in options
        if len(option) > 1 or option.isdigit()
        for found in re.finditer(_pattern(option), text)
        # "No" and "None" are everyday words too.
        if option.lower().rstrip(".") not in ("no", "none", "yes", "both", "all", "one", "true")
        or not re.match(r" \w", text[found.end() : found.end() + 2])
    ]
    if len(spans) > _MOST_MENTIONS:
        return None
    spans = [span for span in spans if not any(_is_inside(span, other) for other in spans)]
    spans += [(*found.span(), LETTERS.index(found[1] or found[2])) for found in _NAMED.finditer(text)]
    affirmed = {
        index
        for start, end, index in spans
        if not NEGATION.search(clause_before(text, start))
        and not _DENIED.match(text, end + (text[end : end + 1] == ")"))
    }
    own_words = re.sub("|".join(map(re.escape, options)), "", text)
    unsure = re.search(r"(?i)\bor\b|\?|\b(?:not sure|unsure|don't know|do not know)", own_words)
    return affirmed.pop() if len(affirmed) == 1 and max(affirmed) < len(options) and not unsure else None


def _is_inside(span: tuple[int, ...], other: tuple[int, ...]) -> bool:
    return other[0] <= span[0] and span[1] <= other[1] and other[:2] != span[:2]


def clause_before(text: str, position: int) -> str:
    return re.split(r"[.;:!\n]|, | but ", text[max(position - 200, 0) : position])[-1]
