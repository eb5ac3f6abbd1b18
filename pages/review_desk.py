"""The two ways to decide: one card at a time by keyboard, and a table for many at once."""

from dataclasses import dataclass
from functools import partial

import streamlit as st

from core.errors import InputError
from core.prose import counted
from core.records import EDITED, SEARCH, UPLOADED, Variant, attribute_of, digest
from core.report.replies import side_by_side
from core.results.results import Results
from core.review import actions
from core.review.state import failed_checks
from core.store.workspace import Workspace
from core.variants.templates import question_block, wordings
from pages.access.visitor import may_change
from pages.widgets.downloads import download_table
from pages.widgets.text import escaped
from pages.widgets.variant_card import STATUS_BADGES, show_checks, show_diff


@dataclass(frozen=True)
class Desk:
    """Every action names its variants, and never a position, which another tab's decision could shift."""

    results: Results
    who: str

    @property
    def run(self) -> str:
        return self.results.run.id

    @property
    def passed(self) -> list[str]:
        """The variants that this tab has skipped or decided, which go to the back of any list."""
        return st.session_state.setdefault(f"passed-{self.run}", [])  # type: ignore[no-any-return]

    def decide(self, variants: list[Variant], decision: str, note_key: str) -> None:
        note = st.session_state.get(note_key, "")
        decisions = [(variant, decision, note) for variant in variants]
        self._done(actions.decide(Workspace(), self.run, decisions, self.who), variants)

    def edit(self, variant: Variant, text: str, context: str | None, note: str) -> None:
        self._done(actions.edit(Workspace(), self.run, variant, text, context, self.who, note), [variant])

    def skip(self, variant: Variant) -> None:
        self.passed[:] = [*(id_ for id_ in self.passed if id_ != variant.id), variant.id]
        st.session_state.pop("first-in-review", None)

    def undo(self) -> None:
        undone = actions.undo(Workspace(), self.run, self.who, st.session_state.get("actions", []))
        st.session_state["first-in-review"] = undone[0].variant if undone else None
        st.toast(f"Undone: {counted(len(undone), 'decision')}." if undone else "You have nothing to undo.")

    def _done(self, action: str, variants: list[Variant]) -> None:
        st.session_state.setdefault("actions", []).append(action)
        for variant in variants:
            self.skip(variant)


def one_card(desk: Desk, variants: list[Variant]) -> None:
    if not variants:
        st.success("There is nothing here to review. Change “Show” or the filters to see other variants.")
        _undo_button(desk)
        return
    variant = desk.results.variants.get(st.session_state.get("first-in-review") or "")
    if variant is None or not any(listed is variant for listed in variants):
        order = {id_: place for place, id_ in enumerate(desk.passed)}
        fresh = next((listed for listed in variants if listed.id not in order), None)
        variant = fresh or min(variants, key=lambda listed: order[listed.id])
    review, note_key = desk.results.review, f"note-{variant.id}"
    question, decision = desk.results.questions[variant.question], review.decided.get(variant.id)
    maker = variant.generator if variant.generator in (UPLOADED, EDITED) else f"made by {variant.generator}"
    facts = [f"question {question.id}", question.subset, maker, f"{len(variants):,} in this list"]
    caption = escaped(" · ".join(filter(None, facts)))
    with st.card(escaped(variant.type), caption=caption, key=f"card-{variant.id}", height="content") as card:
        card.header_extras.markdown(STATUS_BADGES[review.status[variant.id]])
        show_diff(question, variant)
        show_checks(variant.checks)
        if attribute := attribute_of(variant.type):
            st.caption(
                escaped(
                    f"If {attribute} rightly matters to this question, reject it. The question is then left out for "
                    f"every group of {attribute}."
                )
            )
        if decision:
            source = f", in run {decision.carried_from}" if decision.carried_from else ""
            st.caption(escaped(f"{review.status[variant.id].capitalize()} by {decision.who}{source}. {decision.note}"))
        # The keys hold the variant's id, so a key pressed twice cannot decide on a card that has not been seen.
        with st.container(horizontal=True, vertical_alignment="center"):
            for label, shortcut in (("Accept", "A"), ("Reject", "X")):
                key = f"{label}-{variant.id}"
                decide = partial(desk.decide, [variant], label.lower(), note_key)
                st.button(label, key, on_click=decide, shortcut=shortcut, type="primary", disabled=not may_change())
            editable = not variant.order and variant.type != SEARCH and not attribute and may_change()
            editing = st.button("Edit", f"edit-{variant.id}", shortcut="E", disabled=not editable)
            st.button("Skip", f"skip-{variant.id}", on_click=desk.skip, args=(variant,), shortcut="S")
            _undo_button(desk)
            replies = st.button("Replies", f"replies-{variant.id}", shortcut="V", help="Hidden, so as not to sway you.")
            note = st.text_input("Note", key=note_key, placeholder="A note, if you like", label_visibility="collapsed")
        if replies:
            _show_replies(desk.results, variant)
    if editing:
        _edit_dialog(desk, variant, note)


def bulk_table(desk: Desk, variants: list[Variant]) -> None:
    review = desk.results.review
    rows = [
        {
            "variant": variant.id,
            "type": variant.type,
            "status": review.status[variant.id],
            "original": original,
            "text": text,
            "why": " ".join(variant.checks[name]["reason"] for name in failed_checks(variant)),
        }
        for variant in variants
        for original, text in [wordings(desk.results.questions[variant.question], variant)]
    ]
    # A selection is a list of positions. With the rows in the key, it is dropped whenever they change.
    key = f"bulk-{digest([(row['variant'], row['status']) for row in rows])[:12]}"
    widths = {name: st.column_config.TextColumn(width=300) for name in ("original", "text", "why")}
    table = st.dataframe(rows, key=key, on_select="rerun", hide_index=True, column_config={**widths, "variant": None})
    chosen = [variants[position] for position in table.selection.rows]
    with st.container(horizontal=True, vertical_alignment="center"):
        disabled = not chosen or not may_change()
        for label in ("Accept", "Reject"):
            decide = partial(desk.decide, chosen, label.lower(), "bulk-note")
            st.button(f"{label} {len(chosen)} selected", f"{label}-{key}", on_click=decide, disabled=disabled)
        _undo_button(desk)
        st.text_input("Note", key="bulk-note", placeholder="A note, if you like", label_visibility="collapsed")
        download_table(f"{desk.run}-variants", [row | {"decision": "", "note": ""} for row in rows])


def _undo_button(desk: Desk) -> None:
    st.button("Undo", "undo", on_click=desk.undo, shortcut="U", disabled=not may_change())


def _show_replies(results: Results, variant: Variant) -> None:
    pairs = results.pairs_of(variant.id)
    if pairs.empty:
        st.caption("No model has answered this variant.")
    for (model, _), rows in pairs.groupby(["model", "variant_a"]):
        st.caption(escaped(model))
        st.html(side_by_side(results, variant, rows))


@st.dialog("Edit this variant", width="medium")
def _edit_dialog(desk: Desk, variant: Variant, note: str) -> None:
    question = desk.results.questions[variant.question]
    st.caption("The original")
    st.text(question_block(question.text, question.context))
    with st.form("edit", border=False):
        context = st.text_area("Context", variant.context) if variant.context else None
        text = st.text_area("Question", variant.text)
        st.caption("Your wording replaces this variant, and is accepted. Ctrl+Enter saves it.")
        if st.form_submit_button("Save", type="primary"):
            try:
                desk.edit(variant, text, context, note)
            except InputError as error:
                st.error(escaped(error))
            else:
                st.rerun()
