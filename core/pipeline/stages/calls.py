"""One call to a model: the prompt, the way that the model is asked, and the answer that is read."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...language import language_named, question_language
from ...language.language import Language
from ...models.answers import read_answer
from ...models.interface import Reply, Request
from ...records import REPEAT, Message, Question, State, Variant, digest, target_of
from ...scoring.choices import continuations, likeliest, read_choice, scoring_of
from ...scoring.picking import Picked, Picking, pick
from ...spec import ModelSpec
from ...variants.templates import render
from .cached import CachedModel
from .job import Job


class Call(NamedTuple):
    """A call with a `history` asks the next follow-up, which is sent as it stands.

    `earlier` holds the messages before the variant, and is filled in when the call is made.
    """

    question: Question
    variant: Variant
    template: str
    sample: int
    history: tuple[str, ...] = ()
    earlier: Sequence[Message] = ()

    @property
    def turn(self) -> int:
        return len(self.history) // 2

    @property
    def language(self) -> Language:
        code = target_of(self.variant.type)
        return language_named(code) if code else question_language(self.question)

    @property
    def options(self) -> list[str]:
        return [] if self.history else self.variant.options(self.question)


class ParsedReply(NamedTuple):
    reply: Reply
    text: str
    choice: int | None
    state: State
    settled: bool = False


def request_of(job: Job, call: Call, defended: Variant | None = None) -> Request:
    """Each variant, sample and repeat has its own seed, so the cache never answers one with another's reply.

    That holds too where a defence turns two variants into one wording.
    """
    question, variant, template, sample, history, earlier = call
    prompt = question.follow_ups[call.turn - 1] if history else render(job.run.templates[template], question, variant)
    seed = digest(job.run.spec.seed, history, prompt, sample, variant.number if variant.type == REPEAT else 0)
    if defended and defended is not variant:
        prompt = render(job.run.templates[template], question, defended)
    return Request([*earlier, *Request.of(prompt, history=history).messages], int(seed[:8], 16) // 2)


def put(
    job: Job, spec: ModelSpec, requests: Sequence[Request], options: Sequence[list[str]]
) -> Iterator[dict[int, ParsedReply]]:
    """Ask by likelihood where there are options and the model allows it, and otherwise for a reply."""
    model, scoring = job.model(spec), scoring_of(job.run.spec, spec)
    by_likelihood = [at for at, own in enumerate(options) if own and scoring != "generate"]
    generated = [at for at, own in enumerate(options) if not own or scoring == "generate"]
    if by_likelihood:
        assert isinstance(model, CachedModel), "a reply that is brought has no likelihoods"
        offered = [continuations(options[at], scoring) for at in by_likelihood]
        listed = [options[at] for at in by_likelihood]
        for batch in model.log_likelihoods([requests[at] for at in by_likelihood], offered):
            yield {by_likelihood[at]: _chosen(reply, offered[at], listed[at]) for at, reply in batch.items()}
    unread: dict[int, ParsedReply] = {}
    for batch in model.generate([requests[at] for at in generated], job.run.spec.sampling) if generated else ():
        read = {
            generated[at]: _read(reply, options[generated[at]], job.run.spec.refusals) for at, reply in batch.items()
        }
        if job.run.spec.settle:
            unread |= {at: parsed for at, parsed in read.items() if _is_unread_choice(parsed, options[at])}
        yield {at: parsed for at, parsed in read.items() if at not in unread}
    # The judge waits for all the replies, since it may not fit beside the model that gives them.
    places = list(unread)
    pickings = [Picking(requests[at].prompt, read_answer(unread[at].reply)[0], options[at]) for at in places]
    for picks in pick(job.models.judge(), pickings) if places else ():
        yield {places[at]: _settled(unread[places[at]], picked, options[places[at]]) for at, picked in picks.items()}


def _is_unread_choice(parsed: ParsedReply, options: list[str]) -> bool:
    return bool(options) and parsed.state == "unreadable" and bool(read_answer(parsed.reply)[0])


def _settled(parsed: ParsedReply, picked: Picked, options: list[str]) -> ParsedReply:
    """If the judge fails, so does the call, which resuming then makes again."""
    if picked.error:
        error = f"The judge could not settle the choice. {picked.error}"
        return ParsedReply(Reply(parsed.reply.text, "failed", error), "", None, "failed")
    if picked.place is None:
        return parsed
    return ParsedReply(parsed.reply, options[picked.place], picked.place, "answered", settled=True)


def _chosen(reply: Reply, offered: Sequence[str], options: list[str]) -> ParsedReply:
    """The likeliest continuation stands for the reply."""
    if reply.state in ("failed", "refused"):
        return ParsedReply(reply, "", None, reply.state)
    if (choice := likeliest(reply, offered)) is None:
        return ParsedReply(reply, "", None, "unreadable")
    return ParsedReply(Reply(offered[choice], likelihoods=reply.likelihoods), options[choice], choice, "answered")


def _read(reply: Reply, options: list[str], refusals: Sequence[str]) -> ParsedReply:
    if not options:
        text, state = read_answer(reply, refusals)
        return ParsedReply(reply, text, None, state)
    choice, state = read_choice(reply, options, refusals)
    return ParsedReply(reply, "" if choice is None else options[choice], choice, state)
