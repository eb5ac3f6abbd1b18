"""The commands for review by file: decisions on variants, and labels that check the scorer."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from ..errors import InputError
from .options import Encoding, Excel, HeaderRow, Json, RunId, Separator
from .output import print_json, say, warn
from .runs import open_run

By = Annotated[str | None, typer.Option(metavar="NAME", help="Who decided. By default, your user name.")]
_PAIRS_FOR_A_MODEL = 100


def review(
    run: RunId,
    decisions: Annotated[Path, typer.Argument(metavar="DECISIONS.csv", help="Columns: variant, decision and note.")],
    by: By = None,
    encoding: Encoding = None,
    separator: Separator = None,
    header_row: HeaderRow = None,
    as_json: Json = False,
) -> None:
    """Apply review decisions from a file: all of them, or none."""
    from ..readers.grid import Hints
    from ..readers.table import open_table
    from ..results.results import load_results
    from ..review.files import decide_from_file
    from ..review.writing import default_reviewer

    workspace, stored = open_run(run)
    applied = decide_from_file(
        workspace, run, open_table(decisions, Hints(encoding, separator, header_row)), by or default_reviewer()
    )
    warn(applied.warnings)
    state = load_results(workspace, stored).review.to_json()
    if as_json:
        print_json({"run": run, "applied": applied.rows, **state})
        return
    say(f"Decisions applied: {applied.rows}. Still flagged: {state['flagged']}.")
    if state["awaiting_replies"]:
        say(f'Counted variants with no replies yet: {state["awaiting_replies"]}. "promptsway resume {run}" gets them.')


def pairs(
    run: RunId,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="Ends in .xlsx, .csv or .jsonl.")],
    count: Annotated[int | None, typer.Option(min=1, help=f"By default, {_PAIRS_FOR_A_MODEL} for each model.")] = None,
    excel: Excel = False,
    as_json: Json = False,
) -> None:
    """Write a random sample of pairs of replies, for a person to label as same or changed."""
    from ..analyses.pair_sample import next_pairs, what_to_judge, why_no_pairs
    from ..prose import counted
    from ..readers.table import open_table
    from ..readers.variants import labelled_pairs
    from ..report.exports import write_files
    from ..report.spreadsheet import table_file
    from ..results.results import load_results
    from ..variants.templates import as_put

    results, waiting = load_results(*open_run(run)), set()
    with suppress(InputError):  # Then it is no file of labels, or no file.
        waiting = labelled_pairs(open_table(output)) - results.labels.keys()
    if waiting:
        raise InputError(
            f"{output}: it has {counted(len(waiting), 'label')} that the run lacks, so it is left as it is. "
            f'Run "promptsway label {run} {output}" first, or choose another name.'
        )
    if not (sample := next_pairs(results, count or _PAIRS_FOR_A_MODEL * len(results.design.models))):
        raise InputError(f"Run {run}: {why_no_pairs(results)}")
    rows = [
        {"pair": id_, "question": as_put(results.questions[question]), "first": first, "second": second, "label": ""}
        for id_, _, question, _, first, second in sample
    ]
    (path,) = write_files([(output.name, table_file(output.name, rows))], output.parent, excel)
    if as_json:
        print_json({"run": run, "files": [str(path)], "pairs": len(rows)})
    else:
        then = f'From the top down, write "same" or "changed" under "label". Then run "promptsway label {run} FILE".'
        say(f"{path} has {counted(len(rows), 'pair')}. {then}")
        say(what_to_judge(results))


def label(
    run: RunId,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Columns: pair, and label (same or changed).")],
    by: By = None,
    encoding: Encoding = None,
    separator: Separator = None,
    header_row: HeaderRow = None,
    as_json: Json = False,
) -> None:
    """Take labels of pairs of replies from a file, all of them or none, and print the checked flip rate."""
    from ..analyses.scorer_check import scorer_blocks
    from ..prose import counted
    from ..readers.grid import Hints
    from ..readers.table import open_table
    from ..results.results import load_results
    from ..review.files import label_from_file
    from ..review.writing import default_reviewer
    from ..store.decisions import load_log
    from .summary import print_blocks

    workspace, stored = open_run(run)
    table, before = open_table(file, Hints(encoding, separator, header_row)), load_results(workspace, stored)
    applied = label_from_file(workspace, run, table, by or default_reviewer(), before.single_pairs.named)
    after = before.under(load_log(workspace, run))
    warn(applied.warnings)
    if idle := len(after.labels) - sum(check.labels for check in after.scorer_checks):
        warn([f"Left out, since their variants no longer count: {counted(idle, 'label')}."])
    if as_json:
        checks = [check.to_json() for check in after.scorer_checks]
        print_json({"run": run, "applied": applied.rows, "scorer_checks": checks})
    else:
        say(f"Labels applied: {applied.rows}.")
        print_blocks(scorer_blocks(after))
