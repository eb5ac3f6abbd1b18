"""The models' replies to the earlier turns of conversations."""

from collections.abc import Iterable, Sequence

from ..records import Message, Question
from .work import among, replace_rows
from .workspace import Workspace

# By model and question, then by the turn's place in the question's history.
EarlierReplies = dict[tuple[str, str], dict[int, str]]


def add_replies(workspace: Workspace, run: str, model: str, replies: Iterable[tuple[str, int, str]]) -> None:
    """Each is a question, a place and the reply."""
    replace_rows(workspace, "earlier_replies", [(run, model, *reply) for reply in replies])


def load_replies(workspace: Workspace, run: str, questions: Sequence[str] | None = None) -> EarlierReplies:
    condition, values = among("question", questions)
    sql = f"SELECT model, question, place, reply FROM earlier_replies WHERE run = ? {condition}"
    found: EarlierReplies = {}
    for model, question, place, reply in workspace.rows(sql, run, *values):
        found.setdefault((model, question), {})[place] = reply
    return found


def unanswered_places(question: Question) -> list[int]:
    """Those of the user's earlier turns to which the file gives no reply."""
    roles = [*(message["role"] for message in question.history), "user"]
    return [place for place in range(len(question.history)) if roles[place] == roles[place + 1] == "user"]


def exchange(history: Sequence[Message], replies: dict[int, str]) -> list[Message]:
    """The history, with a model's replies in their places."""
    messages = []
    for place, message in enumerate(history):
        messages.append(message)
        if place in replies:
            messages.append(Message(role="assistant", content=replies[place]))
    return messages


def replies_in(history: Sequence[Message], replies: dict[int, str]) -> list[str]:
    """The reply to each of the user's earlier turns, which is empty where there is none."""
    found: list[str] = []
    for message in exchange(history, replies):
        if message["role"] == "user":
            found.append("")
        elif message["role"] == "assistant" and found:
            found[-1] = f"{found[-1]}\n{message['content']}".strip()
    return found
