"""A run's results for a person at a terminal. `--json` gives the rest: every template and subset."""

from collections.abc import Sequence

from ..analysis.hypotheses import CLAIMS
from ..records import ORIGINAL
from ..report import standings
from ..report.ranking import Ranking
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
    if results.run.spec.analyses != ["ranking"]:
        say(f"\n{legend(results)}")
    if results.ranking:
        print_ranking(results.ranking)
    for model, (count, total) in results.review.scored.reused.items():
        if count:
            say(f"{model}: {count:,} of {total:,} replies came from the cache.")
    if results.verdict:
        say(f"Verdict: {results.verdict}")
    warn(results.warnings)


def print_ranking(ranking: Ranking) -> None:
    say(f"\n{standings.headline(ranking)}")
    for method in ranking.methods:
        rows, board = standings.leaderboard(ranking, method), ranking.board(method)
        assert board, "each of the methods has a board"
        columns = ["Model", "Strength", "Elo", f"Rank, {method}", "Questions"]
        say(f"\n{method}. {standings.ABOUT_METHODS[method]}")
        print_table(columns, [[row[name] for name in columns] for row in rows])
        say(standings.neighbours(board))
        if ranking.reference:
            say(f"Distance to the reference: {standings.distance(ranking.distance(board))}")
    say(f"\nBrackets give the 95% interval. {standings.disagreements(ranking)}")
    if ranking.has_graphs:
        wins3, bad3, bad4 = ranking.graphs.table[["wins3", "bad3", "bad4"]].sum()
        say(f"Bad cycles: {bad3:,} of three models ({wins3:,} of wins alone), and {bad4:,} of four.")
    for name, title in standings.BEHAVIOURS.items():
        if ranking.behaviour[name].count:
            say(f"{title}: {standings.rate(ranking.behaviour[name])}")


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
