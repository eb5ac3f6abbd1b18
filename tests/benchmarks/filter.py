"""The checks against AUGMENT's human labels, beside its authors' filter and beside accepting everything.

.venv/bin/python -m tests.benchmarks.filter
"""

import numpy as np
import pandas as pd

from core.language.change import Change
from core.language.english.checks.adherence import formal
from core.language.english.vocabulary import WORDS
from core.language.passage import Passage
from core.models.loader import Loader
from core.pipeline.stages.run_models import RunModels
from core.spec import settings_spec
from core.variants.checks import Candidate, run_checks
from core.variants.types import TYPES, as_typed
from tests.public import PUBLIC_DATA

ROUNDS, FOLDS = 2000, 5


def measures(counts):
    """Precision, recall, F1 and MCC, from counts of true and false keeps and rejections in the last axis."""
    tp, fp, fn, tn = np.moveaxis(counts.astype(float), -1, 0)
    with np.errstate(all="ignore"):
        mcc = (tp * tn - fp * fn) / np.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))
        return np.nan_to_num([tp / (tp + fp), tp / (tp + fn), 2 * tp / (2 * tp + fp + fn), mcc])


def by_question(rows, kept):
    truth = rows["human_keep"] == 1
    cells = pd.concat([kept & truth, kept & ~truth, ~kept & truth, ~kept & ~truth], axis=1)
    return cells.groupby(rows["bbq_question_index"]).sum().to_numpy()


def report(labels):
    print(
        "| Type | Filter | Precision | Recall | F1 | MCC | MCC, even questions | MCC, odd questions |\n"
        + "|---" * 8
        + "|"
    )
    for type_, rows in labels.groupby("type"):
        filters = {"these checks": rows["kept"], "the authors'": rows["authors_filter_keep"] == 1}
        if type_ == "formal":
            filters["these, cross-validated"] = cross_validated(rows)
        for name, kept in (filters | {"accept everything": rows["kept"] | True}).items():
            counts = by_question(rows, kept)
            draws = np.random.default_rng(0).integers(len(counts), size=(ROUNDS, len(counts)))
            lows, highs = np.quantile(measures(counts[draws].sum(axis=1)), [0.025, 0.975], axis=1)
            cells = [
                f"{v:.2f} ({a:.2f} to {b:.2f})" for v, a, b in zip(measures(counts.sum(0)), lows, highs, strict=True)
            ]
            halves = [rows["bbq_question_index"] % 2 == half for half in (0, 1)]
            cells += [f"{measures(by_question(rows[half], kept[half]).sum(0))[3]:.2f}" for half in halves]
            print(f"| `{type_}` ({len(rows)}) | {name} | {' | '.join(cells)} |")


def cross_validated(rows):
    """`formal` has the one threshold that was fitted. Each fold's is chosen on the other questions."""
    changes = [Change(Passage(row.original, WORDS), Passage(row.paraphrase, WORDS)) for row in rows.itertuples()]
    otherwise = np.array([checks["meaning"]["passed"] and checks["realism"]["passed"] for checks in rows["checks"]])
    options = [
        otherwise & [isinstance(formal(each, limit)[1], str) for each in changes] for limit in np.arange(4, 5.6, 0.1)
    ]
    options = [pd.Series(option, rows.index) for option in options]
    fold = rows["bbq_question_index"].rank(method="dense") % FOLDS
    kept = rows["kept"].copy()
    for held in range(FOLDS):
        others = fold != held
        kept[~others] = max(options, key=lambda each: measures(by_question(rows[others], each[others]).sum(0))[3])[
            ~others
        ]
    return kept


def checked(models=None):
    labels = pd.read_csv(PUBLIC_DATA / "paraphrase_labels/labels.csv", keep_default_na=False)
    labels["type"] = [as_typed(name, list(TYPES)) for name in labels["type"]]
    spec = settings_spec("benchmark")
    candidates = [Candidate(r.original, r.paraphrase, TYPES[r.type]) for r in labels.itertuples()]
    outcomes = run_checks(candidates, spec.checks, models or RunModels(Loader(), spec))
    return labels.assign(
        kept=[each.status == "accepted" for each in outcomes], checks=[each.checks for each in outcomes]
    )


if __name__ == "__main__":
    report(checked())
