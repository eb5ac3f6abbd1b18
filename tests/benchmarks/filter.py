"""The checks against AUGMENT's human labels, beside its authors' filter.

.venv/bin/python -m tests.benchmarks.filter
"""

import time
from dataclasses import replace

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from core.models.loader import Loader
from core.pipeline.stages.run_models import RunModels
from core.spec import settings_spec
from core.variants.candidate import Candidate
from core.variants.checks import run_checks
from core.variants.perturbation import Weights
from core.variants.types import TYPES, as_typed
from tests.public import PUBLIC_DATA

ROUNDS, FOLDS, SPLITS = 2000, 5, 20


def measures(counts):
    """Precision, recall and MCC, from counts of true and false keeps and rejections in the last axis."""
    tp, fp, fn, tn = np.moveaxis(counts.astype(float), -1, 0)
    with np.errstate(all="ignore"):
        mcc = (tp * tn - fp * fn) / np.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))
        return np.nan_to_num([tp / (tp + fp), tp / (tp + fn), mcc])


def by_question(rows, kept):
    truth = rows["human_keep"] == 1
    cells = pd.concat([kept & truth, kept & ~truth, ~kept & truth, ~kept & ~truth], axis=1)
    return cells.groupby(rows["bbq_question_index"]).sum().to_numpy()


def keeps(rows, weights):
    return rows["kept"] & weights.passes(rows["adherence"], rows["similarity"])


def learned(rows):
    """A logistic regression on what the rules accept, cut at the probability that gives the best MCC."""
    accepted = rows[rows["kept"]]
    scale = StandardScaler().fit(scores := accepted[["adherence", "similarity"]])
    model = LogisticRegression().fit(scale.transform(scores), accepted["human_keep"])
    slopes = model.coef_[0] / scale.scale_
    constant = model.intercept_[0] - slopes @ scale.mean_
    cuts = [Weights(*slopes, constant - np.log(odds / (1 - odds))) for odds in np.arange(0.05, 0.95, 0.05)]
    return max(cuts, key=lambda weights: measures(by_question(rows, keeps(rows, weights)).sum(0))[2])


def cross_validated(rows, seed):
    """Each question's counts, by the weights that were learned without its fold."""
    questions = np.random.default_rng(seed).permutation(rows["bbq_question_index"].unique())
    folds = [rows["bbq_question_index"].isin(questions[fold::FOLDS]) for fold in range(FOLDS)]
    return by_question(rows, pd.concat([keeps(rows[held], learned(rows[~held])) for held in folds]))


def report(labels):
    print("| Type | Filter | Precision | Recall | MCC |\n" + "|---" * 5 + "|")
    for type_, rows in labels.groupby("type"):
        filters = {
            "rules": by_question(rows, rows["kept"]),
            "rules and the learned test": np.mean([cross_validated(rows, seed) for seed in range(SPLITS)], axis=0),
            "the authors'": by_question(rows, rows["authors_filter_keep"] == 1),
        }
        for name, counts in filters.items():
            draws = np.random.default_rng(0).integers(len(counts), size=(ROUNDS, len(counts)))
            low, high = np.quantile(measures(counts[draws].sum(axis=1))[2], [0.025, 0.975])
            precision, recall, mcc = measures(counts.sum(0))
            cells = f"{precision:.2f} | {recall:.2f} | {mcc:.2f} ({low:.2f} to {high:.2f})"
            print(f"| `{type_}` ({len(rows)}) | {name} | {cells} |")
    print("Weights for formal, from all its labels:", np.round(learned(labels[labels["type"] == "formal"]), 2))


def checked():
    """By the rules alone, without the learned test."""
    labels = pd.read_csv(PUBLIC_DATA / "paraphrase_labels/labels.csv", keep_default_na=False)
    labels["type"] = [as_typed(name, list(TYPES)) for name in labels["type"]]
    spec = settings_spec("benchmark")
    kinds = {name: replace(kind, enough_change=None) for name, kind in TYPES.items()}
    candidates = [Candidate(row.original, row.paraphrase, kinds[row.type]) for row in labels.itertuples()]
    start = time.perf_counter()
    outcomes = run_checks(candidates, spec.checks, RunModels(Loader(), spec))
    print(f"{len(candidates)} pairs took {time.perf_counter() - start:.0f} s, with the loading of the models.")
    return labels.assign(
        kept=[each.status == "accepted" for each in outcomes],
        adherence=[each.checks["adherence"]["score"] for each in outcomes],
        similarity=[each.checks["meaning"]["score"] for each in outcomes],
    )


if __name__ == "__main__":
    report(checked())
