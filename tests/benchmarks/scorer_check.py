"""How often the checked flip rate's interval, and that of Cohen's κ, hold the truth.

python -m tests.benchmarks.scorer_check simulate [RUNS]
python -m tests.benchmarks.scorer_check kappa
python -m tests.benchmarks.scorer_check replay

`replay` makes a run of public pairs of replies, and takes their labels as the analyst's.
"""

import json
import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from core.analyses.design import Design
from core.analyses.observations import Observations
from core.analyses.pair_sample import next_pairs
from core.analyses.scorer_check import scorer_checks
from core.analyses.single_pairs import SinglePairs
from core.models.loader import Loader
from core.pipeline.planning.plan import plan_run, store_run
from core.pipeline.workers.execute import execute
from core.records import Question
from core.results.results import load_results
from core.review.actions import decide, label_line
from core.spec import parse_spec
from core.stats.kappa import kappa
from core.store import offline, runs, work
from core.store.workspace import Workspace
from tests.public import PUBLIC_DATA
from tests.scripted import ScriptedLoader


class Shape(NamedTuple):
    """Each kind of question is as likely, and has its number of variants and the chance that an answer changes. With
    `alike`, a question's pairs all change together, and the scorer errs on all of them or on none."""

    questions: int
    kinds: list[tuple[int, float]]
    false: float
    missed: float
    alike: bool = False

    @property
    def truth(self):
        return np.mean([rate for _, rate in self.kinds])


SHAPES = {
    "20% change; 10% false flips, 20% missed": Shape(300, [(3, 0.2)], 0.1, 0.2),
    "50% change; 59% false flips, 7% missed": Shape(300, [(1, 0.5)], 0.59, 0.07),
    "3% change; 2% false flips, 50% missed": Shape(300, [(3, 0.03)], 0.02, 0.5),
    "Questions with 1 variant change 50%, and those with 9 never": Shape(60, [(1, 0.5), (9, 0)], 0.1, 0.5),
    "25 questions, whose 12 pairs each change and are misjudged together": Shape(25, [(12, 0.3)], 0.15, 0.3, True),
}


def simulated(shape, seed):
    """A run, as the analyses see it. A pair's second reply is its true label."""
    rng = np.random.default_rng(seed)
    sizes, rates = np.array(shape.kinds)[rng.integers(len(shape.kinds), size=shape.questions)].T
    owner = np.repeat(np.arange(shape.questions), sizes.astype(int))
    change, error = rng.random((2, shape.questions))[:, owner] if shape.alike else rng.random((2, len(owner)))
    changed = change < rates[owner]
    flipped = np.where(changed, error >= shape.missed, error < shape.false)
    own = {"question": owner.astype(str), "variant": np.arange(len(owner)).astype(str), "flipped": flipped * 1.0}
    shared = {"model": "model", "type": "typo", "template": "a", "sample_a": 0, "sample_b": 0, "answer_a": ""}
    questions = {str(at): Question(str(at), f"Question {at}?") for at in range(shape.questions)}
    pairs = pd.DataFrame(own | shared | {"answer_b": np.where(changed, "changed", "same"), "times": 1})
    return observed(pairs, Design(["model"], ["typo"], {}, ["a"], [], questions, {"typo": set(questions)}, {}, seed))


def observed(pairs, design):
    run = Observations()
    run.across, run.design, run.labels = pairs, design, {}
    run.single_pairs = SinglePairs(lambda ids: [pairs[pairs["variant"].isin(ids)] if ids else pairs], design.seed)
    return run


def checked(run, count, truth=lambda pair: pair.second):
    """The check of the one model, once the first pairs of the queue are labelled."""
    labelled = observed(run.across, run.design)
    labelled.labels = {pair.id: label_line(pair, truth(pair)) for pair in next_pairs(run, count)}
    (check,) = scorer_checks(labelled).values()
    return check


def holds(figure, truth):
    return figure.value is None or figure.low <= truth <= figure.high


