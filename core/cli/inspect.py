"""The commands that show how questions are read, reworded and checked, without a run."""

import sys
from collections import Counter
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..errors import InputError, shorten, suggest
from .options import Column, Encoding, HeaderRow, Json, Separator, named_columns
from .output import INCOMPLETE, note, print_json, print_table, say, warn

if TYPE_CHECKING:
    from ..readers.grid import Hints
    from ..readers.questions import Reading

Files = Annotated[list[str], typer.Argument(metavar="FILE...", help="Question files, sample:NAME, set:NAME or hf:ID.")]
Protect = Annotated[list[str] | None, typer.Option(help="A term to leave alone. May be repeated.")]
SkipBadRows = Annotated[bool, typer.Option("--skip-bad-rows", help="Go on without rows that cannot be read.")]
KeyFormat = Annotated[str | None, typer.Option(help="How the key names an option: letter, index0, index1 or text.")]
Sheet = Annotated[str | None, typer.Option(metavar="NAME", help="Of a workbook.")]
LanguageCode = Annotated[str, typer.Option(metavar="CODE", help="Of the texts, such as de. By default it is detected.")]
_SHOWN = 20


def questions(
    files: Files,
    skip_bad_rows: SkipBadRows = False,
    key_format: KeyFormat = None,
    column: Column = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
    separator: Separator = None,
    header_row: HeaderRow = None,
    as_json: Json = False,
) -> None:
    """Show how question files are read. Loads no model."""
    from ..prose import counted
    from ..readers.grid import Hints
    from ..readers.questions import answer_shown

    reading = _read(files, column, skip_bad_rows, key_format, Hints(encoding, separator, header_row, sheet))
    if as_json:
        print_json({"questions": [question.to_json() for question in reading.questions], "warnings": reading.warnings})
        return
    rows = []
    for question in reading.questions[:_SHOWN]:
        text, answer = shorten(question.text, 90), shorten(answer_shown(question), 50)
        rows.append([question.id, question.subset or "", text, len(question.options) or "", answer])
    print_table(["Id", "Subset", "Question", "Options", "Answer"], rows)
    more = f" These are the first {_SHOWN}; --json gives them all." if len(reading.questions) > _SHOWN else ""
    say(f"\n{counted(len(reading.questions), 'question')}.{more}")
    if talks := sum(question.is_conversation for question in reading.questions):
        say(f"{counted(talks, 'conversation')}, of which one turn is shown. A run rewords the user's last.")
    warn(reading.warnings)


def perturb(
    files: Files,
    types: Annotated[str, typer.Option(metavar="a,b", help="Perturbation types, separated by commas.")],
    variants: Annotated[int, typer.Option(help="Variants for each type and question.")] = 2,
    seed: int = 0,
    limit: Annotated[int | None, typer.Option(help="Take a seeded sample of this many questions.")] = None,
    protect: Protect = None,
    language: LanguageCode = "auto",
    skip_bad_rows: SkipBadRows = False,
    key_format: KeyFormat = None,
    column: Column = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
    separator: Separator = None,
    header_row: HeaderRow = None,
    generator: Annotated[str | None, typer.Option(metavar="MODEL", help="Rewrite with this model.")] = None,
    endpoint: Annotated[str | None, typer.Option(metavar="URL", help="Where the generator is served.")] = None,
    api_key_env: Annotated[str | None, typer.Option(metavar="NAME", help="The variable with its key.")] = None,
    as_json: Json = False,
) -> None:
    """Make and check variants, as a run would."""
    from ..models.backends import check_model
    from ..models.loader import Loader
    from ..pipeline.planning.conversations import as_asked
    from ..pipeline.planning.feasibility import check_names
    from ..pipeline.planning.languages import about_variants, with_languages
    from ..pipeline.planning.needed import needed_models, with_generator
    from ..pipeline.planning.paths import anchor_paths
    from ..pipeline.planning.sources import take_sample
    from ..pipeline.planning.workload import Workload, sizes_of
    from ..pipeline.stages.perturb import perturb_questions
    from ..readers.grid import Hints
    from ..report.exports import variant_row
    from ..spec import settings_spec

    if endpoint and not generator:
        raise InputError("--endpoint: the model there has no name. Give it with --generator.")
    names = [name.strip() for name in types.split(",") if name.strip()]
    model = {"name": generator, "endpoint": endpoint, "api_key_env": api_key_env} if generator else None
    settings = {"perturbations": names, "variants": variants, "seed": seed, "limit": limit, "language": language}
    spec = settings_spec("The options", **settings, protected=protect or [], generator=model)
    check_names(spec)
    spec = with_generator(anchor_paths(spec, Path.cwd()))
    reading = _read(files, column, skip_bad_rows, key_format, Hints(encoding, separator, header_row, sheet))
    chosen = with_languages(take_sample(as_asked(reading.questions, spec), limit, seed), spec)
    workload = Workload(spec, sizes_of(chosen))
    for needed in needed_models(workload, variants_only=True):
        check_model(needed)
    with redirect_stdout(sys.stderr):
        made = list(perturb_questions(chosen, spec, Loader()))
    place = {question.id: position for position, question in enumerate(chosen)}
    made.sort(key=lambda item: place[item[1].question.id])
    rows = [variant_row(result.question, variant) for _, result in made for variant in result.variants]
    warnings = [*reading.warnings, *about_variants(workload)]
    coverage = {}
    for name in names:
        notes = Counter(result.note for type_, result in made if type_ == name and result.note)
        coverage[name] = (len(chosen) - notes.total()) / len(chosen)
        if not coverage[name]:
            warnings.append(f"{name} has coverage 0. {notes.most_common(1)[0][0]}")
    sizes = Counter(str(question.language) for question in chosen)
    covered = Counter((result.question.language, type_) for type_, result in made if not result.note)
    by_language = {code: {name: covered[code, name] / size for name in names} for code, size in sizes.items()}
    if as_json:
        print_json({"variants": rows, "coverage": coverage, "coverage_by_language": by_language, "warnings": warnings})
    else:
        _print_variants(rows)
        parts = {f"Coverage in {code}": own for code, own in by_language.items() if len(by_language) > 1}
        for title, shares in ({"\nCoverage": coverage} | parts).items():
            say(f"{title}: " + ", ".join(f"{name} {share:.0%}" for name, share in shares.items()))
        warn(warnings)
    if failed := [result.note for _, result in made if result.failed]:
        note(f"Error: {failed[0]}")
        raise typer.Exit(INCOMPLETE)


