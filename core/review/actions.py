"""Making review decisions: accept, reject, flag, edit and undo, and carrying them over to later runs."""

import getpass
import secrets
import time
from collections.abc import Iterable, Sequence
from dataclasses import replace

from ..errors import InputError, shorten
from ..readers.table import Table
from ..readers.variants import read_decisions
from ..records import EDITED, ORIGINAL, REPEAT, Decision, Question, Variant, attribute_of, digest
from ..store import decisions, work
from ..store.workspace import Workspace
from ..variants.templates import wordings
from .log import latest, standing, statuses

# A variant; accept, reject or flag; and a note.
Ruling = tuple[Variant, str, str]


def default_reviewer() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return "unknown"


def decide(workspace: Workspace, run: str, choices: Sequence[Ruling], who: str) -> str:
    """Record decisions as one action, which one undo takes back. Returns the action."""
    entries = _entries(workspace, run, _with_other_groups(workspace, run, choices), who)
    with workspace.transaction() as db:
        decisions.append(db, entries)
    return entries[0].action if entries else ""


def _with_other_groups(workspace: Workspace, run: str, choices: Sequence[Ruling]) -> list[Ruling]:
    """A decision on one group of people holds for all the groups of that question and attribute."""
    ruled = {_family(variant): (decision, note) for variant, decision, note in choices if attribute_of(variant.type)}
    if any(ruled.get(_family(variant), (decision,))[0] != decision for variant, decision, _ in choices):
        raise InputError("The groups of one question and attribute are decided together. Give them all one decision.")
    given = {variant.id for variant, _, _ in choices}
    kin = work.load_variants(workspace, run, [question for question, _ in ruled]) if ruled else []
    return [*choices, *((own, *ruled[_family(own)]) for own in kin if _family(own) in ruled and own.id not in given)]


def _family(variant: Variant) -> tuple[str, str | None]:
    return variant.question, attribute_of(variant.type)


def decide_from_file(workspace: Workspace, run: str, table: Table, who: str) -> int:
    """Apply every decision in a file, or none. Returns how many there were."""
    variants = {variant.id: variant for variant in work.load_variants(workspace, run) if variant.type != ORIGINAL}
    choices: dict[str, Ruling] = {}
    for place, row in read_decisions(table):
        variant = variants.get(row["variant"].lower())
        if variant is None:
            raise InputError(
                f'{place}: run {run} has no variant "{shorten(row["variant"])}". No decision was applied. '
                'Use the ids in the variants.csv that "promptsway export" writes.'
            )
        if choices.setdefault(variant.id, (variant, row["decision"], row["note"]))[1] != row["decision"]:
            raise InputError(
                f"{place}: the variant {variant.id} is both accepted and rejected. Remove one of the rows."
            )
    decide(workspace, run, list(choices.values()), who)
    return len(choices)


def edit(workspace: Workspace, run: str, variant: Variant, text: str, context: str | None, who: str, note: str) -> str:
    """Reject a variant and accept a new wording in its place. Resuming the run then computes that one alone."""
    if attribute_of(variant.type):
        raise InputError("The groups of a question must differ in nothing else, so one cannot be edited. Reject it.")
    wording = (text.strip(), context.strip() if context else None)
    if not wording[0] or bool(wording[1]) != bool(variant.context):
        raise InputError("The edited text is empty. To drop the variant, reject it.")
    kin = work.load_variants(workspace, run, [variant.question])
    status = statuses(kin, decisions.load_log(workspace, run))
    for other in kin:
        if (other.text, other.context) == wording and (other.id == variant.id or status[other.id] != "rejected"):
            same = "this variant. To keep it, accept it" if other.id == variant.id else f"the {other.type} wording"
            raise InputError(f"The edited text is the same as {same}.")
    new = _edit_of(variant, max(other.number for other in kin) + 1, *wording)
    rejected, accepted = _entries(workspace, run, [(variant, "reject", note), (new, "accept", note)], who)
    work.add_variants(workspace, run, [new], [replace(rejected, replaced_by=new.id), accepted])
    return accepted.action


def undo(workspace: Workspace, run: str, who: str, actions: Iterable[str] = ()) -> list[Decision]:
    """Take back the latest of these actions that still stands, or else this person's latest. Returns what it held."""
    log = [entry for entry in standing(decisions.load_log(workspace, run)) if not entry.carried_from]
    given = set(actions)
    own = [entry for entry in log if entry.action in given] or [entry for entry in log if entry.who == who]
    return _take_back(workspace, [entry for entry in log if own and entry.action == own[-1].action], who)


def undo_all(workspace: Workspace, run: str, who: str) -> None:
    _take_back(workspace, standing(decisions.load_log(workspace, run)), who)


def _take_back(workspace: Workspace, undone: list[Decision], who: str) -> list[Decision]:
    with workspace.transaction() as db:
        now = time.time()
        decisions.append(db, [replace(entry, decision="undo", who=who, at=now, note="") for entry in undone])
    return undone


def carried_over(
    workspace: Workspace, run: str, questions: Sequence[Question], variants: Sequence[Variant]
) -> tuple[list[Variant], list[Decision]]:
    """The decisions that earlier runs hold on the same pairs of texts, and the edits that came with them."""
    by_id = {question.id: question for question in questions}
    reworded = [variant for variant in variants if variant.type not in (ORIGINAL, REPEAT)]
    pairs = {variant.id: _pair(by_id[variant.question], variant) for variant in reworded}
    log = standing(decisions.log_of_pairs(workspace, list(pairs.values())))
    earlier = {entry.pair: entry for entry in log if entry.run != run}
    edits, entries = [], []
    for variant in variants:
        if source := earlier.get(pairs.get(variant.id, "")):
            entry = replace(source, run=run, variant=variant.id, replaced_by=None, carried_from=source.run)
            if made := _last_edit(workspace, source):
                # The number only keeps its id apart from those of the generated variants.
                new = _edit_of(variant, -variant.number, made.text, made.context)
                edits.append(new)
                entries.append(replace(entry, variant=new.id, pair=_pair(by_id[new.question], new), decision="accept"))
                entry = replace(entry, replaced_by=new.id)
            entries.append(entry)
    return edits, entries


def _edit_of(variant: Variant, number: int, text: str, context: str | None) -> Variant:
    return Variant(variant.question, variant.type, number, text, context, EDITED, "flagged", model=variant.model)


def _last_edit(workspace: Workspace, decision: Decision) -> Variant | None:
    """The wording that now stands in for an edited variant, if its run still exists."""
    holding = latest(decisions.load_log(workspace, decision.run)) if decision.replaced_by else {}
    while decision.replaced_by in holding:
        decision = holding[decision.replaced_by]
    if holding and decision.decision == "accept":
        return work.load_variant(workspace, decision.run, decision.variant)
    return None


def _entries(workspace: Workspace, run: str, choices: Sequence[Ruling], who: str) -> list[Decision]:
    ids = [variant.question for variant, _, _ in choices]
    questions = {question.id: question for question in work.load_questions(workspace, run, ids)}
    action, now = secrets.token_hex(8), time.time()
    return [
        Decision(run, variant.id, _pair(questions[variant.question], variant), decision, action, who, now, note.strip())
        for variant, decision, note in choices
    ]


def _pair(question: Question, variant: Variant) -> str:
    return digest(*wordings(question, variant))[:32]
