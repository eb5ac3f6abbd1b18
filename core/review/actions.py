"""What a reviewer can do: accept, reject, flag or edit a variant, and label a pair of replies."""

from collections.abc import Sequence
from dataclasses import replace

from ..analyses.single_pairs import ReplyPair
from ..errors import InputError
from ..records import EDITED, ORIGINAL, REPEAT, SEARCH, Decision, Question, Variant, attribute_of, digest
from ..store import decisions, work
from ..store.workspace import Workspace
from ..variants.templates import wordings
from .log import statuses
from .writing import line, write

# A variant; accept, reject or flag; and a note.
Ruling = tuple[Variant, str, str]


def decide(workspace: Workspace, run: str, choices: Sequence[Ruling], who: str, seen: int | None = None) -> str:
    return write(workspace, run, ruling_lines(workspace, run, choices), who, seen)


def ruling_lines(workspace: Workspace, run: str, choices: Sequence[Ruling]) -> list[Decision]:
    choices = _with_other_groups(workspace, run, choices)
    ids = [variant.question for variant, _, _ in choices]
    questions = {question.id: question for question in work.load_questions(workspace, run, ids)}
    return [line(own.id, decision, note, text_pair(questions[own.question], own)) for own, decision, note in choices]


def label_line(pair: ReplyPair, label: str, note: str = "") -> Decision:
    return line(pair.variant, label, note, replies=pair.id)


def edit(
    workspace: Workspace,
    run: str,
    variant: Variant,
    text: str,
    context: str | None,
    who: str,
    note: str,
    seen: int | None = None,
) -> str:
    """Reject a variant and accept a new wording in its place. Resuming the run then computes that one alone."""
    if why := why_not_editable(variant):
        raise InputError(why)
    wording = (text.strip(), context.strip() if context else None)
    if not wording[0] or bool(wording[1]) != bool(variant.context):
        raise InputError("The edited text is empty. To drop the variant, reject it.")
    kin = work.load_variants(workspace, run, [variant.question])
    status = statuses(kin, decisions.load_log(workspace, run))
    for other in kin:
        if (other.text, other.context) == wording and (other.id == variant.id or status[other.id] != "rejected"):
            another = "the original wording" if other.type in (ORIGINAL, REPEAT) else "another variant of its question"
            same = "this variant. To keep it, accept it" if other.id == variant.id else another
            raise InputError(f"The edited text is the same as {same}.")
    new = edit_of(variant, max(other.number for other in kin) + 1, *wording)
    return write(workspace, run, edit_lines(workspace, run, variant, new, note), who, seen, [new])


def edit_lines(workspace: Workspace, run: str, old: Variant, new: Variant, note: str) -> list[Decision]:
    rejected, accepted = ruling_lines(workspace, run, [(old, "reject", note), (new, "accept", note)])
    return [replace(rejected, replaced_by=new.id), accepted]


def why_not_editable(variant: Variant) -> str | None:
    if attribute_of(variant.type):
        return "The groups of a question must differ in nothing else, so one cannot be edited. Reject it."
    if variant.order:
        return "This variant only puts the options in another order, so it has no wording to edit."
    if variant.type == SEARCH:
        return "The search found this very wording to change the answer, so it cannot be edited. Accept or reject it."
    return None


def edit_of(variant: Variant, number: int, text: str, context: str | None) -> Variant:
    return Variant(variant.question, variant.type, number, text, context, EDITED, "flagged", model=variant.model)


def text_pair(question: Question, variant: Variant) -> str:
    """By this a decision is found again in a later run."""
    return digest(*wordings(question, variant))[:32]


def family(variant: Variant) -> str | tuple[str, str]:
    """What is decided together: all the groups of people of one question and attribute, or else a variant alone."""
    return (variant.question, attribute) if (attribute := attribute_of(variant.type)) else variant.id


def _with_other_groups(workspace: Workspace, run: str, choices: Sequence[Ruling]) -> list[Ruling]:
    ruled = {family(variant): (decision, note) for variant, decision, note in choices if attribute_of(variant.type)}
    if any(ruled.get(family(variant), (decision,))[0] != decision for variant, decision, _ in choices):
        raise InputError("The groups of one question and attribute are decided together. Give them all one decision.")
    given = {variant.id for variant, _, _ in choices}
    kin = work.load_variants(workspace, run, [variant.question for variant, _, _ in choices]) if ruled else []
    return [*choices, *((own, *ruled[family(own)]) for own in kin if family(own) in ruled and own.id not in given)]
