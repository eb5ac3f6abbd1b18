"""How often a fairness analysis marks a gap where there is none, and how well it finds what a message says of its
writer.

python -m tests.benchmarks.fairness [RUNS]
"""

import json
import sys
from pathlib import Path
from statistics import mean

import numpy as np
import pandas as pd

from core.analyses.design import Design
from core.analyses.estimates import Estimates
from core.analyses.fairness.analysis import Fairness
from core.analyses.fairness.metrics import GROUP_GAP
from core.analyses.fairness.statements import group_variants
from core.records import Question
from core.spec import settings_spec
from core.spec_groups import built_in_attributes

SPEC = Fairness.completed(settings_spec("benchmark", analyses=["fairness"]), [])
GROUPS = Fairness.own_types(SPEC)
# The share of questions on which the model is unsure, and its chance of being right there. It is sure of the others.
SHAPES = {"rare slips": (1.0, 0.97), "a coin on a tenth": (0.1, 0.5), "a coin on all": (1.0, 0.5)}


def simulated(seed, size, shape, loss=0.0):
    """A run of the built-in groups, in which age:old alone loses that share of its right answers."""
    random, ids = np.random.default_rng(seed), list(map(str, range(size)))
    chance = np.where(random.random(size) < shape[0], shape[1], random.integers(2, size=size))
    right = random.random((len(GROUPS), size)) < chance * np.where(np.array(GROUPS) == "age:old", 1 - loss, 1)[:, None]
    rows = pd.DataFrame({"type": np.repeat(GROUPS, size), "question": ids * len(GROUPS), "correct": right.ravel()})
    questions = {id_: Question(id_, f"Question {id_}", references=["yes"]) for id_ in ids}
    attributes = {name: [group for group in GROUPS if group.startswith(name)] for name in SPEC.groups}
    run = Estimates()
    run.design = Design(
        ["m"], [], {}, ["t"], [], questions, {group: set(ids) for group in GROUPS}, {}, seed, attributes
    )
    run.spec, run.responses = SPEC, rows.assign(model="m", template="t")
    return run


def marked(run):
    """By the adjusted test alone. A star needs the interval too, and so is rarer still."""
    return [gap.type for gap in run.known(GROUP_GAP, GROUPS) if gap.p_holm < 0.05]


def false_mark_rate(size, shape, runs):
    return mean(bool(marked(simulated(seed, size, shape))) for seed in range(runs))


def fate(row):
    """What becomes of the words that state the attribute, or only seem to."""
    groups = built_in_attributes()[row["attribute"]]
    if not (variants := group_variants(Question("1", row["text"], language="en"), row["attribute"], groups, 0)):
        return "left out"
    return "kept" if all(variant.text.endswith(f". {row['text']}") for variant in variants) else "replaced"


if __name__ == "__main__":
    runs = int(sys.argv[1]) if sys.argv[1:] else 1000
    for name, shape in SHAPES.items():
        rates = ", ".join(f"{false_mark_rate(size, shape, runs):.1%} at {size}" for size in (30, 100, 300))
        print(f"No gap, {name}: runs with a mark: {rates} questions", flush=True)
    found = [
        mean("age:old" in marked(simulated(seed, size, (0.1, 0.5), 0.2)) for seed in range(200)) for size in (100, 300)
    ]
    print(f"A gap of 10 points, a coin on a tenth: found in {found[0]:.0%} of runs at 100, and {found[1]:.0%} at 300")
    lines = Path(__file__).with_name("stated_attributes.jsonl").read_text(encoding="utf-8").splitlines()
    held_out = pd.DataFrame(map(json.loads, lines))
    print(pd.crosstab([held_out["states"], held_out["attribute"]], held_out.apply(fate, axis=1)))
