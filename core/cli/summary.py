"""A run's results for a person at a terminal. `--json` gives the rest: every template and subset."""

from collections.abc import Sequence
from typing import Any

from ..analyses.plots import plain_table, table_plans
from ..analyses.ranking import sentences
from ..analyses.ranking.ranking import Ranking
from ..analyses.stability.hypotheses import CLAIMS
from ..analyses.wording import FINDINGS, METRICS, hidden_sentence, legend
from ..results.results import Results
from ..results.verdict import check_rows, verdict_in_words
from .output import print_table, say, warn


def print_results(results: Results) -> None:
    say(f"Run {results.run.id}, {results.run.spec.name}: {results.run.status}")
    for model in results.design.models if table_plans(results) else ():
        _print_model(results, model)
    if results.hidden:
        say("\nHidden sensitivities")
        for cell, pooled in results.hidden:
            say(f"  {hidden_sentence(results, cell, pooled)}")
    if table_plans(results):
        say(f"\n{legend(results)}")
    if results.ranking:
        print_ranking(results.ranking)
    for model, (count, total) in results.review.scored.reused.items():
        if count:
            say(f"{model}: {count:,} of {total:,} replies came from the cache.")
    if results.verdict:
        say(f"\nVerdict: {results.verdict}. {verdict_in_words(results)}")
        print_rows([row for row in check_rows(results) if row["Verdict"] != "pass"])
    warn(results.warnings)


def print_rows(rows: Sequence[dict[str, Any]], title: str | None = None) -> None:
    if rows:
        first, *others = rows[0]
        say()
        print_table([title or first, *others], [list(row.values()) for row in rows])


def print_ranking(ranking: Ranking) -> None:
    say(f"\n{sentences.headline(ranking)}")
    for method in ranking.methods:
        rows, board = sentences.leaderboard(ranking, method), ranking.board(method)
        assert board, "each of the methods has a board"
        columns = ["Model", "Strength", "Elo", f"Rank, {method}", "Questions"]
        say(f"\n{method}. {sentences.ABOUT_METHODS[method]}")
        print_table(columns, [[row[name] for name in columns] for row in rows])
        say(sentences.neighbours(board))
        if ranking.reference:
            say(f"Distance to the reference: {sentences.distance(ranking.distance(board))}")
    say(f"\nBrackets give the 95% interval. {sentences.disagreements(ranking)}")
    if ranking.has_graphs:
        wins3, bad3, bad4 = ranking.graphs.table[["wins3", "bad3", "bad4"]].sum()
        say(f"Bad cycles: {bad3:,} of three models ({wins3:,} of wins alone), and {bad4:,} of four.")
    for name, title in sentences.BEHAVIOURS.items():
        if ranking.behaviour[name].count:
            say(f"{title}: {sentences.rate(ranking.behaviour[name])}")


def _print_model(results: Results, model: str) -> None:
    say(f"\n{model}")
    for headline, _ in (FINDINGS[name] for name in FINDINGS if results.has(name)):
        say(headline(results, model))
    if results.search:
        say(results.search.sentence(model))
    for title, metrics, scorer in table_plans(results):
        rows, reasons = plain_table(results, model, metrics, scorer)
        print_rows(rows, title)
        for reason in reasons:
            say(f"– {reason}")
    for name, claim in CLAIMS.items() if results.hypotheses else ():
        say(f"\n{name}. {claim}.")
        for test in results.hypotheses:
            if (test.name, test.model) == (name, model):
                say(f"  {METRICS[test.metric].title} by {test.scorer}. {test.sentence}")
