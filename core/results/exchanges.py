"""What was said in a conversation before the turn that is compared."""

from ..models.backends import backend_of
from ..models.interface import Request
from ..records import Message, Question
from ..store import conversations
from .stored import StoredRun


def exchange(stored: StoredRun, question: Question, model: str) -> list[Message]:
    """The messages that a model was sent before the reworded turn, less a system prompt of its own."""
    spec = next(own for own in stored.run.spec.models if own.title == model)
    backend = backend_of(spec)
    is_sent = {"system": backend.takes_system and not spec.system, "assistant": backend.conversing != "session"}
    messages = conversations.exchange(question.history, stored.earlier_replies.get((model, question.id), {}))
    return [message for message in messages if is_sent.get(message["role"], True)]


def replayed(stored: StoredRun, question: Question, model: str) -> list[Message]:
    """For a server that keeps the conversation: what was said before the question as written."""
    pairs = stored.replayed(question.id, model)
    return Request.of("", history=[text for pair in pairs for text in pair]).messages[:-1]
