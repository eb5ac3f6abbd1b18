"""The commands that show how questions are read and reworded, without a run."""

import sys
from contextlib import redirect_stdout
from dataclasses import asdict
from typing import Annotated

import typer

from ..errors import shorten
from .output import Json, print_json, print_table, say, warn

Files = Annotated[list[str], typer.Argument(metavar="FILE...", help="Question files, sample:NAME or set:NAME.")]
_SHOWN = 20


def questions(files: Files, as_json: Json = False) -> None:
    """Show how question files are read. Loads no model."""
    from ..pipeline.sources import read_sources
    from ..spec import Columns
    from ..words import counted

    reading = read_sources(files, Columns())
    if as_json:
        print_json(asdict(reading))
        return
    rows = [
        [each.id, each.subset or "", shorten(each.text, 100), shorten("; ".join(each.references), 50)]
        for each in reading.questions[:_SHOWN]
    ]
    print_table(["Id", "Subset", "Question", "Reference answers"], rows)
    more = f" These are the first {_SHOWN}; --json gives them all." if len(reading.questions) > _SHOWN else ""
    say(f"\n{counted(len(reading.questions), 'question')}.{more}")
    warn(reading.warnings)


def perturb(
    files: Files,
    types: Annotated[str, typer.Option(metavar="a,b", help="Perturbation types, separated by commas.")],
    variants: Annotated[int, typer.Option(help="Variants for each type and question.")] = 2,
    seed: int = 0,
    limit: Annotated[int | None, typer.Option(help="Take a seeded sample of this many questions.")] = None,
    protect: Annotated[list[str] | None, typer.Option(help="A term to leave alone. May be repeated.")] = None,
    as_json: Json = False,
) -> None:
    """Make and check variants, as a run would."""
    from ..pipeline.perturb import perturb_questions
    from ..pipeline.sources import read_sources, take_sample
    from ..report.exports import variant_row
    from ..spec import parse_spec
    from ..variants.types import check_types

    names = [name.strip() for name in types.split(",") if name.strip()]
    check_types(names)
    given = {"perturbations": names, "variants": variants, "seed": seed, "limit": limit, "protected": protect or []}
    spec = parse_spec({"questions": files, "models": [{"name": "unused"}], **given}, "perturb")
    reading = read_sources(files, spec.columns)
    chosen = {question.id: question for question in take_sample(reading.questions, limit, seed)}
    with redirect_stdout(sys.stderr):
        rows = [variant_row(chosen[each.question], each) for each in perturb_questions(list(chosen.values()), spec)]
    covered = {
        name: len({row["question"] for row in rows if row["type"] == name and row["status"] == "accepted"})
        for name in names
    }
    if as_json:
        coverage = {name: count / len(chosen) for name, count in covered.items()}
        print_json({"variants": rows, "coverage": coverage, "warnings": reading.warnings})
        return
    columns = ["question", "type", "status", "text"]
    print_table([name.capitalize() for name in columns], [[row[name] for name in columns] for row in rows])
    say("\nCoverage: " + ", ".join(f"{name} {count} of {len(chosen)}" for name, count in covered.items()))
    warn(reading.warnings)
