"""The review log as people read it: each line with its question, type and texts."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import Any

from ..errors import shorten
from ..prose import counted
from ..records import Decision, Variant
from ..variants.templates import wordings
from .actions import family
from .log import wording_in_force
from .state import Review

LOG_COLUMNS = ["variant", "decision", "who", "when", "note", "replaced_by", "carried_from", "act", "action"]
LOG_COLUMNS += ["question", "type", "original", "text", "new_text", "pair", "model", "first", "second"]
_ACTS = {"same": "label same", "changed": "label changed"}


def act_lines(log: Sequence[Decision]) -> list[Decision]:
    """The log with one line for an edit. It keeps two, which reject the old wording and accept the new."""
    made = _made_by_edits(log)
    return [entry for entry in log if (entry.action, entry.variant) not in made]


def standing_in_words(review: Review, variant: Variant) -> str:
    """Who decided on a variant, so that nobody overturns them unknowingly."""
    if not (entry := review.decided.get(variant.id)):
        return ""
    source = f", in run {entry.carried_from}" if entry.carried_from else ""
    said = f"{review.status[variant.id].capitalize()} by {entry.who}{source}. {entry.note}".strip()
    in_force = wording_in_force(variant.id, review.decided)
    if in_force == variant.id or review.status[in_force] == "rejected":
        return said
    return f"{said} In its place stands “{review.offered.variants[in_force].text}”, which accepting this one withdraws."


def size_of(review: Review, lines: Sequence[Decision]) -> int:
    """How many cards an action decided."""
    new = {entry.replaced_by for entry in lines}
    own = [entry for entry in lines if entry.variant not in new and entry.variant in review.offered.variants]
    return len({entry.replies or family(review.offered.variants[entry.variant]) for entry in own})


def in_words(review: Review, lines: Sequence[Decision]) -> str:
    """An action, for the button that undoes or redoes it."""
    first = next((entry for entry in lines if entry.replaced_by), lines[0])
    variant = review.offered.variants.get(first.variant)
    if (size := size_of(review, lines)) != 1 or not variant:
        acts = " or ".join(dict.fromkeys(_act(entry) for entry in lines))
        return f"{acts}, on {counted(size, 'pair' if first.replies else 'variant')} at once"
    if first.replies:
        return f"{_act(first)}, on the replies to “{shorten(review.offered.questions[variant.question].text, 70)}”"
    return f"{_act(first)}, on “{shorten(variant.text, 70)}”"


def _act(entry: Decision) -> str:
    act = "edit" if entry.replaced_by else _ACTS.get(entry.decision, entry.decision)
    return f"second opinion: {act}" if entry.blind else act


def _made_by_edits(log: Sequence[Decision]) -> set[tuple[str, str]]:
    return {(entry.action, entry.replaced_by) for entry in log if entry.replaced_by}


def log_rows(review: Review, lines: Sequence[Decision]) -> Iterator[dict[str, Any]]:
    acts = {(entry.action, entry.subject): _act(entry) for entry in review.log if entry.decision != "undo"}
    acts |= dict.fromkeys(_made_by_edits(review.log), "edit")
    pairs, variants = review.reply_pairs(lines), review.offered.variants
    for entry in lines:
        again = "undo " if entry.decision == "undo" else "redo " if entry.redoes else ""
        row = {name: getattr(entry, name, None) for name in LOG_COLUMNS}
        row |= {
            # A program that follows the decisions must not take an opinion for one.
            "decision": "opinion" if entry.blind and entry.decision != "undo" else entry.decision,
            "when": datetime.fromtimestamp(entry.at, UTC).isoformat("T", "seconds"),
            "act": again + acts.get((entry.action, entry.subject), ""),
            "pair": entry.replies,
        }
        if variant := variants.get(entry.variant):
            question = review.offered.questions[variant.question]
            original, text = wordings(question, variant)
            row |= {"question": question.id, "type": variant.type, "original": original, "text": text}
            if new := variants.get(entry.replaced_by or ""):
                row["new_text"] = wordings(question, new)[1]
        if pair := pairs.get(entry.replies or ""):
            row |= {"model": pair.model, "first": pair.first, "second": pair.second}
        yield row
