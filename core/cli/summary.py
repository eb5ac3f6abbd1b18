"""A run's results for a person at a terminal. `--json` gives the rest: every template and subset."""

from collections.abc import Sequence

from ..analysis.hypotheses import CLAIMS
from ..records import ORIGINAL
from ..report.findings import METRICS, accuracy_headline, figure, hidden_sentence, legend, stability_headline, type_name
from ..report.results import Results
from ..words import percent
from .output import print_table, say, warn


def print_results(results: Results) -> None:
    say(f"Run {results.run.id}, {results.run.spec.name}: {results.run.status}")
    for model in results.design.models:
        if results.has("stability"):
            _stability(results, model)
        if results.has("accuracy"):
            _accuracy(results, model)
    if results.hidden:
        say("\nHidden sensitivities")
        for cell, pooled in results.hidden:
            say(f"  {hidden_sentence(results, cell, pooled)}")
    say(f"\n{legend(results)}")
    if results.verdict:
        say(f"Verdict: {results.verdict}")
    warn(results.warnings)


def _stability(results: Results, model: str) -> None:
    say(f"\n{model}\n{stability_headline(results, model)}")
    _table(results, model, "Answers changed", ["flip_rate", "no_answer_rate"])
    for scorer in results.design.scorers:
        _table(results, model, f"By {scorer}", ["similarity_main", "similarity_variations", "pdr", "drift"], scorer)
    for name, claim in CLAIMS.items():
        say(f"\n{name}. {claim}.")
        for test in results.hypotheses:
            if (test.name, test.model) == (name, model):
                say(f"  {METRICS[test.metric].title} by {test.scorer}. {test.sentence}")


def _accuracy(results: Results, model: str) -> None:
    say(f"\n{model}\n{accuracy_headline(results, model)}")
    _table(results, model, "Accuracy", ["matched_accuracy", "accuracy", "accuracy_change", "relative_accuracy_change"])
    _table(results, model, "Moves", ["right_to_wrong", "wrong_to_right", "worst_case_accuracy", "no_answer_rate"])
    for metric in ("bias_ambiguous", "bias_disambiguated"):
        if (metric, None) in results.measures:
            _table(results, model, "BBQ", [metric, f"{metric}_change"])


def _table(results: Results, model: str, title: str, metrics: Sequence[str], scorer: str | None = None) -> None:
    rows, reasons = [], set()
    for group in (ORIGINAL, *results.design.groups):
        cells = [results.find(metric, scorer, model, group) for metric in metrics]
        if found := list(filter(None, cells)):
            size = [max(each.questions for each in found), percent(found[0].coverage)]
            rows.append([type_name(group), *(figure(results, each) if each else "" for each in cells), *size])
            reasons |= {each.reason for each in found if each.reason}
    say()
    print_table([title, *(METRICS[metric].title for metric in metrics), "Questions", "Coverage"], rows)
    for reason in sorted(reasons):
        say(f"– {reason}")