def simulate(count=1000):
    for name, shape in SHAPES.items():
        for labels in (40, 200):
            checks = [checked(simulated(shape, seed), labels) for seed in range(int(count))]
            rates = [check.estimate for check in checks]
            print(
                f"{name}, {labels} labels: holds {np.mean([holds(rate, shape.truth) for rate in rates]):.1%}, "
                f"bias {100 * np.mean([rate.value - shape.truth for rate in rates]):+.1f} points, "
                f"width {100 * np.mean([rate.high - rate.low for rate in rates]):.0f} points; "
                f"false flips {np.mean([holds(check.false_flips, shape.false) for check in checks]):.1%}, "
                f"missed {np.mean([holds(check.missed_flips, shape.missed) for check in checks]):.1%}",
                flush=True,
            )


def kappa_coverage(shares, cards, count):
    """`shares` are those of the cards that neither, the second, the first and both reject."""
    first, second = sum(shares[2:]), shares[1] + shares[3]
    by_chance = first * second + (1 - first) * (1 - second)
    truth = (shares[0] + shares[3] - by_chance) / (1 - by_chance)
    drawn = np.random.default_rng(0).choice(4, (count, cards), p=shares)
    return np.mean([holds(kappa(kinds // 2, kinds % 2), truth) for kinds in drawn])


def agreement():
    for shares in ((0.4, 0.1, 0.1, 0.4), (0.85, 0.05, 0.03, 0.07), (0.68, 0.01, 0.01, 0.3), (0.42, 0.28, 0.18, 0.12)):
        print(shares, {cards: f"{kappa_coverage(shares, cards, 1000):.1%}" for cards in (10, 30, 100)})


class RealEmbedder(ScriptedLoader):
    """The variants only stand in for rewordings, so no model need check them."""

    fetch, embedder = Loader.fetch, Loader.embedder


def replayed(workspace, folder, rows):
    """A run in which each question gets its first reply, and a variant of it the second. Returns its id."""
    variants = [{"question": row["id"], "type": "again", "text": f"{row['question']} Thanks."} for row in rows]
    questions = [{"id": row["id"], "question": row["question"]} for row in rows]
    keys = {"templates": ["direct"], "perturbations": ["repeat"], "scorers": ["embedding"], "flips_by": "embedding"}
    keys["models"] = [{"name": "recorded", "api": "offline"}]
    for key, table in (("questions", questions), ("own_variants", variants)):
        (folder / f"{key}.json").write_text(json.dumps(table))
        keys[key] = str(folder / f"{key}.json")
    run = store_run(workspace, plan_run(workspace, parse_spec(keys, "replay")))
    own = [variant for variant in work.load_variants(workspace, run) if variant.type == "again"]
    decide(workspace, run, [(variant, "accept", "") for variant in own], "benchmark")
    execute(workspace, run, loader=RealEmbedder())
    replies = {row["question"]: row["first"] for row in rows}
    replies |= {variant["text"]: row["second"] for variant, row in zip(variants, rows, strict=True)}
    calls = offline.load_calls(workspace, run)
    offline.add_replies(workspace, run, {call.id: replies[call.messages[-1]["content"]] for call in calls})
    execute(workspace, run, loader=RealEmbedder())
    return run


def replay():
    rows = list(map(json.loads, (PUBLIC_DATA / "replies/pairs.jsonl").read_text(encoding="utf-8").splitlines()))
    labels = {row["id"]: "changed" if row["changed"] else "same" for row in rows}
    truth = np.mean([row["changed"] for row in rows])
    with tempfile.TemporaryDirectory() as folder:
        workspace = Workspace(Path(folder))
        results = load_results(workspace, runs.get_run(workspace, replayed(workspace, Path(folder), rows)))
    print(f"The truth is {truth:.1%}.")
    for count in (20, 40, 100, 200, len(rows)):
        check = checked(results, count, lambda pair: labels[pair.question])
        print(check.finding, check.errors)
    others = []
    for seed in range(500):
        run = observed(results.across, replace(results.design, seed=seed))
        others.append(checked(run, 100, lambda pair: labels[pair.question]))
    held = np.mean([holds(check.estimate, truth) for check in others])
    contradicted = np.mean([check.contradicts for check in others])
    print(f"Of {len(others)} seeds, 100 labels hold the truth in {held:.1%}, and contradict in {contradicted:.1%}.")


if __name__ == "__main__":
    {"simulate": simulate, "kappa": agreement, "replay": replay}[sys.argv[1]](*sys.argv[2:])
