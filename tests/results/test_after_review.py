"""After a decision, most of a run's values are kept. No figure may be stale for that."""

import json

import pytest
import streamlit as st

from core.analyses.pair_sample import next_pairs
from core.results.evidence import cases
from core.review.actions import decide, edit, label_line
from core.review.undoing import undo, undo_all
from core.review.writing import write
from core.store import work
from core.store.decisions import load_log
from tests.apptest import open_page, router  # noqa: F401
from tests.results.runs import OUTCOME
from tests.results.sampled import Sampled, claims


@pytest.fixture
def loaded(audit):
    keys = OUTCOME | {
        "variants": 3,
        "analyses": ["stability", "accuracy", "fairness"],
        "groups": {"age": {"young": "I am young.", "old": "I am old."}},
        "thresholds": {"flip_rate": 0.9, "accuracy_drop": 0.9, "group_gap": 0.9},
    }
    return audit([row | {"subset": ""} for row in claims(10)], loader=Sampled(failing=20), **keys)


def of_type(results, type_):
    return [variant for variant in results.variants.values() if variant.type == type_]


def test_the_figures_after_each_act_are_those_of_a_fresh_load_and_of_the_command(loaded, workspace, results_of, cli):
    run, typos, groups = loaded.run.id, of_type(loaded, "typo"), of_type(loaded, "age:old")
    pairs = loaded.across.query("type == 'typo'")
    pairs = pairs[(pairs["flipped"] == 1) & (pairs.groupby("question")["flipped"].transform("min") == 0)]
    flipping = loaded.variants[pairs["variant"].iloc[-1]]
    labels = [label_line(pair, "changed") for pair in next_pairs(loaded, 28)]
    acts = {
        "reject": lambda: decide(workspace, run, [(own, "reject", "") for own in [*typos[:4], groups[4]]], "Ann"),
        "accept": lambda: decide(workspace, run, [(typos[0], "accept", "")], "Ann"),
        "label": lambda: write(workspace, run, labels, "Ann", None),
        "edit": lambda: edit(workspace, run, flipping, f"{flipping.text} Say.", None, "Ann", ""),
        "undo": lambda: undo(workspace, run, "Ann"),
    }
    before = loaded.to_json()
    for name, act in acts.items():
        act()
        kept, fresh = loaded.under(load_log(workspace, run)), results_of(run)
        after = kept.to_json()
        assert after == fresh.to_json(), name
        assert after["estimates"] != before["estimates"], name
        assert kept.review.variants == fresh.review.variants
        rate = fresh.find("flip_rate", None, "target", "typo")
        assert cases(kept, rate) == cases(fresh, rate)
        assert kept.at_worst("typo").across.equals(fresh.at_worst("typo").across)
        before = after
    assert cli("results", run, "--json").json == json.loads(json.dumps(before))
    assert fresh.under(before_review=True).table(("flip_rate", None)) == loaded.table(("flip_rate", None))
    undo_all(workspace, run, "Ann")
    assert fresh.under(load_log(workspace, run)).gates == loaded.gates


def test_the_pages_show_an_edit_and_a_rejection_without_reading_the_run_again(
    loaded,
    workspace,
    open_page,  # noqa: F811
    monkeypatch,
):
    def shown():
        pages = [open_page(name, run=loaded.run.id) for name in ("overview", "fairness")]
        return [[text.value for text in page.markdown] + [button.label for button in page.button] for page in pages]

    before = shown()
    edit(workspace, loaded.run.id, of_type(loaded, "typo")[0], "Shuold we approve claim 0?", None, "Ann", "")
    decide(workspace, loaded.run.id, [(of_type(loaded, "age:old")[1], "reject", "")], "Ann")
    with monkeypatch.context() as patched:
        patched.delattr(work, "load_responses")
        after = shown()
    st.cache_resource.clear()
    assert after == shown()
    assert all(old != new for old, new in zip(before, after, strict=True))
