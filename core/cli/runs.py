"""The commands that work on runs."""

import sys
from contextlib import redirect_stdout, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..errors import InputError
from ..policy import Policy
from .options import BeforeReview, Encoding, HeaderRow, Json, Pickles, RemoteCode, RunId, Separator
from .output import BAD_INPUT, DONE, INCOMPLETE, NOT_PASSED, fail, note, print_json, print_table, say, warn

if TYPE_CHECKING:
    from ..spec import Spec
    from ..store.runs import Run
    from ..store.workspace import Workspace

GateOption = Annotated[bool, typer.Option("--gate", help="Exit with 1 unless the run passes its thresholds.")]
Source = Annotated[str | None, typer.Option("--from", metavar="FILE", help="By default, the run's own source.")]


def run(
    spec: Annotated[Path, typer.Argument(metavar="SPEC.toml")],
    as_json: Json = False,
    gate: GateOption = False,
    remote_code: RemoteCode = False,
    pickles: Pickles = False,
) -> int:
    """Run an audit in this process, then print its results."""
    from ..pipeline.planning.paths import load_spec
    from ..pipeline.planning.plan import create_run, plan_run
    from ..store.workspace import Workspace

    Policy(remote_code, pickles).adopt()
    given, workspace = load_spec(spec), Workspace()
    _check_gate(given, gate)
    try:
        plan = plan_run(workspace, given)
    except InputError as error:
        raise InputError(f"{spec.name}: {error}") from None
    created = create_run(workspace, plan)
    note(f"Run {created}: up to {plan.cost}.")
    warn(plan.cap_warnings)
    return _carry_out(workspace, created, as_json, gate)


def resume(
    run: RunId,
    as_json: Json = False,
    gate: GateOption = False,
    remote_code: RemoteCode = False,
    pickles: Pickles = False,
    model: Annotated[str | None, typer.Option(metavar="NAME", help="The one to mend, if there are several.")] = None,
    endpoint: Annotated[str | None, typer.Option(metavar="URL", help="Mend its address.")] = None,
    api_key_env: Annotated[str | None, typer.Option(metavar="NAME", help="Mend the variable with its key.")] = None,
    timeout: Annotated[float | None, typer.Option(metavar="SECONDS", help="Mend its timeout.")] = None,
    in_flight: Annotated[int | None, typer.Option(metavar="N", help="Mend its calls in flight.")] = None,
    max_calls: Annotated[int | None, typer.Option(min=1, metavar="N", help="A new cap on the run's calls.")] = None,
) -> int:
    """Compute what a run still lacks, then print its results."""
    from ..pipeline.planning.mending import mend, only_endpoint

    Policy(remote_code, pickles).adopt()
    workspace, stored = open_run(run)
    _check_gate(stored.spec, gate)
    given = {"endpoint": endpoint, "api_key_env": api_key_env, "timeout": timeout, "in_flight": in_flight}
    changes = {name: value for name, value in given.items() if value is not None}
    if changes or max_calls:
        by_title = {only_endpoint(stored, model): changes} if changes else {}
        mend(workspace, stored, by_title, max_calls or stored.spec.max_calls)
    return _carry_out(workspace, run, as_json, gate)


def results(
    run: RunId,
    as_json: Json = False,
    gate: GateOption = False,
    before_review: BeforeReview = False,
) -> int:
    """Print a run's results."""
    from ..results.results import load_results
    from .summary import print_results

    workspace, stored = open_run(run)
    _check_gate(stored.spec, gate)
    found = load_results(workspace, stored, before_review)
    if as_json:
        print_json(found.to_json())
    else:
        print_results(found)
    if not found.complete:
        note(f'The run is not complete. What was done is kept, and "promptsway resume {run}" continues it.')
        return INCOMPLETE
    return NOT_PASSED if gate and found.verdict != "pass" else DONE


def list_runs(
    as_json: Json = False,
    demos: Annotated[bool, typer.Option("--demos", help="List the recorded runs too, after the others.")] = False,
) -> None:
    """List the runs, newest first."""
    from ..store import runs
    from ..store.demos import list_demos
    from ..store.workspace import Workspace

    workspace = Workspace()
    found = runs.list_runs(workspace) + (list_demos(workspace) if demos else [])
    listed = {stored.id: stored for stored in found}.values()  # A demo that was packed and imported is in both.
    rows = [{"run": stored.id, "name": stored.spec.name, "status": stored.status} for stored in listed]
    if as_json:
        print_json({"runs": rows})
    elif rows:
        print_table(["Run", "Name", "Status"], [list(row.values()) for row in rows])
    else:
        say('There are no runs yet. Start one with "promptsway run SPEC.toml", or in the dashboard.')


def extend(
    run: RunId,
    by: Annotated[int, typer.Option(min=1, metavar="N", help="How many questions to add.")],
    source: Source = None,
    encoding: Encoding = None,
    separator: Separator = None,
    header_row: HeaderRow = None,
    as_json: Json = False,
    gate: GateOption = False,
    remote_code: RemoteCode = False,
    pickles: Pickles = False,
) -> int:
    """Add questions to a run, compute those alone, then print its results."""
    from ..pipeline.planning.extend import extend as add_questions
    from ..pipeline.planning.paths import anchor_source
    from ..readers.grid import Hints

    Policy(remote_code, pickles).adopt()
    workspace, stored = open_run(run)
    _check_gate(stored.spec, gate)
    hints = Hints(encoding, separator, header_row)
    added = add_questions(workspace, stored, by, source and anchor_source(source, Path.cwd()), hints)
    shortfall = f" The source has no more, and {by:,} were asked for. --from names another." if added < by else ""
    note(f"Questions added: {added:,}.{shortfall}")
    return _carry_out(workspace, run, as_json, gate)


def delete(
    run: RunId,
    cache: Annotated[bool, typer.Option("--cache", help="Also remove the cached replies that it alone uses.")] = False,
    as_json: Json = False,
) -> None:
    """Delete a run for good."""
    from ..store.runs import delete_run

    workspace, stored = open_run(run)
    delete_run(workspace, stored.id, cache)
    if as_json:
        print_json({"run": run})
    else:
        say(f"Run {run} is deleted.")


def open_run(run: str) -> tuple["Workspace", "Run"]:
    from ..store.transfer import find_run
    from ..store.workspace import Workspace

    workspace = Workspace()
    return workspace, find_run(workspace, run)


def _check_gate(spec: "Spec", gate: bool) -> None:
    if gate and not spec.thresholds.given:
        raise InputError("--gate: the run has no thresholds to pass. Set a limit, such as flip_rate, in [thresholds].")


def _carry_out(workspace: "Workspace", run: str, as_json: bool, gate: bool) -> int:
    from ..pipeline.workers.execute import execute
    from ..store import runs, work
    from ..store.workspace import storage_fault
    from .progress import progress_display

    error = None
    # Whatever a library prints must not get into the JSON.
    with suppress(KeyboardInterrupt), redirect_stdout(sys.stderr), progress_display() as watch:
        error = execute(workspace, run, watch)
    models = runs.get_run(workspace, run).spec.models
    if isinstance(error, InputError) and not any(work.count_answered(workspace, run, model.title) for model in models):
        fail(str(error), as_json, BAD_INPUT)
    if error and (fault := storage_fault(error)):
        fail(fault, as_json, INCOMPLETE)
    if as_json and (message := runs.get_run(workspace, run).message):  # Otherwise the results' warnings say it.
        note(f"Error: {message}" if error else message)
    return results(run, as_json, gate)
