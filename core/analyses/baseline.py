"""Whether the answers to the questions as written have moved since an earlier run."""

from collections.abc import Iterator
from operator import attrgetter
from typing import Any

import numpy as np

from ..errors import shorten
from ..records import ORIGINAL, REPEAT
from ..stats.resampling import Values
from .analysis import Block, Finding
from .estimates import Estimates
from .metric import Evidence, Metric, Threshold
from .observations import Observations, Source, Where, of_across
from .stability.flips import FLIP_RATE
from .wording import doubt, interval, written

MOVED_COLUMNS = ["question", "text", "model", "template", "before", "now"]
_MOST_LISTED = 30
_since_baseline: Source = attrgetter("since_baseline")


def _flips(run: Observations, where: Where) -> Values:
    """Under `repeat` it is that control's own flip rate, against which the figure is tested."""
    return run.mean(of_across if where.group == REPEAT else _since_baseline, "flipped", where)


BASELINE_LIMIT = Threshold(
    "baseline_flip_rate",
    "Most answers changed since the baseline, in %",
    "at most {}% of answers changed since the baseline",
    type=ORIGINAL,
    lacks=lambda spec: None if spec.baseline else "the run has no baseline. Choose an earlier run under “Baseline”",
)
BASELINE_FLIP_RATE = Metric(
    "baseline_flip_rate",
    "Changed since the baseline",
    "The share of answers to the questions as written that differ from the baseline run's.",
    _flips,
    analysis=None,
    effect=np.asarray,
    thresholds=(BASELINE_LIMIT,),
    rests_on_flips=True,
    evidence=Evidence(pairs=_since_baseline, blames=True),
    of_originals=True,
    applies=lambda group: group == ORIGINAL,
    available=lambda run: bool(run.spec.baseline),
    missing=lambda run, scorer: "No answer of this model has been compared with one of the baseline's.",
)


def proposed_limit(run: Estimates) -> float:
    """The run's own, or else ten points above its noise, which a model that has not changed would show too."""
    noise = max((rate.value or 0 for rate in run.known(FLIP_RATE, [REPEAT])), default=0)
    return run.spec.thresholds.given.get(BASELINE_LIMIT.key, min(round(noise + 0.1, 2), 0.99))


def baseline_findings(run: Estimates) -> Iterator[Finding]:
    """One for each model, even where nothing moved."""
    for rate in run.known(BASELINE_FLIP_RATE, [ORIGINAL]):
        effect = f"{written(run, rate)} of answers to the questions as written have changed since the baseline"
        sentence = f"{rate.model}: {effect} {doubt(run, rate)}"
        for noise in run.known(FLIP_RATE, [REPEAT], rate.model):
            sentence += f" Asking twice changes {written(run, noise)} ({interval(run, noise)})."
        yield Finding(sentence, rate, rate.low or 0)


def moved_answers(run: Observations) -> list[dict[str, Any]]:
    """For each model and question whose answer moved, one pair that shows it: the outcomes, or else the answers."""
    moved = run.since_baseline[run.since_baseline["flipped"] == 1].drop_duplicates(["model", "question"])
    before, now = (
        moved[f"reply_outcome_{side}"].astype(object).combine_first(moved[f"answer_{side}"].astype(object))
        for side in "ab"
    )
    texts = [run.design.questions[id_].text for id_ in moved["question"]]
    return list(moved.assign(text=texts, before=before, now=now)[MOVED_COLUMNS].to_dict("records"))


def baseline_blocks(run: Estimates) -> Iterator[Block]:
    """For the terminal and the report."""
    if not run.spec.baseline:
        return
    moved, lines = moved_answers(run), [finding.sentence for finding in baseline_findings(run)]
    if len(moved) > _MOST_LISTED:
        lines.append(
            f"These are the first {_MOST_LISTED} of {len(moved):,} answers that moved. moved.csv has them all."
        )
    columns = {"Question": "text", "Model": "model", "The baseline": "before", "This run": "now"}
    rows = [{title: shorten(row[name], 160) for title, name in columns.items()} for row in moved[:_MOST_LISTED]]
    yield Block(f"Since the baseline, run {run.spec.baseline}", lines, rows)
