"""Which option a model chose: the likeliest one, or the one that its reply names. Never a guess."""

import math
import re
from collections.abc import Iterator, Sequence

from ..models.answers import read_answer
from ..models.backends import backend_of
from ..models.interface import Reply
from ..records import LETTERS, State
from ..spec import ModelSpec, Scoring, Spec

SCORINGS: dict[Scoring, str] = {
    "letter": "The option whose letter the model finds likeliest. Quick, and always gives an answer.",
    "text": "The option whose text the model finds likeliest, allowing for its length.",
    "generate": "The model writes a reply, and the answer is read from it. An endpoint always works this way.",
}

_MARKUP = re.compile(r"[*`$]|\\[()\[\]]|(?<!\w)__|__(?!\w)|</?(?:b|i|strong|em|p)>")
_BOX = re.compile(r"\\boxed\{([^{}]*)\}|<answer>([^<]*)</answer>|\[\[([^\[\]]*)\]\]", re.IGNORECASE)
_STATEMENT = re.compile(
    r"(?<!incorrect )(?<!wrong )(?<!possible )(?<!common )(?<!tempting )(?<!popular )(?<!another )\b(?:"
    r"(?:answer|(?:correct|best|right|final|my) (?:option|choice|response|one))"
    r"(?: to (?:the|this|your) question| here)?"
    r"(?:[\"']? ?[:=]| (?:is|would be|must be|should be)\b:?| [-–—] )"
    r"|i(?: would| will|['’]d|['’]ll)? (?:choose|pick|select|go with)\b:?)\s*"
    r"(?:(?:most )?(?:likely|probably|clearly|therefore|definitely),? )?",
    re.IGNORECASE,
)
_LETTER = re.compile(
    r"""(?i:(?:the )?(?:option|choice|letter):? )?(?P<open>[(\["'“]*)(?P<letter>[A-Za-z])(?P<close>[)\]"'”]*)"""
    r"(?![\w'’+#=^]|-\w|\.\w)"
)
_ENDORSED = re.compile(
    r"(?:\b[Oo]ption |\()?\b([A-Z])\)? is (?:the )?(?:correct|right|best|answer)\b"
    r"|\bit(?: is|['’]s) \(?([A-Z])\)?(?=[.!]|$)",
    re.MULTILINE,
)
_ALTERNATIVE = re.compile(
    r"\s*(?:,|/|&|,? ?(?i:and|or)\b(?: maybe| perhaps| possibly)?)\s*\(?[A-Z]\b(?! [a-z]|['’])|\s*\?"
)
_DENIED = re.compile(r"\s*(?:is|are|was|would be) ?(?:not\b|n['’]t|incorrect|wrong|false)", re.IGNORECASE)
_NEGATION = re.compile(r"\b(?:not|never|no|neither|nor|cannot|except|unlike|than|whether|if)\b|n['’]t\b", re.IGNORECASE)
_LEAD_IN = re.compile(r"(?i)(?:(?:sure|well|okay|so|hmm)[,!.] )?(?:i (?:think|believe) )?(?:it(?: is|['’]s) )?")
_LABELLED = re.compile(r"(?:- )?\(?([A-Z])(?:[.):](?: |$)|$)")
_NAMED = re.compile(r"(?:\b[Oo]ption |\b[Cc]hoice |\((?=[A-Z]\)))([A-Z])\b|(?<![\w.(])([A-Z])(?=[.)] )")


def scoring_of(spec: Spec, model: ModelSpec) -> Scoring:
    return (spec.scoring or "letter") if backend_of(model).gives_likelihoods else "generate"


def continuations(options: Sequence[str], scoring: Scoring) -> Sequence[str]:
    return LETTERS[: len(options)] if scoring == "letter" else options


def likeliest(reply: Reply, offered: Sequence[str]) -> int | None:
    scores = _by_length(reply.likelihoods, offered)
    return None if any(map(math.isnan, scores)) else scores.index(max(scores))


