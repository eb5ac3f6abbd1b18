"""Files about variants: an analyst's own paraphrases, pairs to check, and review decisions."""

from collections.abc import Iterator

from ..errors import InputError, shorten
from .columns import plain
from .fields import Fields, find_fields
from .table import Table

OWN_VARIANTS = {
    "question": ("question", "question id", "id", "qid"),
    "type": ("type", "perturbation", "kind"),
    "text": ("text", "paraphrase", "variant", "rewrite"),
}
PAIRS = {"type": OWN_VARIANTS["type"], "original": ("original",), "paraphrase": ("paraphrase", "text", "variant")}
DECISIONS = {
    "variant": ("variant", "variant id", "id"),
    "decision": ("decision",),
    "note": ("note", "notes", "comment"),
}
_OPTIONAL = ("note",)
_DECISION_WORDS = {"accept": "accept", "accepted": "accept", "reject": "reject", "rejected": "reject", "flag": "flag"}


def records(table: Table, fields: Fields, skip_without: str = "") -> Iterator[tuple[str, dict[str, str]]]:
    """Each row's place, and its fields as text. A row that leaves `skip_without` empty is passed over."""
    columns = find_fields(table, fields, _OPTIONAL)
    for number, row in table.rows:
        record = dict.fromkeys(fields, "") | {field: "".join(row[column]) for field, column in columns.items()}
        if skip_without and not record[skip_without]:
            continue
        if empty := [field for field in fields if not record[field] and field not in _OPTIONAL]:
            raise InputError(f'{table.place(number)}: "{columns[empty[0]]}" is empty. Fill it in, or remove the row.')
        yield table.place(number), record


def read_decisions(table: Table) -> Iterator[tuple[str, dict[str, str]]]:
    """A blank decision is none, so an exported list can be filled in only where it matters."""
    given = list(records(table, DECISIONS, skip_without="decision"))
    for place, record in _standing(given) if "carried_from" in table.columns else given:
        word = record["decision"]
        decision = _DECISION_WORDS.get(plain(word))
        if decision is None:
            raise InputError(f'{place}: the decision "{shorten(word)}" is not known. Use accept or reject.')
        yield place, record | {"decision": decision}


def _standing(log: list[tuple[str, dict[str, str]]]) -> list[tuple[str, dict[str, str]]]:
    """An exported review log is read as the decisions that hold at its end."""
    stacks: dict[str, list[tuple[str, dict[str, str]]]] = {}
    for place, record in log:
        own = stacks.setdefault(record["variant"], [])
        own[:] = own[:-1] if record["decision"] == "undo" else [*own, (place, record)]
    return [own[-1] for own in stacks.values() if own]
