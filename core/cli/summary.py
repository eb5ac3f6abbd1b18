"""A run's results for a person at a terminal. `--json` gives the rest: every template and subset."""

from ..analysis.hypotheses import CLAIMS
from ..report.findings import METRICS, figure, headline, legend, type_name
from ..report.results import Results
from ..words import percent
from .output import print_table, say, warn


def print_results(results: Results) -> None:
    design = results.design
    say(f"Run {results.run.id}, {results.run.spec.name}: {results.run.status}")
    for model in design.models:
        say(f"\n{model}\n{headline(results, model)}")
        tables: list[tuple[str, str | None, list[str]]] = [("Answers changed", None, ["flip_rate", "no_answer_rate"])]
        for scorer in design.scorers:
            tables.append((f"By {scorer}", scorer, ["similarity_main", "similarity_variations", "pdr", "drift"]))
        for title, scorer_name, metrics in tables:
            rows, reasons = [], set()
            for group in design.groups:
                cells = [each for metric in metrics if (each := results.find(metric, scorer_name, model, group))]
                size = [max(each.questions for each in cells), percent(cells[0].coverage)]
                rows.append([type_name(group), *(figure(results, each) for each in cells), *size])
                reasons |= {each.reason for each in cells if each.reason}
            say()
            print_table([title, *(METRICS[metric].title for metric in metrics), "Questions", "Coverage"], rows)
            for reason in sorted(reasons):
                say(f"– {reason}")
        for name, claim in CLAIMS.items():
            say(f"\n{name}. {claim}.")
            for test in results.hypotheses:
                if (test.name, test.model) == (name, model):
                    say(f"  {METRICS[test.metric].title} by {test.scorer}. {test.sentence}")
    say(f"\n{legend(results)}")
    if results.verdict:
        say(f"Verdict: {results.verdict}")
    warn(results.warnings)
