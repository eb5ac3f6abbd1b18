"""The commands that turn runs into files and comparisons, and files into runs."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from .options import BeforeReview, Excel, Json, RunId
from .output import print_json, say, warn
from .runs import open_run

if TYPE_CHECKING:
    from ..report.exports import Content
    from ..results.results import Results
    from ..store.workspace import Workspace

To = Annotated[Path, typer.Option("--to", metavar="DIR")]
HeldOut = Annotated[float, typer.Option(help="The share of questions to hold out.")]
Output = Annotated[Path, typer.Option("--output", "-o", metavar="FILE")]
Purpose = Annotated[str | None, typer.Option(metavar="TEXT", help="The decision that the audit is to support.")]
Owner = Annotated[str | None, typer.Option(metavar="NAME", help="Who answers for the model.")]
Approver = Annotated[str | None, typer.Option(metavar="NAME", help="Who is asked to decide.")]
ModelOption = Annotated[str | None, typer.Option(metavar="NAME", help="The model on this side.")]
TemplateOption = Annotated[str | None, typer.Option(metavar="NAME", help="Only this template on this side.")]


def export(run: RunId, to: To, excel: Excel = False, as_json: Json = False) -> None:
    """Write a run's variants, responses, estimates, questions and spec to a folder."""
    from ..report.exports import run_files

    _write(run, run_files(*_load(run)), to, as_json, excel)


def report(
    run: RunId,
    output: Output,
    purpose: Purpose = None,
    owner: Owner = None,
    approver: Approver = None,
    as_json: Json = False,
    before_review: BeforeReview = False,
) -> None:
    """Write the offline report, or a workbook if FILE ends in .xlsx.

    The purpose, owner and approver are kept with the run, and an empty text clears one.
    """
    from ..report.cover import keep_cover
    from ..report.document import report_html
    from ..report.exports import workbook
    from ..results.trend import members_of, trend_of

    workspace, stored = open_run(run)
    flags = {"purpose": purpose, "owner": owner, "approver": approver}
    keep_cover(workspace, stored.id, {name: text for name, text in flags.items() if text is not None})
    results = _load(run, before_review)[1]
    if output.suffix.lower() == ".xlsx":
        data: str | bytes = workbook(workspace, results)
    else:
        data = report_html(results, trend=trend_of(workspace, members_of(workspace, results.run)))
    _write(run, [(output.name, data)], output.parent, as_json)


def training(run: RunId, to: To, held_out: HeldOut = 0.2, as_json: Json = False) -> None:
    """Write accepted variants with their answers for fine-tuning, and a run file for the held-out questions."""
    from ..report.training import training_files

    _write(run, training_files(_load(run)[1], held_out), to, as_json)


def pack(run: RunId, output: Output, as_json: Json = False) -> None:
    """Write a whole run, with its review log, to one file that another workspace can import."""
    from ..store import bundle
    from ..store.transfer import find_run
    from ..store.workspace import Workspace

    workspace = Workspace()
    _write(run, [(output.name, bundle.pack(workspace, find_run(workspace, run).id))], output.parent, as_json)


def import_(file: Annotated[Path, typer.Argument(metavar="FILE")], as_json: Json = False) -> None:
    """Add a run that `pack` wrote."""
    from ..limits import MOST_UNPACKED_RUN
    from ..readers.table import read_bytes
    from ..store.transfer import import_run
    from ..store.workspace import Workspace

    run = import_run(Workspace(), file.name, read_bytes(file, MOST_UNPACKED_RUN // 4))
    if as_json:
        print_json({"run": run})
    else:
        say(f"Imported as run {run}.")


def compare(
    run_a: Annotated[str, typer.Argument(metavar="RUN_A")],
    run_b: Annotated[str, typer.Argument(metavar="RUN_B")],
    model_a: ModelOption = None,
    model_b: ModelOption = None,
    template_a: TemplateOption = None,
    template_b: TemplateOption = None,
    as_json: Json = False,
) -> None:
    """Print the paired differences, B − A, on the questions that both have."""
    from ..analyses.metric import METRICS
    from ..analyses.wording import type_name
    from ..results.comparison import Comparison, gap
    from ..results.sides import model_pairs, side_of
    from .summary import print_rows

    first = _load(run_a)[1]
    second = first if run_a == run_b else _load(run_b)[1]
    pairs = model_pairs(first, second, model_a, model_b)
    found = [Comparison(side_of(first, a, template_a, "a"), side_of(second, b, template_b, "b")) for a, b in pairs]
    warnings = list(dict.fromkeys(text for own in found for text in (*own.warnings, *own.carried_warnings)))
    if as_json:
        parts = [comparison.to_json() for comparison in found]
        merged = {key: [row for part in parts for row in part[key]] for key in parts[0]}
        print_json({"a": run_a, "b": run_b, **merged, "warnings": warnings})
        return
    for comparison in found:
        say(f"A: {comparison.a.model} in {run_a}. B: {comparison.b.model} in {run_b}.")
        say("\n".join([*map(comparison.sentence, comparison.leading), *comparison.facts]))
        print_rows(comparison.differences)
        for key in comparison.headline_keys:
            rows = [
                {"Type": type_name(row.type, first.spec.custom_types), "B − A": gap(row)}
                for row in comparison.table(key)
            ]
            print_rows(rows, METRICS[key[0]].titled(key[1]))
        say()
    warn(warnings)


def trend(run: RunId, as_json: Json = False) -> None:
    """Print the limited figures of the runs that share a baseline, oldest first, as they stood when each ended."""
    from ..results.trend import members_of, trend_of
    from ..store.transfer import find_run
    from ..store.workspace import Workspace
    from .summary import print_rows

    workspace = Workspace()
    found = trend_of(workspace, members_of(workspace, find_run(workspace, run)))
    if as_json:
        print_json(found.to_json())
        return
    print_rows(found.run_rows())
    for limit, scorer in found.figures():
        print_rows(found.figure_rows(limit, scorer), limit.titled(scorer))
    if len(found.entries) < 2:
        say(f'There is no trend yet. Give later runs a baseline, such as baseline = "{run}", and let them finish.')


def _load(run: str, before_review: bool = False) -> tuple["Workspace", "Results"]:
    from ..results.results import load_results

    workspace, stored = open_run(run)
    return workspace, load_results(workspace, stored, before_review)


def _write(run: str, files: Iterable[tuple[str, "Content"]], folder: Path, as_json: bool, excel: bool = False) -> None:
    from ..report.exports import write_files

    paths = list(map(str, write_files(files, folder, excel)))
    if as_json:
        print_json({"run": run, "files": paths})
    else:
        say("\n".join(paths))
