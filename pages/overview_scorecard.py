"""The scorecard on Overview. Each cell is a button that opens its replies."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from core.analyses.scorer_check import CHECKED_FLIP_RATE
from core.results.results import Results
from core.results.scorecard import CardCell, CardColumn, CardTable
from core.results.verdict import gate_rows
from pages.widgets.downloads import download_table
from pages.widgets.evidence import select, state_badge
from pages.widgets.scorer_check import disputed_dialog
from pages.widgets.text import escaped


def show_scorecard(results: Results, tables: Sequence[CardTable]) -> None:
    if not tables:
        return
    for number, table in enumerate(tables):
        with st.container(border=True, gap="xsmall", key=f"scorecard-{number}"):
            _show_table(results, table, f"card-{number}")
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.caption("Brackets give the 95% interval, and n the number of questions. Click a figure for its replies.")
        download_table(f"{results.run.id}-thresholds", gate_rows(results))


def _show_table(results: Results, table: CardTable, name: str) -> None:
    is_narrow = len(table.columns) > 1
    widths = [1.0, *[1.2 if is_narrow else 1.4] * len(table.columns)]
    title, headings = _headings(table.columns)
    if title:
        st.markdown(title)
    if is_narrow:
        _, *places = st.columns(widths, gap="xxsmall", vertical_alignment="bottom")
        for place, heading in zip(places, headings, strict=True):
            place.markdown(heading, text_alignment="center")
    for line, row in enumerate(table.rows):
        label, *places = st.columns(widths, gap="xxsmall", vertical_alignment="center")
        label.text(row.label)
        for number, (place, cell) in enumerate(zip(places, row.cells, strict=True)):
            if cell:
                with place:
                    _show_cell(results, cell, f"{name}-{line}-{number}", "  \n" if is_narrow else " ")


def _headings(columns: Sequence[CardColumn]) -> tuple[str, list[str]]:
    """What all the columns have in common, for the title, and what tells each from the others."""
    parts = [
        [f"**{escaped(column.model)}**" for column in columns],
        [f"**{escaped(column.measure)}**" for column in columns],
        [column.limit and f":small[Limit: {escaped(column.limit)}]" for column in columns],
    ]
    title = " · ".join(part[0] for part in parts if len(set(part)) == 1 and part[0])
    varying = [part for part in parts if len(set(part)) > 1]
    return title, ["  \n".join(lines) for lines in zip(*varying, strict=True)]


def _show_cell(results: Results, cell: CardCell, key: str, space: str) -> None:
    estimate, state = cell.estimate, state_badge(cell)
    if estimate.value is None:
        st.markdown(f":small[{state}{space}No figure]", help=escaped(cell.remark), text_alignment="center")
        return
    basis = escaped(f"({cell.interval})") + f" n&nbsp;=&nbsp;{estimate.questions:,}"
    label = f":blue[**{escaped(cell.figure)}**] {state}{space}:small[{basis}]"
    button = partial(st.button, label, key, type="tertiary", width="stretch", wrap=True, size="small")
    if estimate.metric != CHECKED_FLIP_RATE.name:
        button(on_click=select, args=(estimate,))
    elif button():
        disputed_dialog(results, estimate.model)
