"""A run's results for a person at a terminal. `--json` gives the rest: every template and subset."""

from collections.abc import Iterable, Sequence
from typing import Any

from ..analyses.analysis import Block
from ..analyses.baseline import baseline_blocks
from ..analyses.scorer_check import scorer_blocks
from ..analyses.wording import legend
from ..controls import with_keys
from ..results.results import Results
from ..results.type_tables import plain_table, table_plans
from ..results.verdict import verdict_in_words, verdict_reasons
from .output import print_table, say, warn


def print_results(results: Results) -> None:
    say(f"Run {results.run.id}, {results.spec.name}: {results.run.status}")
    for model in results.design.models if table_plans(results) else ():
        _print_model(results, model)
    if table_plans(results):
        say(f"\n{legend(results)}")
    if results.flip_rule:
        say(results.flip_rule)
    print_blocks(scorer_blocks(results))
    for analysis in results.analyses:
        print_blocks(analysis.blocks())
    print_blocks(baseline_blocks(results))
    for model, reuse in results.reused.items():
        if reuse.reused:
            say(f"{model}: {reuse}.")
    for model, spent in results.usage.items():
        if spent.counted:
            say(f"{model}: {spent}.")
    if results.verdict:
        when = " before review" if results.before_review else ""
        say(f"\nVerdict{when}: {results.verdict}. {verdict_in_words(results)}")
        for reason in verdict_reasons(results):
            say(f"– {with_keys(reason)}")
    warn(results.warnings)


def print_rows(rows: Sequence[dict[str, Any]], title: str | None = None) -> None:
    if rows:
        first, *others = rows[0]
        say()
        print_table([title or first, *others], [list(row.values()) for row in rows])


def print_blocks(blocks: Iterable[Block]) -> None:
    for title, lines, rows in blocks:
        say(f"\n{title}" if title else "")
        if rows:
            print_table(list(rows[0]), [list(row.values()) for row in rows])
        for line in lines:
            say(line)


def _print_model(results: Results, model: str) -> None:
    say(f"\n{model}")
    for headline in filter(None, (analysis.headline(model) for analysis in results.analyses)):
        say(headline.sentence)
    if results.search:
        say(results.search.sentence(model))
    for title, metrics, scorer in table_plans(results):
        rows, reasons = plain_table(results, model, metrics, scorer)
        print_rows(rows, title)
        for reason in reasons:
            say(f"– {reason}")
    if notes := [note for analysis in results.analyses for note in analysis.notes(model)]:
        print_blocks([Block(lines=notes)])