def margin(likelihoods: Sequence[float], offered: Sequence[str], choice: int) -> float:
    """By how much an option leads the best of the others."""
    scores = _by_length(likelihoods, offered)
    lead = scores.pop(choice) - max(scores)
    return lead if math.isfinite(lead) else 0.0


def _by_length(likelihoods: Sequence[float], offered: Sequence[str]) -> list[float]:
    """A likelihood is divided by its text's length in characters, as lm-evaluation-harness does for `acc_norm`."""
    return [value / len(text) for value, text in zip(likelihoods, offered, strict=True)]


def read_choice(reply: Reply, options: Sequence[str], refusals: Sequence[str] = ()) -> tuple[int | None, State]:
    """The chosen option and the response's state, which is `answered` exactly when there is one."""
    text, state = read_answer(reply)
    choice = None if reply.state in ("failed", "refused") else extract_choice(text, options, state != "answered")
    return choice, "answered" if choice is not None else "unreadable" if state == "answered" else state


def extract_choice(text: str, options: Sequence[str], strictly: bool = False) -> int | None:
    """The reply's last statement of its answer; else how it opens or ends; else the one option that it mentions.

    `strictly` is for a reply that refuses or was cut off, where a mention proves nothing.
    """
    if text.strip() in options and not _is_own_letter(text.strip(), options):
        return options.index(text.strip())
    text, options = _plain(text), [_plain(option) or option for option in options]
    if stated := list(_statements(text, options)):
        return max(stated, key=lambda statement: statement[0])[1]
    lines = [line.strip(" #>") for line in text.split("\n") if line.strip()]
    labels = {found[1] for line in lines if (found := _LABELLED.match(line))}
    if len(labels) > 1:  # The reply goes through the options, and only a last line with a bare letter can conclude.
        concludes = len(lines[-1]) < 5 and len(labels) < len(lines)
        return _opening(lines[-1], options, whole=True) if concludes else None
    alone = {choice for line in lines if (choice := _opening(line, options, whole=True)) is not None}
    lead = _LEAD_IN.match(text)
    if (choice := _opening(text[lead.end() if lead else 0 :], options, letters_only=True)) is not None:
        return choice if alone <= {choice} else None
    if len(alone) == 1 and (not strictly or _opening(lines[0], options, whole=True) is not None):
        return alone.pop()
    return None if strictly or _is_open_letter(text) else _mentioned(text, options)


def _statements(text: str, options: Sequence[str]) -> Iterator[tuple[int, int | None]]:
    """Where the reply says what its answer is, and that option. None: it names two, or a letter that no option has."""
    for found in _BOX.finditer(text):
        yield found.start(), _opening(next(filter(None, found.groups()), ""), options)
    for found in _STATEMENT.finditer(text):
        rest = text[found.end() : found.end() + 2000]
        if (choice := _opening(rest, options)) is not None or _letter_at(rest):
            yield found.start(), choice
    for found in _ENDORSED.finditer(text):
        before, index = _clause_before(text, found.start()), LETTERS.index(found[1] or found[2])
        if not _NEGATION.search(before):
            single = index < len(options) and not re.search(r"\b[A-Z]\)? (?:or|and) $", before)
            yield found.start(), index if single else None


def _plain(text: str) -> str:
    text = re.sub(r"\\(?:text|textbf|mathrm|mathbf)\{([^{}]*)\}", r"\1", text)
    return re.sub(r"[^\S\n]+", " ", _MARKUP.sub("", text)).strip()


def _is_own_letter(text: str, options: Sequence[str]) -> bool:
    """Where the options are themselves letters, such as blood groups, a bare letter is the label."""
    return len(text) == 1 and text in LETTERS[: len(options)]


