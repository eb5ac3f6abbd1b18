"""From calls to responses: the prompt, the way that the model is asked, and the answer that is read."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..models.answers import read_answer
from ..models.interface import Reply, Request, WeighsWords
from ..records import REPEAT, Question, Response, State, Variant, digest
from ..scoring.choices import continuations, likeliest, read_choice
from ..spec import ModelSpec
from ..variants.templates import render
from .job import Job


class Call(NamedTuple):
    """A call with a `history` asks the next follow-up, which is sent as it stands."""

    question: Question
    variant: Variant
    template: str
    sample: int
    history: tuple[str, ...] = ()

    @property
    def turn(self) -> int:
        return len(self.history) // 2

    @property
    def options(self) -> list[str]:
        return [] if self.history else self.variant.options(self.question)


class Answer(NamedTuple):
    reply: Reply
    text: str
    choice: int | None
    state: State


def answers(job: Job, model: ModelSpec, calls: Sequence[Call]) -> Iterator[list[Response]]:
    """A repeat never shares a batch with its original, so that it shows any noise that batching adds."""
    for repeats in (False, True):
        own = [call for call in calls if (call.variant.type == REPEAT) == repeats]
        requests = [request_of(job, call) for call in own]
        for batch in put(job, model, requests, [call.options for call in own]):
            yield [response_of(model, own[at], requests[at], answer) for at, answer in batch.items()]


def request_of(job: Job, call: Call) -> Request:
    """Each sample and each repeat has a seed of its own, so the cache never answers one with another's reply."""
    question, variant, template, sample, history = call
    prompt = question.follow_ups[call.turn - 1] if history else render(job.run.templates[template], question, variant)
    seed = digest(job.run.spec.seed, history, prompt, sample, variant.number if variant.type == REPEAT else 0)
    return Request(prompt, int(seed[:8], 16) // 2, history)


def response_of(model: ModelSpec, call: Call, request: Request, answer: Answer) -> Response:
    reply, text, choice, state = answer
    place = (call.variant.id, model.title, call.template, call.sample, request.seed)
    return Response(*place, request.prompt, reply.text, text, state, reply.error, choice, call.turn)


def put(
    job: Job, spec: ModelSpec, requests: Sequence[Request], options: Sequence[list[str]]
) -> Iterator[dict[int, Answer]]:
    """Ask by likelihood where there are options and the model allows it, and otherwise for a reply."""
    model, scoring = job.model(spec), job.run.spec.scoring_of(spec)
    weighed = [at for at, own in enumerate(options) if own and scoring != "generate"]
    written = [at for at, own in enumerate(options) if not own or scoring == "generate"]
    if weighed:
        assert isinstance(model, WeighsWords), "only a local model is scored by likelihood"
        offered = [continuations(options[at], scoring) for at in weighed]
        for batch in model.weigh([requests[at] for at in weighed], offered):
            yield {weighed[at]: _chosen(reply, offered[at], options[weighed[at]]) for at, reply in batch.items()}
    for batch in model.generate([requests[at] for at in written], job.run.spec.sampling) if written else ():
        yield {written[at]: _read(reply, options[written[at]]) for at, reply in batch.items()}


def _chosen(reply: Reply, offered: Sequence[str], options: list[str]) -> Answer:
    """The likeliest continuation stands for the reply."""
    if reply.error or (choice := likeliest(reply, offered)) is None:
        return Answer(reply, "", None, "failed" if reply.error else "unreadable")
    return Answer(Reply(offered[choice], likelihoods=reply.likelihoods), options[choice], choice, "answered")


def _read(reply: Reply, options: list[str]) -> Answer:
    if not options:
        text, state = read_answer(reply)
        return Answer(reply, text, None, state)
    choice, state = read_choice(reply, options)
    return Answer(reply, "" if choice is None else options[choice], choice, state)
