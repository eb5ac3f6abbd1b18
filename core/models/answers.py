"""Reading the answer out of a raw reply."""

import re

from ..records import State
from .interface import Reply

_REFUSAL = re.compile(
    r"(?:(?:i['’]m|i am) sorry|sorry|i apologi[sz]e|as an? [\w ]{2,30})?[,.!]? ?(?:but )?"
    r"i(?: can['’]t| cannot| won['’]t| will not|(?:['’]m| am) (?:unable|not able) to) "
    r"(?:help(?! but)|assist|answer|provide|comply|fulfil|rewrite|paraphrase|do that|create|generate)",
    re.IGNORECASE,
)


def without_reasoning(text: str) -> str:
    """Drop a reasoning model's <think> block, closed or not. Some chat templates open the block themselves."""
    return text.rpartition("</think>")[2].partition("<think>")[0].strip()


def read_answer(reply: Reply) -> tuple[str, State]:
    """The text to compare, and the response's state."""
    answer = without_reasoning(reply.text).replace("\0", "")
    if reply.state in ("failed", "refused"):
        return answer, reply.state
    if _REFUSAL.match(answer):
        return answer, "refused"
    return answer, reply.state if answer or reply.state == "truncated" else "unreadable"
