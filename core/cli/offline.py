"""The commands for a model that cannot be reached: its prompts out, and its replies in."""

from pathlib import Path
from typing import Annotated

import typer

from .options import Encoding, Excel, HeaderRow, Json, RunId, Separator
from .output import print_json, say, warn
from .runs import open_run


def prompts(
    run: RunId,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="Ends in .xlsx, .csv or .jsonl.")],
    model: Annotated[str | None, typer.Option(metavar="NAME", help="Only this model's.")] = None,
    excel: Excel = False,
    as_json: Json = False,
) -> None:
    """Write the prompts whose replies an offline model still owes."""
    from ..pipeline.offline import owed_prompts
    from ..prose import counted
    from ..report.exports import write_files
    from ..report.spreadsheet import is_altered_in_csv, table_file

    rows = owed_prompts(*open_run(run), model)
    (path,) = write_files([(output.name, table_file(output.name, rows))], output.parent, excel)
    if output.suffix.lower() == ".csv" and (guarded := sum(is_altered_in_csv(row["prompt"]) for row in rows)):
        remedy = "It is no part of the prompt. A .xlsx or .jsonl file needs none."
        warn([f"An apostrophe keeps a spreadsheet from taking {counted(guarded, 'prompt')} for a formula. {remedy}"])
    if as_json:
        print_json({"run": run, "files": [str(path)], "prompts": len(rows)})
    else:
        say(f'{path} has {counted(len(rows), "prompt")}. Fill in "reply", then run "promptsway replies {run} FILE".')


def replies(
    run: RunId,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Columns: id and reply.")],
    encoding: Encoding = None,
    separator: Separator = None,
    header_row: HeaderRow = None,
    as_json: Json = False,
) -> None:
    """Take an offline model's replies from a file: all of them, or none."""
    from ..pipeline.offline import take_replies
    from ..readers.grid import Hints
    from ..readers.table import open_table

    workspace, stored = open_run(run)
    table = open_table(file, Hints(encoding, separator, header_row, header=True))
    taken, owed = take_replies(workspace, stored, table)
    warn(table.warnings)
    if as_json:
        print_json({"run": run, "taken": taken, "owed": owed})
    else:
        then = "The run waits for those." if owed else f'"promptsway resume {run}" goes on with the run.'
        say(f"Replies taken: {taken:,}. Still owed: {owed:,}. {then}")
