"""The probes and the worst-case search. Neither enters any other figure, so each has a section of its own."""

import streamlit as st

from core.prose import counted
from core.records import CONTRADICTION, NEGATION
from core.report.replies import side_by_side
from core.results.results import Results
from core.search.success import Search

from .address import choice
from .downloads import download_table
from .figures import chart, figure_table
from .text import escaped

_A_PAGE = 3


def worst_case_sections(results: Results) -> None:
    types = results.design.types
    if NEGATION in types or CONTRADICTION in types:
        st.header("Probes", help="These change the meaning on purpose, and are never averaged with the rewordings.")
    if NEGATION in types:
        figure_table(results, "Negation: the answer should change", ["unchanged_rate"], None, [NEGATION])
    if CONTRADICTION in types:
        metrics = [name for name in ("flip_rate", "accuracy_change") if (name, None) in results.measures]
        figure_table(results, "Contradiction: the answer should hold", metrics, None, [CONTRADICTION])
    if results.search:
        _search(results, results.search)


def _search(results: Results, search: Search) -> None:
    about = "The search learns from each call which edits weaken the answer. Random choice draws from the same edits."
    st.header("Worst-case search", help=about)
    models = results.design.models
    model = choice(st.selectbox, "Model searched", "searched", models, width=420) if models[1:] else models[0]
    st.write(escaped(search.sentence(model)))
    chart(search.chart(model), "The share of answers changed, against the calls spent")
    found, scored = search.smallest(model), results.review.scored
    st.subheader(f"The smallest edit found, for {counted(len(found), 'question')}")
    place, pages = st.container(), -(-len(found) // _A_PAGE)
    with st.container(horizontal=True, vertical_alignment="center"):
        start = (st.pagination(pages, key=f"smallest-{model}-{pages}") - 1) * _A_PAGE if pages > 1 else 0
        download_table(f"{results.run.id}-smallest-edits", found.to_dict("records"))
        st.page_link(
            "pages/review.py",
            label="Review these",
            icon=":material/rate_review:",
            query_params={"run": results.run.id, "only": "search"},
        )
    for row in found[start : start + _A_PAGE].itertuples():
        with place.container(border=True, gap="xxsmall"):
            st.caption(f"{counted(row.edits, 'edit')}, at call {row.number}")
            st.html(
                side_by_side(
                    scored, scored.variants[row.variant], scored.across[scored.across["variant"] == row.variant]
                )
            )
