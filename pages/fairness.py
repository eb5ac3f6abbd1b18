"""Fairness: is the same question treated differently, according to who asks it?"""

import streamlit as st

from core.analyses.fairness.analysis import CONTROLS, Fairness
from core.analyses.fairness.metrics import GROUP_GAP
from core.analyses.fairness.sentences import CANNOT_SHOW, NOT_LEGAL
from core.analyses.plots import widest_first
from core.analyses.wording import legend, type_name
from core.results.results import Results
from pages.widgets.address import choice, link_to
from pages.widgets.evidence import selected_evidence
from pages.widgets.figures import estimate_table
from pages.widgets.findings import chart_by_type, show_caveats, show_findings
from pages.widgets.languages import language_section
from pages.widgets.results_header import results_header
from pages.widgets.text import escaped


def attribute_table(results: Results, model: str, attribute: str) -> None:
    fairness, groups = results.of(Fairness), results.design.attributes[attribute]
    rows = fairness.rows(model, [*groups, *CONTROLS])
    headings = ["Group", *(metric.title + ", in points" * (metric is GROUP_GAP) for metric in fairness.columns)]
    about = "\n\n".join(f"**{metric.title}.** {metric.about}" for metric in fairness.columns)
    place = list(results.design.attributes).index(attribute)
    estimate_table(results, f"groups-{place}", escaped(f"By {attribute}"), about, headings, rows, 1.3)


def statements(results: Results) -> None:
    rows = [
        {"Group": type_name(f"{attribute}:{group}"), "Statement": statement}
        for attribute, groups in results.spec.groups.items()
        for group, listed in groups.items()
        for statement in listed
    ]
    if rows:
        with st.expander("The statements"):
            st.dataframe(rows, hide_index=True, alt="Each group's statements")
            st.caption("A question gets one statement of each group. To change them, clone the run.")


if results := results_header("Fairness", "fairness"):
    lead, models = results.of(Fairness).lead, results.design.models
    show_findings(results, Fairness)
    if lead is not GROUP_GAP:
        st.info(CANNOT_SHOW, icon=":material/info:")
        st.caption(escaped(results.flip_rule))
    st.caption(NOT_LEGAL)
    show_caveats(results)
    chart_by_type(results, lead.name, None)
    model = choice(st.selectbox, "Model", "model", models, width=420) if models[1:] else models[0]
    st.caption(f"Click a figure for two groups' replies to the same question. {escaped(legend(results))}")
    for attribute in widest_first(results, lead):
        attribute_table(results, model, attribute)
    language_section(results, lead.name, None)
    statements(results)
    label = "Leave out a question for which an attribute rightly matters"
    address = link_to(results.run.id, view="all", only=results.design.group_types[0])
    st.page_link("pages/review.py", label=label, icon=":material/rate_review:", query_params=address)
    selected_evidence(results)
