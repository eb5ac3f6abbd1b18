"""With many samples, pairs are counted and not listed. The figures are those of every pair all the same."""

import csv
from itertools import combinations, product
from statistics import mean

import numpy as np
import pandas as pd
import pytest

from core.analyses.fairness.analysis import Fairness
from core.analyses.pair_sample import next_pairs, with_labels
from core.analyses.single_pairs import reply_pairs, uniform
from core.report.exports import run_files, write_files
from core.report.replies import side_by_side
from core.results import stored_pairs
from core.review.actions import label_line
from core.review.writing import write
from core.scoring import pairs as pairing
from core.scoring.scorers.embedding import EmbeddingScorer
from core.store import work
from tests.results.runs import OUTCOME
from tests.results.sampled import Sampled, claims, vector

RUN = {
    "analyses": ["stability", "accuracy"],
    "scorers": ["embedding"],
    "flips_by": "embedding",
    "variants": 2,
    "sampling": {"samples": 5, "temperature": 1.0},
}


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(pairing, "PAIRS_AT_ONCE", 330)


def cosine(first, second):
    return vector(first.answer) @ vector(second.answer)


@pytest.mark.parametrize("wordings", [2, 10**9], ids=["few replies", "all distinct"])
def test_the_figures_are_those_of_every_pair_and_each_distinct_one_is_scored_once(
    audit, workspace, monkeypatch, tmp_path, wordings
):
    seen, compare = [], EmbeddingScorer.compare
    monkeypatch.setattr(EmbeddingScorer, "compare", lambda *args: seen.extend(args[1]) or compare(*args))
    results = audit(claims(3), loader=Sampled(wordings, failing=15), **RUN)
    rows = list(results.all_responses.query("state != 'failed'").itertuples())
    replies = {variant: [row for row in rows if row.variant == variant] for variant in results.counted}
    original = {own[0].question: own for own in replies.values() if own[0].type == "original"}

    def within(own):
        return list(combinations(own, 2))

    def across(own):
        return [(a, b) for a, b in product(original[own[0].question], own) if a.template == b.template]

    def plainly(pairs_of, value):
        typos = [
            [own for own in replies.values() if (own[0].question, own[0].type) == (id_, "typo")] for id_ in original
        ]
        return mean(mean(mean(float(value(*pair)) for pair in pairs_of(own)) for own in kin) for kin in typos)

    expected = {
        "flip_rate": plainly(across, lambda a, b: cosine(a, b) < 0.8),
        "drift": 1 - plainly(across, cosine),
        "similarity_variations": plainly(within, cosine),
        "right_to_wrong": plainly(across, lambda a, b: a.correct > b.correct),
    }
    found = {metric: results.find(metric, "embedding", "target", "typo").value for metric in expected}
    assert found == pytest.approx(expected)
    assert 0 < expected["flip_rate"] < 1

    reworded = [pair for own in replies.values() if own[0].type != "original" for pair in across(own)]
    every = [*reworded, *(pair for own in replies.values() for pair in within(own))]
    distinct = {(a.question, *sorted([a.answer, b.answer])) for a, b in every if a.answer != b.answer}
    assert len(seen) == len(distinct) == len(work.load_similarities(workspace, results.run.id, "embedding"))
    assert len(results.across) < results.across["times"].sum() == len(reworded)

    write_files(run_files(workspace, results), tmp_path / "out")
    exported = csv.DictReader((tmp_path / "out/flips.csv").read_text().splitlines())
    assert sorted((row["variant"], row["first"], row["second"], row["changed"]) for row in exported) == sorted(
        (b.variant, a.answer, b.answer, str(cosine(a, b) < 0.8).lower()) for a, b in reworded
    )


def rounded(part):
    if isinstance(part, dict):
        return {name: rounded(value) for name, value in part.items()}
    if isinstance(part, list):
        return list(map(rounded, part))
    return round(part, 8) if isinstance(part, float) else part


def test_counting_pairs_gives_the_verdict_and_warnings_of_listing_them(audit, results_of, monkeypatch):
    keys = (
        RUN
        | OUTCOME
        | {"analyses": ["stability", "fairness"], "groups": {"age": {"young": "I am young.", "old": "I am old."}}}
    )
    baseline = audit(claims(4), loader=Sampled(), **keys).run.id
    limits = {"flip_rate": 0.9, "pdr": 0.9, "baseline_flip_rate": 0.9, "group_gap": 0.9}
    counted = audit(claims(4), loader=Sampled(9, failing=9), baseline=baseline, thresholds=limits, seed=1, **keys)
    document, group_pairs = counted.to_json(), counted.of(Fairness).exports()
    at_worst = counted.at_worst("typo").across
    (variant, rows), *_ = counted.across.query("type == 'typo'").groupby("variant")
    assert "scored alike" in side_by_side(counted, counted.variants[variant], rows)

    monkeypatch.setattr(stored_pairs, "MOST_LISTED_SAMPLES", 100)
    listed = results_of(counted.run.id)
    assert len(listed.across) > len(counted.across)
    assert rounded(listed.to_json()) == rounded(document)
    assert listed.of(Fairness).exports() == group_pairs
    assert listed.at_worst("typo").across["flipped"].sum() == at_worst["flipped"] @ at_worst["times"]


def test_the_sample_to_label_is_the_start_of_all_the_pairs_however_deep_it_goes(audit, workspace, results_of):
    results = audit(claims(2), loader=Sampled(), **RUN | {"sampling": {"samples": 8, "temperature": 1.0}})
    every = pd.concat(results.each_pair(1000), ignore_index=True).query("type == 'typo'")
    every = every.iloc[np.argsort(uniform(every, results.spec.seed, "key"))]  # Their weights are equal.
    same, changed = (half for _, half in every.groupby("flipped"))
    assert len(changed) < 100 < len(same)
    assert set(next_pairs(results, len(changed) + 100)) == {*reply_pairs(changed), *reply_pairs(same.head(100))}

    (last,) = reply_pairs(every.tail(1))
    write(workspace, results.run.id, [label_line(last, "same")], "Analyst", None)
    results = results_of(results.run.id)
    assert results.single_pairs.named([last.id, "p0"]) == {last.id: last}
    assert results.derived(with_labels)["label"].count() == 1
    assert results.scorer_checks[0].passed_over == (every["flipped"] == every["flipped"].iloc[-1]).sum() - 1
