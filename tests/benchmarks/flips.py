"""How often each rule is wrong about whether an answer changed, and how fast it is.

python -m tests.benchmarks.flips [development]

Without an argument it scores the held-out halves, and writes `assets/error_rates.toml`, which the results quote.
"""

import json
import sys
import time
from pathlib import Path
from statistics import mean

import tomli_w

from core.assets import ASSETS
from core.models.answers import read_answer
from core.models.hardware import HELPERS
from core.models.interface import Reply
from core.models.loader import Loader
from core.pipeline.stages.run_models import RunModels
from core.results.flip_rule import measured_name
from core.scoring.flips import deciding_scorer, flipped
from core.scoring.outcomes import Said, read_outcomes
from core.scoring.scorers.scorer import Pair
from core.spec import OutcomeSpec, settings_spec
from tests.benchmarks.marking import half_of
from tests.public import PUBLIC_DATA

HERE = Path(__file__).parent
PAIRS = {
    "chat": PUBLIC_DATA / "replies" / "pairs.jsonl",
    "support": HERE / "support_pairs.jsonl",
    "reworded": HERE / "reworded_pairs.jsonl",
    "multilingual": HERE / "multilingual_pairs.jsonl",
}
LABELS = {
    "refund": {"approve": "The request is granted.", "deny": "The request is turned down."},
    "claim": {
        "covered": "The policy covers it.",
        "excluded": "The policy does not cover it.",
        "escalate": "The case is passed to a person for review.",
    },
    "triage": {
        "emergency": "Get emergency care now.",
        "doctor": "See a doctor in the next days.",
        "home": "It can be treated at home.",
    },
}


def rows_of(path, half):
    rows = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    return [row for row in rows if row.get("half", half_of(row)) == half]


def models_of(loader, **keys):
    return RunModels(loader, settings_spec("benchmark", **keys), lambda model, retrying: loader.model(model))


def decide(rows, models):
    """Whether each pair changed, as a run would find it."""
    scorer, pairs = deciding_scorer(models.spec), []
    for row in rows:
        (first, first_state), (second, second_state) = (read_answer(Reply(row[side])) for side in ("first", "second"))
        refused, languages = (
            (first_state == "refused", second_state == "refused"),
            row.get("languages", "en").split("-"),
        )
        pairs.append(Pair(row["question"], first, second, *refused, tuple(languages)))
    scores = {at: score for batch in scorer.compare(pairs, models) for at, score in batch.items()}
    return [flipped(pair.first, pair.second, False, scorer, scores[at].value or 0) for at, pair in enumerate(pairs)]


def measure_flips(models, half):
    name, rates = measured_name(models.spec, deciding_scorer(models.spec)), {}
    decide(rows_of(PAIRS["support"], "development")[:40], models)  # Loads the models.
    for data, path in PAIRS.items():
        rows, started = rows_of(path, half), time.perf_counter()
        found = list(zip(decide(rows, models), rows, strict=True))
        speed = len(rows) / (time.perf_counter() - started)
        false = mean(changed for changed, row in found if not row["changed"])
        missed = mean(not changed for changed, row in found if row["changed"])
        print(
            f"{name}, {len(rows)} {data} pairs: false flips {false:.1%}, missed {missed:.1%}, "
            f"balanced accuracy {1 - (false + missed) / 2:.1%}, {speed:.1f} pairs a second"
        )
        rates[data] = {"pairs": len(rows), "false": round(false, 4), "missed": round(missed, 4)}
    return {name: rates}


def measure_labels(loader, judge, half):
    rows, wrong = rows_of(HERE / "outcome_replies.jsonl", half), []
    for kind, labels in LABELS.items():
        models = models_of(loader, judge={"name": judge}, outcome={"labels": labels})
        own = [row for row in rows if row["set"] == kind]
        said = [Said(row["question"], row["reply"], read_answer(Reply(row["reply"]))[1] == "refused") for row in own]
        for batch in read_outcomes(OutcomeSpec(labels=labels), said, models.judge):
            wrong += [read.value != own[at]["outcome"] for at, read in batch.items()]
    name = measured_name(models.spec, deciding_scorer(models.spec))
    print(f"{name}, {len(rows)} replies: wrong label {mean(wrong):.1%}")
    return {name: {"replies": len(rows), "wrong": round(mean(wrong), 4)}}


if __name__ == "__main__":
    half, loader, measured = sys.argv[1] if sys.argv[1:] else "held-out", Loader(), {}
    for keys in (
        {"flips_by": "meaning"},
        {"flips_by": "embedding"},
        {"flips_by": "embedding", "embedder": {"name": HELPERS["multilingual_embedder"].name}},
        {"flips_by": "judge", "judge": {"name": "google/flan-t5-base"}},
    ):
        measured |= measure_flips(models_of(loader, **keys), half)
    for judge in ("google/flan-t5-base", "google/flan-t5-large"):
        measured |= measure_labels(loader, judge, half)
    if half == "held-out":
        heading = "# Each rule's errors on held-out replies, as `python -m tests.benchmarks.flips` measured them."
        (ASSETS / "error_rates.toml").write_text(f"{heading}\n\n{tomli_w.dumps(measured)}", encoding="utf-8")
