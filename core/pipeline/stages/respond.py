"""The stage that puts every variant, in every template, to every model."""

from collections import defaultdict
from collections.abc import Iterator

from ...errors import InputError, shorten
from ...models.backends import backend_of
from ...records import NO_OUTCOMES, ORIGINAL, SEARCH, Decision, Progress, Question
from ...review.log import statuses
from ...scoring.outcomes import in_words, read_outcomes
from ...spec import ModelSpec, OutcomeSpec
from ...store import decisions, offline, work
from ...variants.types import probe_types
from ..planning.workload import FIRST_REPLIES
from .answering import answers
from .calls import Call
from .job import Job, Meter, WaitingError


def respond(job: Job, timed: bool = True) -> None:
    """Flagged variants are asked too, so that accepting one later needs no call. Only a ranking uses follow-ups."""
    spec, log = job.run.spec, decisions.load_log(job.workspace, job.run.id)
    turns = work.most_turns(job.workspace, job.run.id) if job.needs.votes else 1
    offline.want_none(job.workspace, job.run.id)
    for model in spec.models if spec.asks_models else ():
        with job.timed(job.workload.asking(model) if timed else ""):
            if job.needs.outcome and not job.run.quick and not backend_of(model).by_file:
                _try_outcome(job, model, job.needs.outcome)
            for turn in range(turns):
                _ask(job, model, turn, log)
    if owing := offline.count_owed(job.workspace, job.run.id):
        raise WaitingError(
            f"It needs the replies of {', '.join(owing)}. Download the prompts and bring the replies back, on the Runs "
            f'page or with "promptsway prompts {job.run.id} -o FILE" and "promptsway replies {job.run.id} FILE".'
        )


def _try_outcome(job: Job, model: ModelSpec, outcome: OutcomeSpec) -> None:
    """Ask a few questions as they are written, and stop if no reply has an outcome, before the rest is spent."""
    step = f"outcome tried:{model.title}"
    if work.finished(job.workspace, job.run.id, step):
        return
    in_text = [id_ for id_, size in zip(job.ids, job.workload.sizes, strict=True) if not size.has_options]
    ids = in_text[:: max(len(in_text) // FIRST_REPLIES, 1)][:FIRST_REPLIES]
    questions = {question.id: question for question in work.load_questions(job.workspace, job.run.id, ids)}
    calls = [
        call
        for call in _missing(job, model, 0, [], list(questions.values()))
        if call.variant.type == ORIGINAL and not call.sample
    ]
    progress = Progress("responses", f"Trying the outcome on the first replies of {model.title}")
    for batch in answers(job, model, calls):
        job.add_responses([result.response for result in batch.values()])
        job.report(progress)
    rows = work.load_responses(job.workspace, job.run.id, ids, texts=True)
    rows = rows[(rows["model"] == model.title) & (rows["state"] != "failed")].drop_duplicates(["question", "answer"])
    said = [job.said(questions[row.question], row.answer, row.state) for row in rows.itertuples()]
    found = [read.value for batch in read_outcomes(outcome, said, job.models.judge) for read in batch.values()]
    if found and all(value in NO_OUTCOMES for value in found):
        cut_off = "They were cut off: raise “Longest reply”. " if (rows["state"] == "truncated").any() else ""
        raise InputError(
            f'outcome: none of the first replies of "{model.title}" has {in_words(outcome)}. One reply was: '
            f'"{shorten(rows["reply"].iloc[0], 400)}". {cut_off}Clone the run, and mend the outcome or the template.'
        )
    work.finish(job.workspace, job.run.id, step, ids)


def _ask(job: Job, model: ModelSpec, turn: int, log: list[Decision]) -> None:
    run = job.run
    done = work.count_answered(job.workspace, run.id, model.title)
    missing = sum(1 for window in job.windows(200) for _ in _missing(job, model, turn, log, window))
    if not missing:
        return
    activity = f"Asking {model.title}" + (f", turn {turn + 1}" if turn else "")
    start = job.outlook(Progress("responses", activity, done, unit="calls"), missing)
    meter, error = Meter(job, start), None
    for window in job.windows_of_calls(start.total, model.in_flight):
        for batch in answers(job, model, list(_missing(job, model, turn, log, window))):
            responses = [result.response for result in batch.values()]
            error = next((response.error for response in responses if response.error), error)
            if responses:
                job.add_responses(responses)
            meter.advance(len(responses))
    if error and not work.count_answered(job.workspace, run.id, model.title):
        raise InputError(f'Every call to "{model.title}" failed. {error} Mend that, then resume or clone the run.')


def _missing(job: Job, model: ModelSpec, turn: int, log: list[Decision], questions: list[Question]) -> Iterator[Call]:
    run, by_id = job.run, {question.id: question for question in questions if len(question.follow_ups) >= turn}
    answered = work.answered(job.workspace, run.id, model.title, list(by_id), turn)
    histories = _histories(job, model, turn, list(by_id)) if turn else {}
    variants = work.load_variants(job.workspace, run.id, list(by_id))
    status, probes = statuses(variants, log), probe_types()
    for variant in variants:
        wanted = status[variant.id] != "rejected" and variant.type != SEARCH and variant.model in ("", model.title)
        for template in run.templates if wanted and not (turn and variant.type in probes) else ():
            for sample in range(run.spec.sampling.samples):
                history = histories.get((variant.id, template, sample), ())
                if (variant.id, template, sample) not in answered and len(history) == 2 * turn:
                    yield Call(by_id[variant.question], variant, template, sample, history)


def _histories(job: Job, model: ModelSpec, turn: int, ids: list[str]) -> dict[tuple[str, str, int], tuple[str, ...]]:
    rows = work.load_responses(job.workspace, job.run.id, ids, texts=True, turns=True)
    found: dict[tuple[str, str, int], tuple[str, ...]] = defaultdict(tuple)
    for row in rows[(rows["model"] == model.title) & (rows["turn"] < turn) & (rows["state"] != "failed")].itertuples():
        found[row.variant, row.template, row.sample] += (row.prompt, row.answer)
    return found
