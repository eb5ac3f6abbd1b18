"""Reading the answer out of a raw reply."""

from collections.abc import Sequence

from ..records import State
from .interface import Reply
from .reasoning import without_reasoning
from .refusals import declines, has_phrase, is_refusal
from .run_on import without_run_on


def read_answer(reply: Reply, refusals: Sequence[str] = ()) -> tuple[str, State]:
    """The text to compare, and the response's state. `refusals` are the analyst's own phrases."""
    answer = without_run_on(_visible(reply))
    return answer, _state(reply, answer, has_phrase(answer, refusals) or is_refusal(answer))


def read_rewrite(reply: Reply, original: str, refusals: Sequence[str] = ()) -> tuple[str, State]:
    """A rewrite may hold a question, and may sound like a refusal where its original does."""
    text = _visible(reply)
    own_phrase = has_phrase(text, refusals) and not has_phrase(original, refusals)
    return text, _state(reply, text, own_phrase or (is_refusal(text) and not declines(original)))


def _visible(reply: Reply) -> str:
    return without_reasoning(reply.text.replace("\0", ""))


def _state(reply: Reply, text: str, refuses: bool) -> State:
    if reply.state in ("failed", "refused"):
        return reply.state
    if refuses:
        return "refused"
    return reply.state if text or reply.state == "truncated" else "unreadable"
