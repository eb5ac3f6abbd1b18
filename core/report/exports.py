"""A whole run as files."""

import io
import json
import time
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import asdict, fields
from itertools import islice
from pathlib import Path, PurePath
from typing import Any

import pandas as pd

from ..analyses.baseline import MOVED_COLUMNS, moved_answers
from ..analyses.scorer_check import scorer_blocks
from ..errors import InputError
from ..readers.hints import hints_beside_questions
from ..records import ORIGINAL, OUTCOME, UPLOADED, Estimate, Question, Variant
from ..results.findings import worst_findings
from ..results.reasons import pair_key
from ..results.results import Results
from ..results.verdict import gate_rows, verdict_in_words, verdict_reasons
from ..review.record import LOG_COLUMNS, log_rows
from ..spec import Columns
from ..store import judgements, work
from ..store.workspace import Workspace
from ..variants.templates import wordings
from .cover import NO_APPROVAL, Cover, cover_of
from .review_record import review_in_brief
from .spreadsheet import csv_pieces, for_excel, json_lines, to_csv, to_xlsx

Row = dict[str, Any]
Content = str | bytes | Iterator[str]  # A file that may not fit in memory comes in pieces.
ESTIMATE_COLUMNS = [field.name for field in fields(Estimate)]
_VARIANT_COLUMNS = ["variant", "question", "type", "original", "text", "status", "generator", "options", "answer"]
_PROMPT_COLUMNS = ["variant", "question", "type", "model", "template", "sample", "prompt"]
_RESPONSE_COLUMNS = [*_PROMPT_COLUMNS, "reply", "choice", "correct", "state", "error", "turn", "calls", "trace"]
_RESPONSE_COLUMNS += ["outcome", "settled", "history"]
_FLIP_COLUMNS = ["question", "variant", "type", "model", "template", "first", "second", "changed", "reason"]
_MOST_IN_SHEET = 50_000
_PAIRS_AT_ONCE = 20_000


def variant_row(question: Question, variant: Variant) -> Row:
    original, text = wordings(question, variant)
    return {
        "variant": variant.id,
        "question": question.id,
        "type": variant.type,
        "original": original,
        "text": text,
        "options": variant.options(question),
        "answer": variant.answer(question),
        "status": variant.status,
        "generator": variant.generator,
        "checks": variant.checks,
    }


def workbook(workspace: Workspace, results: Results, cover: Cover | None = None) -> bytes:
    """The cover is by default the one that is kept with the run."""
    cover = cover or cover_of(results.run)
    tables = {
        name: [{column: row[column] for column in columns} for row in islice(rows, _MOST_IN_SHEET + 1)]
        for name, (rows, columns) in _tables(workspace, results).items()
    }
    no_verdict = "none yet" if results.spec.thresholds.given else "none"
    summary = [
        ("Run", f"{results.spec.name} ({results.run.id})"),
        *([("Not finished", "The figures may still change.")] if results.run.status != "done" else []),
        ("Purpose", cover.purpose),
        ("Owner", cover.owner),
        ("Approver", cover.approver),
        ("Approval", NO_APPROVAL),
        ("Verdict", f"{results.verdict}. {verdict_in_words(results)}" if results.verdict else no_verdict),
        *(("Reason", reason) for reason in verdict_reasons(results)),
        *(("Finding", finding.sentence) for finding in worst_findings(results)),
        *([("How changes are decided", results.flip_rule)] if results.flip_rule else []),
        *((block.title, line) for block in scorer_blocks(results) for line in block.lines),
        *([("Review", review)] if (review := review_in_brief(results)) else []),
        *(("Warning", warning) for warning in results.warnings),
    ]
    for name, rows in tables.items():
        if len(rows) > _MOST_IN_SHEET:
            note = f"The sheet {name} has only its first {_MOST_IN_SHEET:,} rows. {name}.csv has them all."
            summary.append(("Note", note))
    sheets = {"summary": [{"item": item, "text": text} for item, text in summary], "thresholds": gate_rows(results)}
    sheets |= {name: rows[:_MOST_IN_SHEET] for name, rows in tables.items()}
    sheets["spec"] = [{"line": line} for line in results.spec.to_toml().splitlines()]
    return to_xlsx({name: rows for name, rows in sheets.items() if rows})


def run_files(workspace: Workspace, results: Results) -> Iterator[tuple[str, Content]]:
    """The spec names the exported inputs, so that the folder can be run again."""
    spec = results.spec
    inputs: dict[str, Any] = {"limit": None, "columns": Columns(), "questions": [], "own_variants": None}
    for name, (rows, columns) in _tables(workspace, results).items():
        yield f"{name}.csv", csv_pieces(rows, columns) if name == "flips" else to_csv(rows, columns)
    yield "results.xlsx", workbook(workspace, results)
    if results.questions:
        inputs["questions"] = ["questions.jsonl"]
        yield "questions.jsonl", json_lines(question.to_json() for question in results.questions.values())
    if own := [row for row in _variants(results) if row["generator"] == UPLOADED]:
        inputs["own_variants"] = "own_variants.jsonl"
        yield "own_variants.jsonl", json_lines({key: row[key] for key in ("question", "type", "text")} for row in own)
    if spec.ranking.answers:
        inputs["ranking"] = spec.ranking.model_copy(update={"answers": ["answers.jsonl"]})
        keys = ("question", "model", "turn", "reply")
        yield "answers.jsonl", json_lines({key: row[key] for key in keys} for row in _responses(workspace, results))
    if given := judgements.load_verdict_file(workspace, results.run.id):
        name = f"given_verdicts{PurePath(given[0]).suffix.lower()}"
        inputs["ranking"] = spec.ranking.model_copy(update={"verdicts": name})
        inputs["columns"] = Columns(**hints_beside_questions(spec).given)
        yield name, given[1]
    yield "spec.toml", spec.model_copy(update=inputs).to_toml()


