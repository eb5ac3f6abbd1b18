"""Which option a model chose: the likeliest one, or the one that its reply names. Never a guess."""

import math
from collections.abc import Sequence

from ..models.answers import read_answer
from ..models.backends import backend_of
from ..models.interface import Reply
from ..models.refusals import has_phrase
from ..records import LETTERS, State
from ..spec import ModelSpec, Scoring, Spec
from .reading.choice import extract_choice

SCORINGS: dict[Scoring, str] = {
    "letter": "The option whose letter the model finds likeliest. Quick, and always gives an answer.",
    "text": "The option whose text the model finds likeliest, allowing for its length.",
    "generate": "The model writes a reply, and the answer is read from it. An endpoint does so by default.",
}


def scoring_of(spec: Spec, model: ModelSpec) -> Scoring:
    if backend_of(model).gives_likelihoods:
        return spec.scoring or "letter"
    return "letter" if spec.scoring == "letter" and model.logprobs else "generate"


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
    """The chosen option and the response's state, which is `answered` exactly when there is one.

    One of the analyst's `refusals` overrides any choice, unless an option has those words too.
    """
    text, state = read_answer(reply)
    if reply.state in ("failed", "refused"):
        return None, state
    if has_phrase(text, [phrase for phrase in refusals if not has_phrase("|".join(options), [phrase])]):
        return None, "refused"
    if (choice := extract_choice(text, options, strictly=state != "answered")) is not None:
        return choice, "answered"
    return None, "unreadable" if state == "answered" else state