def check(
    pairs: Annotated[Path, typer.Argument(metavar="PAIRS.csv", help="Columns: type, original and paraphrase.")],
    protect: Protect = None,
    language: LanguageCode = "auto",
    encoding: Encoding = None,
    separator: Separator = None,
    header_row: HeaderRow = None,
    as_json: Json = False,
) -> None:
    """Check paraphrases that were made elsewhere."""
    from ..models.loader import Loader
    from ..pipeline.planning.feasibility import check_names
    from ..pipeline.planning.languages import with_languages
    from ..pipeline.stages.run_models import RunModels
    from ..readers.grid import Hints
    from ..readers.table import open_table
    from ..readers.unused import about_unused_fields
    from ..readers.variants import PAIRS, records
    from ..records import ENGLISH_CODE, UPLOADED, Question, Variant
    from ..report.exports import variant_row
    from ..spec import settings_spec
    from ..variants.making import check_variants
    from ..variants.types import TYPES, as_typed

    table = open_table(pairs, Hints(encoding, separator, header_row))
    spec = settings_spec("The options", protected=protect or [], language=language)
    check_names(spec)
    given = []
    for number, (place, row) in enumerate(records(table, PAIRS), 1):
        if (type_ := as_typed(row["type"], list(TYPES))) is None:
            raise InputError(f'{place}: there is no type "{shorten(row["type"])}". {suggest(row["type"], TYPES)}')
        variant = Variant(str(number), type_, 1, row["paraphrase"], generator=UPLOADED)
        given.append((Question(str(number), row["original"]), variant))
    questions = with_languages([question for question, _ in given], spec)
    given = list(zip(questions, (variant for _, variant in given), strict=True))
    with redirect_stdout(sys.stderr):
        checked = check_variants(given, spec, RunModels(Loader(), spec))
    rows = [variant_row(question, variant) for (question, _), variant in zip(given, checked, strict=True)]
    warnings = [*table.warnings, *about_unused_fields(table, PAIRS)]
    if foreign := sum(question.language != ENGLISH_CODE for question in questions):
        warnings.append(
            f"Not in English: {foreign:,} of {len(questions):,}. Only their meaning and language are checked."
        )
    if as_json:
        print_json({"variants": rows, "warnings": warnings})
    else:
        _print_variants(rows)
        warn(warnings)


def _read(
    files: list[str], named: list[str] | None, skip_bad_rows: bool, key_format: str | None, hints: "Hints"
) -> "Reading":
    from ..pipeline.planning.paths import anchor_source
    from ..pipeline.planning.sources import read_sources
    from ..readers.roles import ROLES
    from ..spec import settings_spec

    given: dict[str, Any] = {"skip_bad_rows": skip_bad_rows, "key_format": key_format, **hints.given}
    for role, name in named_columns(named, "context=Passage"):
        if role not in ROLES:
            raise InputError(f'--column: "{shorten(role)}" is not a field of a question. {suggest(role, ROLES)}')
        given[role] = [*given.get(role, []), name] if ROLES[role].several else name
    columns = settings_spec("The options", columns=given).columns
    return read_sources([anchor_source(name, Path()) for name in files], columns)


def _print_variants(rows: list[dict[str, Any]]) -> None:
    cells = []
    for row in rows:
        reasons = " ".join(check["reason"] for check in row["checks"].values() if not check["passed"])
        cells.append([row["question"], row["type"], row["status"], row["text"], reasons])
    print_table(["Question", "Type", "Status", "Text", "Why"], cells)