def write_files(files: Iterable[tuple[str, Content]], folder: Path, excel: bool = False) -> list[Path]:
    """Each file is written whole or not at all, so a full disk leaves an earlier copy as it was."""
    paths = []
    for name, data in files:
        draft = folder / f".{name}.part"
        try:
            folder.mkdir(parents=True, exist_ok=True)
            try:
                with draft.open("wb") as file:
                    file.writelines(_encoded(name, data, excel))
                paths.append(draft.replace(folder / name))
            finally:
                draft.unlink(missing_ok=True)
        except OSError as error:
            problem = f"{folder / name}: the file cannot be written ({error.strerror})."
            raise InputError(f"{problem} Choose another place.") from None
    return paths


def zipped(files: Iterable[tuple[str, Content]]) -> bytes:
    """For a download, whose CSV files are opened in a spreadsheet program."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files:
            entry = zipfile.ZipInfo(name, time.localtime()[:6])
            entry.compress_type = archive.compression
            with archive.open(entry, "w", force_zip64=not isinstance(data, str | bytes)) as member:
                member.writelines(_encoded(name, data, excel=True))
    return file.getvalue()


def _encoded(name: str, data: Content, excel: bool) -> Iterator[bytes]:
    pieces: Iterable[str | bytes] = [data] if isinstance(data, str | bytes) else data
    for place, piece in enumerate(pieces):
        marked = for_excel(name, piece) if excel and place == 0 else piece
        yield marked.encode() if isinstance(marked, str) else marked


def _tables(workspace: Workspace, results: Results) -> dict[str, tuple[Iterable[Row], list[str]]]:
    variants = (
        row | {"options": json.dumps(row["options"], ensure_ascii=False) if row["options"] else None}
        for row in _variants(results)
    )
    tables: dict[str, tuple[Iterable[Row], list[str]]] = {
        "estimates": (map(asdict, results.estimates), ESTIMATE_COLUMNS),
        "variants": (variants, _VARIANT_COLUMNS),
        "responses": (_responses(workspace, results), _RESPONSE_COLUMNS),
        "review_log": (log_rows(results.review_record, results.review_record.log), LOG_COLUMNS),
    }
    if results.flip_scorer:
        tables["flips"] = _flips(results), _FLIP_COLUMNS
    if results.spec.baseline:
        tables["moved"] = moved_answers(results), MOVED_COLUMNS
    optional = {
        "by_dataset": list(map(asdict, results.by_dataset)),
        "by_language": list(map(asdict, results.by_language)),
        "search": results.search.rows() if results.search else [],
    }
    for analysis in results.analyses:
        optional |= analysis.exports()
    return tables | {name: (rows, list(rows[0])) for name, rows in optional.items() if rows}


def _variants(results: Results) -> Iterator[Row]:
    for variant in results.variants.values():
        if variant.type != ORIGINAL:
            row = variant_row(results.questions[variant.question], variant)
            yield row | {"status": results.review.status[variant.id]}


def _responses(workspace: Workspace, results: Results) -> Iterator[Row]:
    key = ["variant", "model", "template", "sample", "turn"]
    ids, marked = list(results.questions), results.all_responses
    for start in range(0, len(ids), 500):
        own = ids[start : start + 500]
        rows = work.load_responses(workspace, results.run.id, own, texts=True, turns=True)
        rows = rows.merge(
            marked.loc[marked["question"].isin(own), [*key, "correct", "reply_outcome"]], on=key, how="left"
        )
        asked = list(zip(rows["question"], rows["model"], strict=True))
        earlier = {pair: results.exchange(results.questions[pair[0]], pair[1]) for pair in set(asked)}
        histories = {pair: json.dumps(own, ensure_ascii=False) for pair, own in earlier.items() if own}
        rows = rows.assign(
            turn=rows["turn"] + 1, outcome=rows["reply_outcome"], history=list(map(histories.get, asked))
        )
        rows = rows.astype({"choice": "Int64", "correct": "Int64"})
        rows = rows[_RESPONSE_COLUMNS].astype(object)
        yield from rows.where(rows.notna(), None).to_dict("records")


def _flips(results: Results) -> Iterator[Row]:
    """The pairs that the flip rate rests on."""
    for batch in results.each_pair(_PAIRS_AT_ONCE):
        pairs = batch[batch["flipped"].notna() & batch["type"].isin(results.design.types)]
        reasons = results.flip_reasons(pairs)
        for pair in pairs.to_dict("records"):
            first, second = pair["answer_a"], pair["answer_b"]
            reason = reasons.get(pair_key(pair["question"], first, second))
            if results.flip_scorer == OUTCOME and not pd.isna(pair["reply_outcome_a"]):
                reason = f"{pair['reply_outcome_a']} → {pair['reply_outcome_b']}"
            yield pair | {
                "first": first,
                "second": second,
                "changed": str(bool(pair["flipped"])).lower(),
                "reason": reason,
            }
