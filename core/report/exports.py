"""A whole run as a folder of files."""

import json
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..records import ORIGINAL, UPLOADED, Estimate, Question, Variant
from ..spec import Columns
from ..store import work
from ..store.workspace import Workspace
from ..variants.templates import wordings
from .results import Results
from .review import LOG_COLUMNS
from .spreadsheet import to_csv

ESTIMATE_COLUMNS = [field.name for field in fields(Estimate)]
_VARIANT_COLUMNS = ["variant", "question", "type", "original", "text", "status", "generator", "options", "answer"]
_RESPONSE_COLUMNS = "variant question type model template sample prompt reply choice correct state error turn".split()  # noqa: SIM905


def variant_row(question: Question, variant: Variant) -> dict[str, Any]:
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


def run_files(workspace: Workspace, results: Results) -> dict[str, str]:
    """Each exported file's text. The spec names the exported inputs, so that the folder can be run again."""
    review = results.review
    variants = [
        variant_row(results.questions[each.question], each) | {"status": review.status[each.id]}
        for each in results.variants.values()
        if each.type != ORIGINAL
    ]
    own = [{key: row[key] for key in ("question", "type", "text")} for row in variants if row["generator"] == UPLOADED]
    key = ["variant", "model", "template", "sample", "turn"]
    responses = work.load_responses(workspace, results.run.id, texts=True, turns=True)
    responses = responses.merge(review.scored.responses[[*key, "correct"]], on=key, how="left")
    responses = (
        responses.assign(turn=responses["turn"] + 1)
        .astype({"choice": "Int64", "correct": "Int64"})[_RESPONSE_COLUMNS]
        .astype(object)
    )
    inputs = {"questions": ["questions.jsonl"], "own_variants": "own_variants.jsonl" if own else None}
    spec = results.run.spec.model_copy(update={**inputs, "limit": None, "columns": Columns()})
    return {
        "variants.csv": to_csv(
            (
                row | {"options": json.dumps(row["options"], ensure_ascii=False) if row["options"] else None}
                for row in variants
            ),
            _VARIANT_COLUMNS,
        ),
        "responses.csv": to_csv(responses.where(responses.notna(), None).to_dict("records"), _RESPONSE_COLUMNS),
        "estimates.csv": to_csv(map(asdict, results.estimates), ESTIMATE_COLUMNS),
        **({"by_dataset.csv": to_csv(map(asdict, results.by_dataset), ESTIMATE_COLUMNS)} if results.by_dataset else {}),
        "review_log.csv": to_csv(review.log_rows(), LOG_COLUMNS),
        "questions.jsonl": "".join(json.dumps(each.to_json()) + "\n" for each in results.questions.values()),
        **(
            {"own_variants.jsonl": "".join(json.dumps(row) + "\n" for row in own)}
            if results.run.spec.own_variants
            else {}
        ),
        "spec.toml": spec.to_toml(),
    }


def export_run(workspace: Workspace, results: Results, folder: Path) -> list[Path]:
    files = run_files(workspace, results)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, text in files.items():
            (folder / name).write_text(text, encoding="utf-8", newline="")
    except OSError as error:
        raise InputError(f"{folder}: the export cannot be written ({error.strerror}). Choose another folder.") from None
    return [folder / name for name in files]
