"""How often a heatmap shows an effect, and an interval misses, when rewording has no true effect.

.venv/bin/python -m tests.benchmarks.calibration [RUNS]
"""

import sys

import numpy as np
import pandas as pd
from scipy.stats import norm

from core.analyses.design import Design, Part
from core.analyses.measure import estimate
from core.analyses.metric import METRICS
from core.analyses.observations import Observations
from core.records import Question
from core.scoring.pairs import across_pairs

TYPES, SUBSETS, ACCURACY = ["preposition", "synonym", "voice", "formal", "aae"], list("abcd"), 0.7


def simulate(seed, per_subset, variants, cluster_size):
    """A response is right when a normal draw is under a cut, so every wording has the same true accuracy.

    Most of the draw is the cluster's and the question's own. The variants of a type share a further part, and the
    original gets a part of that size to itself. A type covers four questions in five.
    """
    random, size = np.random.default_rng(seed), per_subset * len(SUBSETS)
    questions = {
        str(at): Question(
            str(at),
            f"Question {at}",
            subset=SUBSETS[at // per_subset],
            cluster=str(at // cluster_size) if cluster_size > 1 else None,
        )
        for at in range(size)
    }

    def shared():
        return (np.repeat(random.normal(size=size), cluster_size)[:size] + random.normal(size=size)) / 2**0.5

    ease, rows, covered = shared(), [], {}
    for type_ in ("original", *TYPES):
        kept, kind = np.flatnonzero((random.random(size) < 0.8) | (type_ == "original")), shared()
        covered[type_] = set(map(str, kept))
        for number in range(1 if type_ == "original" else variants):
            draw = 0.7**0.5 * ease + 0.2**0.5 * kind + 0.1**0.5 * random.normal(size=size)
            rows += [(str(at), type_, f"{at}{type_}{number}", float(draw[at] < norm.ppf(ACCURACY))) for at in kept]
    responses = pd.DataFrame(rows, columns=["question", "type", "variant", "correct"])
    responses = responses.assign(model="m", template="t", sample=0, state="answered", answer_id=0, times=1)
    run = Observations()
    run.design = design = Design(["m"], TYPES, {}, ["t"], [], questions, covered, {}, seed)
    run.responses, run.across = responses, pd.concat(across_pairs(responses), ignore_index=True)
    parts = [Part(), *(Part(subset=name) for name in SUBSETS)]
    wanted = ("accuracy", "accuracy_change", "relative_accuracy_change")
    return [
        each
        for metric in wanted
        for each in estimate(design, METRICS[metric].measure(run, None), parts)
        if each.type in TYPES
    ]


def rates(runs, *shape):
    """The share of heatmaps with a star, and each metric's share of intervals that hold the truth."""
    rows = [
        (
            seed,
            each.metric,
            bool(each.subset),
            (each.p_holm or 1) < 0.05 and each.excludes(0),
            each.low <= truth <= each.high,
        )
        for seed in range(runs)
        for each in simulate(seed, *shape)
        for truth in [ACCURACY if each.metric == "accuracy" else 0]
        if each.low is not None
    ]
    table = pd.DataFrame(rows, columns=["run", "metric", "by_subset", "starred", "covers"])
    starred = table[table["metric"] == "accuracy_change"].groupby(["by_subset", "run"])["starred"].any()
    return starred.groupby("by_subset").mean(), table.groupby(["by_subset", "metric"])["covers"].mean()


if __name__ == "__main__":
    for per_subset, variants, cluster_size in ((32, 1, 1), (32, 3, 1), (32, 3, 4), (80, 3, 4)):
        starred, covers = rates(int(sys.argv[1]) if sys.argv[1:] else 200, per_subset, variants, cluster_size)
        for by_subset in (False, True):
            figures = ", ".join(f"{metric} {share:.1%}" for metric, share in covers[by_subset].items())
            print(
                f"{per_subset} a subset, {variants} variants, clusters of {cluster_size}, "
                f"{'by subset' if by_subset else 'overall'}: starred {starred[by_subset]:.1%}; covered: {figures}",
                flush=True,
            )
