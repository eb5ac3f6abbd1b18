"""The analyst's own paraphrases, as variants that wait to be checked."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from difflib import SequenceMatcher, get_close_matches

from ...errors import InputError, shorten
from ...readers.table import Table
from ...readers.variants import OWN_VARIANTS, records
from ...records import SEARCH, UPLOADED, Question, Variant, attribute_of
from ...spec_groups import checked_group_name
from ...store import runs, work
from ...store.workspace import Workspace
from ...variants.types import as_typed, check_new_name, describe


def read_own_variants(table: Table, questions: list[Question], types: list[str]) -> list[Variant]:
    """A row may name one of `types`, or a new one. A row that repeats another is read once."""
    by_id, known = {question.id: question for question in questions}, list(types)
    variants: dict[tuple[object, ...], Variant] = {}
    numbers: Counter[tuple[str, str]] = Counter()
    # Of an exported run's variants, only the rewordings are taken.
    if {"variant", "status", "generator"} <= set(table.columns):
        table = replace(table, rows=[(number, row) for number, row in table.rows if _is_rewording(row)])
    for place, row in records(table, OWN_VARIANTS):
        if row["question"] not in by_id:
            raise InputError(
                f'{place}: no question has the id "{shorten(row["question"])}". '
                f'Use the ids that the Questions page shows, such as "{questions[0].id}".'
            )
        question, type_ = by_id[row["question"]], _type(place, row["type"], known, types)
        wording = _wording(question, row["text"])
        if (question.id, type_, wording) not in variants:
            numbers[question.id, type_] += 1
            number = numbers[question.id, type_]
            variants[question.id, type_, wording] = Variant(question.id, type_, number, *wording, UPLOADED, "flagged")
    return list(variants.values())


def uploaded_to(workspace: Workspace, run: str, questions: list[Question]) -> Iterator[Variant]:
    """The variants uploaded to an earlier run, for those of its questions that are among these."""
    theirs = work.load_questions(workspace, runs.get_run(workspace, run).id)
    earlier = {question.id: (question.text, question.context) for question in theirs}
    same = {question.id for question in questions if earlier.get(question.id) == (question.text, question.context)}
    for variant in work.load_variants(workspace, run):
        if variant.generator == UPLOADED and variant.question in same:
            yield replace(variant, status="flagged", checks={}, order=[], model="")


def _is_rewording(row: Mapping[str, object]) -> bool:
    name = str(row["type"])
    return row["status"] != "rejected" and name != SEARCH and describe(name, {}).rewords and not attribute_of(name)


def _type(place: str, label: str, known: list[str], defined: list[str]) -> str:
    try:
        name = as_typed(label, known)
        if name is None and attribute_of(label):
            return ":".join(checked_group_name(part.strip()) for part in label.split(":", 1))
    except (InputError, ValueError) as error:
        raise InputError(f"{place}: {error}") from None
    if name and not describe(name, {}).rewords:
        raise InputError(f"{place}: {name} leaves the words as they are, and cannot be uploaded. Choose another type.")
    if name is None:
        if near := get_close_matches(label.lower(), defined, n=1, cutoff=0.8):
            raise InputError(f'{place}: there is no type "{shorten(label)}". Did you mean "{near[0]}"?')
        try:
            check_new_name(label)
        except InputError as error:
            raise InputError(f"{place}: {error}") from None
        known.append(label)
    return name or label


def _wording(question: Question, text: str) -> tuple[str, str | None]:
    """For a question with a context, a paraphrase may be of either, or of both with a line break between them."""
    if not question.context:
        return text, None
    lines, length = text.split("\n"), question.text.count("\n") + 1
    if len(lines) == length + question.context.count("\n") + 1:
        return "\n".join(lines[-length:]), "\n".join(lines[:-length])
    readings = [(question.text, text), (text, question.context)]

    def likeness(reading: tuple[str, str]) -> float:
        pairs = zip(reading, (question.text, question.context or ""), strict=True)
        return sum(SequenceMatcher(None, new.lower().split(), old.lower().split()).ratio() for new, old in pairs)

    return max(readings, key=likeness)
