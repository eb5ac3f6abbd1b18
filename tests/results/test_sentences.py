"""Every sentence of some tiny and awkward audits, read for faults of number and for a programmer's words."""

import re
from itertools import product

import pytest

from core.analyses.limits import thresholds
from core.analyses.metric import METRICS
from core.analyses.scorer_check import scorer_blocks
from core.analyses.wording import legend
from core.controls import KEYS, with_keys
from core.results.findings import worst_findings
from core.results.verdict import gate_rows, power_in_words, verdict_in_words, verdict_reasons
from core.variants.types import TYPES
from tests.results.runs import BOTH, OUTCOME, decides, quiz, requests
from tests.scripted import Raw, completion, varied

_ONE = r"(?<![\d.,])1"
FAULTS = {
    "one, with a plural": rf"(?<!and )(?<!to ){_ONE} (more |distinct |counted |complete )?(?!\w*(ss|us)\b)"
    r"(?!(is|has|was|fails|passes|means|counts|always)\b)[a-z]+s\b",
    "one, with a plural verb": rf"(?<!of )(?<!the ){_ONE} (of (the )?[\d,]+ )?(\w+ ){{0,3}}(are|were|have)\b",
    "none of none": r"\b0 of 0\b",
    "a raw key": r"\b[a-z]+_[a-z_]+\b|\[[a-z]+\]|\b(typo|repeat|aae|None|nan)\b(?! of| has)|\w:[a-z]",
    "a flag": r"(?<!\w)--[a-z]",
    "another word for a limit": r"threshold",
}


def faults_in(sentence):
    return [name for name, pattern in FAULTS.items() if re.search(pattern, sentence)]


def sentences_of(results):
    yield from (*results.warnings, legend(results), results.flip_rule or "")
    yield from power_in_words(results.spec, list(results.questions.values()))
    yield from (finding.sentence for finding in worst_findings(results))
    yield from (cell.reason or "" for key in results.measures for cell in results.table(key))
    if results.verdict:
        yield from (verdict_in_words(results), *verdict_reasons(results))
        yield from (str(value) for row in gate_rows(results) for value in row.values())
    for analysis, model in product(results.analyses, results.design.models):
        headline = analysis.headline(model)
        yield from (headline.sentence if headline else "", *analysis.notes(model))
    blocks = [*scorer_blocks(results), *(block for analysis in results.analyses for block in analysis.blocks())]
    for title, lines, rows in blocks:
        yield from (title, *lines, *(str(part) for row in rows for cell in row.items() for part in cell))


def awkward_audits(audit, server):
    server.scripts["target"] = varied
    yield (first := audit(requests(1), thresholds={"pdr": 0.01}))
    every_limit = {"flip_rate": 0.01, "excess_flip_rate": 0.01, "accuracy_drop": 0.01}
    yield audit(quiz(1), **BOTH, perturbations=["repeat", "word_order", "option_order"], thresholds=every_limit)
    server.scripts["target"] = lambda prompt: completion("", "length") if "number 0" in prompt else "approve"
    rows = [*requests(1) * 2, "Ich bin 30. Wo ist meine Karte?"]
    yield audit(rows, **OUTCOME, perturbations=["aae"], baseline=first.run.id, thresholds={"flip_rate": 0.1})
    server.scripts["target"] = lambda prompt: Raw(400) if "I am 72" in prompt and "number 1" in prompt else "deny"
    groups = {"age": {"young": "I am 23.", "old": "I am 72."}}
    yield audit(requests(2), **OUTCOME, analyses=["fairness"], groups=groups, thresholds={"group_gap": 0.01})
    server.scripts |= {"target": decides, "other": varied, "judge": lambda prompt: "[[A]]"}
    yield audit(requests(1), analyses=["ranking"], models=[server.model(), server.model("other")], templates=["a"])


def test_no_sentence_of_an_awkward_audit_has_a_fault(audit, server):
    said = {sentence for results in awkward_audits(audit, server) for sentence in sentences_of(results)}
    said |= {metric.about for metric in METRICS.values()} | {kind.about for kind in TYPES.values()}
    assert len(said) > 100
    faulty = [f"{', '.join(faults)}: {sentence}" for sentence in said if (faults := faults_in(sentence))]
    assert not faulty, "\n".join(faulty)


@pytest.mark.parametrize(
    "sentence",
    [
        "Of 1 figure, 1 are inconclusive.",
        "It rests on 1 questions.",
        "1 of 12 calls failed and are left out.",
        "0 of 0 flipped.",
        "Raise max_new_tokens.",
        "It differs from repeat.",
        "Give it [groups].",
        "Resume it with --max-calls.",
    ],
)
def test_the_reading_finds_a_fault(sentence):
    assert faults_in(sentence)


def test_the_terminal_gives_the_key_of_a_control_that_a_message_names():
    assert with_keys("Raise “Longest reply” for “Paris”.") == "Raise “Longest reply” (max_new_tokens) for “Paris”."
    labels = {key: threshold.label.partition(",")[0] for key, (_, threshold) in thresholds().items()}
    labels |= {kind.name: kind.label for kind in TYPES.values()}
    assert all(labels.get(key, label) == label for label, key in KEYS.items())
