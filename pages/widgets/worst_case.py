"""The probes and the worst-case search. Neither enters any other figure, so each has a section of its own."""

import streamlit as st

from core.analyses.accuracy.metrics import ACCURACY_CHANGE
from core.analyses.general import UNCHANGED_RATE
from core.analyses.stability.flips import FLIP_RATE
from core.prose import counted
from core.report.replies import side_by_side
from core.results.results import Results
from core.search.success import Search
from core.variants.types import TYPES, probe_types

from .address import choice, link_to
from .downloads import download_table
from .figures import chart, figure_table
from .paging import page_of
from .text import escaped

_A_PAGE = 3


def worst_case_sections(results: Results) -> None:
    probes = [TYPES[name] for name in probe_types() if name in results.design.types]
    if probes:
        st.header("Probes", help="These change the meaning on purpose, and are never averaged with the rewordings.")
    for probe in probes:
        should = "change" if probe.answer_should_change else "hold"
        metrics = [UNCHANGED_RATE] if probe.answer_should_change else [FLIP_RATE, ACCURACY_CHANGE]
        names = [metric.name for metric in metrics if (metric.name, None) in results.measures]
        figure_table(results, f"{probe.label}: the answer should {should}", names, None, [probe.name])
    if results.search:
        _search(results, results.search)


def _search(results: Results, search: Search) -> None:
    about = "The search learns from each call which edits weaken the answer. Random choice draws from the same edits."
    st.header("Worst-case search", help=about)
    models = results.design.models
    model = choice(st.selectbox, "Model searched", "searched", models, width=420) if models[1:] else models[0]
    st.write(escaped(search.sentence(model)))
    chart(search.chart(model), "The share of answers changed, against the calls spent")
    found = search.smallest(model)
    st.subheader(f"The smallest edit found, for {counted(len(found), 'question')}")
    place = st.container()
    with st.container(horizontal=True, vertical_alignment="center"):
        page = page_of(len(found), _A_PAGE, f"smallest-{model}")
        download_table(f"{results.run.id}-smallest-edits", found.to_dict("records"))
        address = link_to(results.run.id, only="search")
        st.page_link("pages/review.py", label="Review these", icon=":material/rate_review:", query_params=address)
    for row in found[page].itertuples():
        with place.container(border=True, gap="xxsmall"):
            st.caption(f"{counted(row.edits, 'edit')}, at call {row.number}")
            st.html(side_by_side(results, results.variants[row.variant], results.pairs_of(row.variant)))
