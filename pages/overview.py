"""Overview: is this model acceptable, and what are the three worst findings?"""

from html import escape
from typing import Literal

import streamlit as st

from core.analyses.needs import Needs
from core.analyses.observations import of_responses
from core.analyses.wording import legend
from core.models.backends import callable_models
from core.prose import counted
from core.report.replies import finding_example, html_table
from core.results.findings import without_findings, worst_findings
from core.results.results import Results
from core.results.verdict import gate_rows, questions_to_settle, verdict_in_words, verdict_reasons
from pages.access.visitor import may_change
from pages.overview_history import show_trend, since_baseline
from pages.overview_trial import try_one
from pages.widgets.address import link_to
from pages.widgets.audit_again import audit_again_button
from pages.widgets.downloads import download_table
from pages.widgets.evidence import replies_button, selected_evidence
from pages.widgets.extend import extend_dialog
from pages.widgets.findings import chart_by_type
from pages.widgets.report import report_button
from pages.widgets.results_header import results_header
from pages.widgets.scorer_check import scorer_section
from pages.widgets.text import bullets, escaped

MOST_REASONS = 3
GATE_WIDTHS = ("9%", "11%", "10%", "11%", "15%", "8%", "7%", "auto")


@st.dialog("Each figure against its limit", width="large")
def show_gates(results: Results) -> None:
    rows = gate_rows(results)
    head = [(width, title, "") for width, title in zip(GATE_WIDTHS, rows[0], strict=True)]
    st.html(html_table(head, [[escape(str(cell)) for cell in row.values()] for row in rows]))
    download_table(f"{results.run.id}-thresholds", rows)


def show_verdict(results: Results) -> None:
    if results.verdict:
        show = {"pass": st.success, "fail": st.error, "inconclusive": st.warning}[results.verdict]
        icon = {"pass": "check_circle", "fail": "cancel", "inconclusive": "help"}[results.verdict]
        reasons, when = verdict_reasons(results), " before review" if results.before_review else ""
        body = f"{escaped(verdict_in_words(results))}\n\n{bullets(reasons[:MOST_REASONS])}"
        show(body, title=f"Verdict{when}: {results.verdict}", icon=f":material/{icon}:")
        if others := reasons[MOST_REASONS:]:
            st.expander(counted(len(others), "more reason")).markdown(bullets(others))
    elif Needs(results.spec).by_type:
        st.caption("This run has no thresholds, and so no verdict. They are set in New run.")
    with st.container(horizontal=True):
        more = may_change() and results.run.kind == "audit" and questions_to_settle(results)
        kind: Literal["primary", "secondary"] = "primary" if results.verdict == "inconclusive" else "secondary"
        if more and st.button(f"Extend by {counted(more, 'question')}", type=kind, icon=":material/add:"):
            extend_dialog(results.run, more)
        if results.gates and st.button("Each figure against its limit", icon=":material/rule:"):
            show_gates(results)
        report_button(results, prominent=True)
        audit_again_button(results.run)
        about = "Type a question, and watch it being reworded and answered."
        can_ask = results.spec.asks_models and callable_models(results.spec)
        if may_change() and can_ask and st.button("Try one", icon=":material/bolt:", help=about):
            try_one(results.spec)


def show_worst(results: Results) -> None:
    st.header("The worst findings")
    findings = worst_findings(results)
    if not findings:
        st.write(escaped(without_findings(results)))
    for number, finding in enumerate(findings, 1):
        with st.container(border=True, gap="xsmall"):
            row = st.container(horizontal=True, vertical_alignment="center")
            row.markdown(f"**{number}\\. {escaped(finding.sentence)}**", width="stretch")
            if finding.estimate:
                replies_button(row, finding.estimate, f"finding-{number}")
                if example := finding_example(results, finding):
                    st.html(example)
            else:
                page = f"pages/{finding.analysis}.py"
                link = link_to(results.run.id, **finding.address)
                label = f"Open the {finding.analysis}"
                row.page_link(page, label=label, icon=":material/visibility:", query_params=link)
                st.write(escaped(finding.detail))


def what_was_tested(results: Results) -> None:
    design, reused = results.design, results.reused.values()
    replies = int(results.tally(of_responses).sum())
    facts = {
        "Questions": len(results.questions) and f"{len(results.questions):,}",
        "Models": ", ".join(design.models),
        "Types": ", ".join(design.types),
        "Templates": ", ".join(design.templates),
        "Replies counted": replies and f"{replies:,}",
        "Calls answered from the cache": reused
        and f"{sum(reuse.reused for reuse in reused):,} of {sum(reuse.replies for reuse in reused):,}",
    }
    facts["Calls made"] = "; ".join(f"{model}: {spent}" for model, spent in results.usage.items() if spent.calls)
    for analysis in results.analyses:
        facts |= analysis.facts()
    facts["Changed answers"] = results.flip_rule or ""
    st.markdown("  \n".join(f"**{name}:** {escaped(fact)}" for name, fact in facts.items() if fact))
    link = link_to(results.run.id)
    if flagged := len(results.review.flagged):
        label = f"Review the flagged variants ({flagged:,})"
        st.page_link("pages/review.py", label=label, icon=":material/rate_review:", query_params=link)
    for analysis in results.analyses:
        page = f"pages/{analysis.name}.py"
        st.page_link(page, label=analysis.link, icon=":material/arrow_forward:", query_params=link)


if results := results_header("Overview"):
    show_verdict(results)
    scorer_section(results)
    show_worst(results)
    since_baseline(results)
    show_trend(results)
    left, right = st.columns([3, 2])
    with left.card("What weakens this result"):
        if not results.warnings:
            st.write("Nothing in this run's own data.")
        st.markdown(bullets(results.warnings))
    with right.card("What was tested"):
        what_was_tested(results)
    if charts := [analysis.overview for analysis in results.analyses if analysis.overview]:
        for column, (title, metric) in zip(st.columns(len(charts)), charts, strict=True):
            with column.card(title):
                chart_by_type(results, metric.name, None)
        st.caption(escaped(legend(results)))
    selected_evidence(results)
