"""The command line. Commands import what they need when they run, so that `--help` is quick."""

import io
import signal
import sqlite3
import sys

import typer

from ..errors import InputError
from ..policy import Policy
from ..processes import tune_process
from . import inspect, machine, offline, reports, review, runs
from .output import BAD_INPUT, INCOMPLETE, fail
from .rank import rank

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
app.command("app")(machine.open_dashboard)
app.command("run")(runs.run)
app.command("resume")(runs.resume)
app.command("runs")(runs.list_runs)
app.command("results")(runs.results)
app.command("extend")(runs.extend)
app.command("prompts")(offline.prompts)
app.command("replies")(offline.replies)
app.command("delete")(runs.delete)
app.command("export")(reports.export)
app.command("report")(reports.report)
app.command("compare")(reports.compare)
app.command("trend")(reports.trend)
app.command("training")(reports.training)
app.command("pack")(reports.pack)
app.command("import")(reports.import_)
app.command("questions")(inspect.questions)
app.command("perturb")(inspect.perturb)
app.command("check")(inspect.check)
app.command("review")(review.review)
app.command("pairs")(review.pairs)
app.command("label")(review.label)
app.command("rank")(rank)
app.command("doctor")(machine.doctor)


@app.callback(invoke_without_command=True)
def _default(context: typer.Context) -> None:
    """Audit how far a language model's answers move when the question is reworded. Alone, opens the dashboard."""
    if context.invoked_subcommand is None:
        machine.open_dashboard()


def main() -> None:
    tune_process()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # Not every terminal has every character.
    as_json = "--json" in sys.argv
    Policy().adopt()  # Only a flag allows anything, and never a variable that was left set.
    try:
        sys.exit(app(prog_name="promptsway", standalone_mode=False))
    except InputError as error:
        fail(str(error), as_json, BAD_INPUT)
    except typer.TyperException as error:
        message = error.format_message() if hasattr(error, "format_message") else str(error)
        fail(f'{message} See "promptsway --help".', as_json, BAD_INPUT)
    except (KeyboardInterrupt, typer.Abort):
        fail("Interrupted.", as_json, INCOMPLETE)
    except (sqlite3.DatabaseError, OSError) as error:
        from ..store.workspace import storage_fault

        fail(storage_fault(error) or f'{error}. "promptsway doctor" checks the workspace.', as_json, INCOMPLETE)
