"""Files about variants: an analyst's own paraphrases, pairs to check, review decisions and labels."""

from collections.abc import Iterator
from itertools import chain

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
LABELS = {"pair": ("pair", "pair id", "id"), "label": ("label",), "note": DECISIONS["note"]}
_LOG = DECISIONS | {"action": ("action",), "replaced_by": ("replaced_by",)}
_OPTIONAL = ("note", "action", "replaced_by")
_OF_NO_VARIANT = ("same", "changed", "opinion")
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
    is_log = "carried_from" in table.columns
    given = list(records(table, _LOG if is_log else DECISIONS, skip_without="decision"))
    for place, record in _standing(given) if is_log else given:
        word = record["decision"]
        decision = _DECISION_WORDS.get(plain(word))
        if decision is None:
            raise InputError(f'{place}: the decision "{shorten(word)}" is not known. Use accept or reject.')
        yield place, record | {"decision": decision}


def read_labels(table: Table) -> Iterator[tuple[str, dict[str, str]]]:
    """A blank label is none, so a file can be brought back half done."""
    for place, record in records(table, LABELS, skip_without="label"):
        if (label := plain(record["label"])) not in ("same", "changed"):
            raise InputError(f'{place}: the label "{shorten(record["label"])}" is not known. Use same or changed.')
        yield place, record | {"label": label}


def labelled_pairs(table: Table) -> set[str]:
    """Whatever their labels say."""
    return {record["pair"].lower() for _, record in records(table, LABELS, skip_without="label")}


def _standing(log: list[tuple[str, dict[str, str]]]) -> list[tuple[str, dict[str, str]]]:
    """An exported review log is read as the decisions on variants that hold at its end, oldest first."""
    stacks: dict[tuple[str, str], list[int]] = {}
    for at, (_, record) in enumerate(log):
        own = stacks.setdefault((record["variant"], record["action"]), [])
        own[:] = own[:-1] if record["decision"] == "undo" else [*own, at]
    held: dict[str, tuple[str, dict[str, str]]] = {}
    for place, record in (log[at] for at in sorted(chain(*stacks.values()))):
        made = [record | {"variant": record["replaced_by"], "decision": "accept"}] if record["replaced_by"] else []
        for each in [] if record["decision"] in _OF_NO_VARIANT else [record, *made]:
            held.pop(each["variant"], None)
            held[each["variant"]] = place, each
    return list(held.values())
