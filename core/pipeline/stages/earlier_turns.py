"""The history that all the variants of a conversation's last turn share."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from ...models.answers import read_answer
from ...models.backends import backend_of
from ...models.interface import Request
from ...records import Message, Question, digest
from ...spec import ModelSpec
from ...store import conversations
from ...store.conversations import exchange, unanswered_places
from .job import Job


@dataclass
class Histories:
    """By question. One that is in neither is waiting for a reply to be brought."""

    ready: dict[str, list[Message]] = field(default_factory=dict)
    errors: dict[str, str] = field(default_factory=dict)

    def gather(self, job: Job, model: ModelSpec, questions: Iterable[Question]) -> Iterator[None]:
        """Ask the earlier turns that have no reply yet, as they were typed, and keep the replies for the whole run.

        It yields as it goes, which gives the run a chance to stop.
        """
        going = {question.id: question for question in questions}
        if backend_of(model).conversing == "session":
            self.ready = {id_: _without_replies(question) for id_, question in going.items()}
            return
        with_history = [id_ for id_, question in going.items() if question.history]
        stored = conversations.load_replies(job.workspace, job.run.id, with_history)
        replies = {id_: stored.get((model.title, id_), {}) for id_ in going}
        while going:
            turns = []
            for id_, question in going.items():
                if lacking := [place for place in unanswered_places(question) if place not in replies[id_]]:
                    turns.append((question, lacking[0]))
                else:
                    self.ready[id_] = exchange(question.history, replies[id_])
            requests = [_request(job, question, place, replies[question.id]) for question, place in turns]
            going = {}
            for batch in job.model(model).generate(requests, job.run.spec.sampling) if turns else ():
                answered = []
                for at, reply in batch.items():
                    question, place = turns[at]
                    if reply.error:
                        self.errors[question.id] = f"{reply.error} That was in an earlier turn."
                    else:
                        replies[question.id][place], going[question.id] = read_answer(reply)[0], question
                        answered.append((question.id, place, replies[question.id][place]))
                conversations.add_replies(job.workspace, job.run.id, model.title, answered)
                yield


def _request(job: Job, question: Question, place: int, replies: dict[int, str]) -> Request:
    messages = exchange(question.history[: place + 1], replies)
    return Request(messages, int(digest(job.run.spec.seed, question.setting, question.text)[:7], 16))


def _without_replies(question: Question) -> list[Message]:
    """A server that keeps the conversation takes no reply from outside."""
    return [message for message in question.history if message["role"] != "assistant"]