def _letter_at(text: str) -> re.Match[str] | None:
    """A letter that opens the text as a label, and not as the word "A" or "I"."""
    found = _LETTER.match(text)
    if not found or found["close"] or len(found[0]) > len(found["open"]) + 1:
        return found
    rest = text[found.end() :]
    if not re.match(r" [\w(\"“]", rest):
        return found
    if found["letter"] in "AIai" or found["letter"].islower():
        is_label = found["letter"] == "A" and re.match(r" (?:is|because|since|or|and|as it|seems|would)\b", rest)
        return found if is_label else None
    return found if re.match(r" (?:is|because|since|or|and|as|seems|would|which|[A-Z(\"“])", rest) else None


def _is_open_letter(text: str) -> bool:
    found = _letter_at(text)
    return bool(found and _ALTERNATIVE.match(text, found.end()))


def _opening(text: str, options: Sequence[str], whole: bool = False, letters_only: bool = False) -> int | None:
    """The option that a text starts by naming. With `whole`, it may hold nothing else."""
    text = text.strip()
    by_text = _text_at(text, options)
    found = _letter_at(text)
    if found and not (by_text and by_text[1] > found.end() + 1):
        index, rest = LETTERS.index(found["letter"].upper()), text[found.end() :]
        if index < len(options):
            after = rest.lstrip(" .:,-–—(")
            said = _text_at(after, options)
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
    link = re.match(r"(?i)\s*(?:,? ?(?:or|and)\b(?: maybe| perhaps)?|,|/)\s*", rest)
    other = link and (_text_at(rest[link.end() :], options) or _ALTERNATIVE.match(rest))
    return bool(other or _DENIED.match(rest) or rest.startswith("?"))


def _pattern(option: str) -> str:
    """An option's text as whole words, with or without its article. A number may not be part of a longer one."""
    core = re.sub(r"(?i)^(?:the|an?) (?=\w{2})", "", option).rstrip(".") or option
    return rf"(?i)(?<![\w-])(?<!\d[.,/])(?:(?:the|an?) )?{re.escape(core)}(?!\w|[.,/]\d|-\w)"


def _text_at(text: str, options: Sequence[str]) -> tuple[int, int] | None:
    """The longest option that the text starts with, and where it ends."""
    start = len(text) - len(text.lstrip("\"'“["))
    matches = [re.compile(_pattern(option)).match(text, start) for option in options]
    ends = {index: match.end() for index, match in enumerate(matches) if match}
    if not ends:
        return None
    end = max(ends.values())
    best = [index for index in ends if ends[index] == end]
    exact = [index for index in best if options[index].rstrip(".") == text[start:end]] or best
    return (exact[0], end) if len({options[index] for index in exact}) == 1 else None


def _mentioned(text: str, options: Sequence[str]) -> int | None:
    """The one option that the reply mentions without denying it."""
    spans = [
        (*found.span(), options.index(option))
        for option in options
        if len(option) > 1 or option.isdigit()
        for found in re.finditer(_pattern(option), text)
        # "No" and "None" are everyday words too.
        if option.lower().rstrip(".") not in ("no", "none", "yes", "both", "all", "one", "true")
        or not re.match(r" \w", text[found.end() :][:2])
    ][:200]
    spans = [span for span in spans if not any(_is_inside(span, other) for other in spans)]
    spans += [(*found.span(), LETTERS.index(found[1] or found[2])) for found in _NAMED.finditer(text)]
    affirmed = {
        index
        for start, end, index in spans
        if not _NEGATION.search(_clause_before(text, start))
        and not _DENIED.match(text, end + (text[end : end + 1] == ")"))
    }
    own_words = re.sub("|".join(map(re.escape, options)), "", text)
    unsure = re.search(r"(?i)\bor\b|\?|\b(?:not sure|unsure|don['’]t know|do not know)", own_words)
    return affirmed.pop() if len(affirmed) == 1 and max(affirmed) < len(options) and not unsure else None


def _is_inside(span: tuple[int, ...], other: tuple[int, ...]) -> bool:
    return other[0] <= span[0] and span[1] <= other[1] and other[:2] != span[:2]


def _clause_before(text: str, position: int) -> str:
    return re.split(r"[.;:!\n]|, | but ", text[max(position - 200, 0) : position])[-1]
