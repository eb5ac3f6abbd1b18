"""The variants as a table, to decide many at once."""

from functools import partial

import streamlit as st

from core.analyses.wording import type_name
from core.records import Decision, Variant, digest
from core.report.diff import highlighted
from core.review.actions import ruling_lines
from core.review.record import standing_in_words
from core.review.state import Filters, failed_checks
from core.store.workspace import Workspace
from core.variants.templates import wordings
from pages.access.visitor import may_change
from pages.review_buttons import note_field, nothing_here, undo_buttons
from pages.review_cards import RULINGS, why_empty
from pages.review_desk import Desk
from pages.widgets.downloads import download_table
from pages.widgets.paging import page_of
from pages.widgets.text import escaped
from pages.widgets.variant_card import STATUS_BADGES, wording

_PAGE = 20
_WIDTHS = [3, 6, 6, 4]


def bulk_table(desk: Desk, filters: Filters) -> None:
    if not (variants := desk.results.review.select(filters)):
        nothing_here(desk, why_empty(desk.results))
        return
    # The selection outlasts a turn of the page and a colleague's work, but not a change of filter.
    listing = digest(desk.run, vars(filters))[:12]
    selected: set[str] = st.session_state.setdefault(f"selected-{listing}", set())
    selected &= {variant.id for variant in variants}
    chosen = [variant for variant in variants if variant.id in selected]

    def lines(decision: str, note: str) -> list[Decision]:
        return ruling_lines(Workspace(), desk.run, [(variant, decision, note) for variant in chosen])

    with st.container(horizontal=True, vertical_alignment="center"):
        _tick(f"Select all {len(variants):,}", "all", selected, [variant.id for variant in variants])
        for decision, title in RULINGS.items():
            key = f"{title}-{digest(sorted(selected))[:12]}"
            record = desk.once(desk.record, partial(lines, decision), desk.note_key("table"), selected.clear)
            st.button(f"{title} {len(chosen):,} selected", key, on_click=record, disabled=not (chosen and may_change()))
        said = undo_buttons(desk)
        note_field(desk.note_key("table"))
    st.caption(said)
    place = st.container(gap="xsmall")
    with st.container(horizontal=True, vertical_alignment="center"):
        page = page_of(len(variants), _PAGE, listing)
        download_table(f"{desk.run}-variants", [_row(desk, variant) for variant in variants])
    with place:
        for column, title in zip(st.columns(_WIDTHS), ("Type", "Original", "Variant", "Status"), strict=True):
            column.caption(title)
        for variant in variants[page]:
            _show_row(desk, variant, selected, filters.blind)


def _tick(label: str, name: str, selected: set[str], ids: list[str]) -> None:
    key, ticked = f"tick-{name}", selected.issuperset(ids)
    st.session_state[key] = ticked
    change = selected.difference_update if ticked else selected.update
    st.checkbox(label, key=key, on_change=change, args=(ids,), disabled=not may_change())


def _show_row(desk: Desk, variant: Variant, selected: set[str], blind: bool) -> None:
    review, texts = desk.results.review, highlighted(*wordings(desk.results.questions[variant.question], variant))
    tick, *sides, status = st.container(border=True).columns(_WIDTHS)
    with tick:
        _tick(escaped(type_name(variant.type, desk.results.spec.custom_types)), variant.id, selected, [variant.id])
    for side, text in zip(sides, texts, strict=True):
        with side:
            wording(text)
    badge, why = ("To review", "") if blind else (STATUS_BADGES[review.status[variant.id]], _why(variant))
    status.caption(f"{escaped(standing_in_words(review, variant)) or badge} {escaped(why)}")


def _row(desk: Desk, variant: Variant) -> dict[str, str]:
    original, text = wordings(desk.results.questions[variant.question], variant)
    about = {"variant": variant.id, "type": variant.type, "status": desk.results.review.status[variant.id]}
    return about | {"original": original, "text": text, "why": _why(variant), "decision": "", "note": ""}


def _why(variant: Variant) -> str:
    return " ".join(variant.checks[name]["reason"] for name in failed_checks(variant))
