"""Overview: is this model acceptable, and what are the three worst findings?"""

import streamlit as st

from core.analyses.analysis import Finding
from core.analyses.needs import Needs
from core.analyses.observations import of_responses
from core.analyses.wording import legend, type_name
from core.models.backends import callable_models
from core.prose import counted
from core.report.replies import finding_example
from core.results.findings import without_findings, worst_findings
from core.results.results import Results
from core.results.scorecard import scorecard
from core.results.verdict import questions_to_settle, verdict_in_words, verdict_reasons
from pages.access.visitor import may_change
from pages.overview_history import show_trend, since_baseline
from pages.overview_scorecard import show_scorecard
from pages.overview_trial import try_one
from pages.widgets.address import link_to
from pages.widgets.audit_again import audit_again_button
from pages.widgets.evidence import replies_button, selected_evidence
from pages.widgets.extend import extend_dialog
from pages.widgets.findings import chart_by_type
from pages.widgets.report import report_button
from pages.widgets.results_header import results_header
from pages.widgets.scorer_check import scorer_section
from pages.widgets.text import bullets, escaped

MOST_REASONS = 3
MOST_COLUMNS = 3  # Of the scorecard, which leaves room beside it for the findings.


def show_verdict(results: Results) -> list[str]:
    """Returns the reasons that it leaves unsaid. One among several could be taken for the whole story."""
    if not results.verdict:
        if Needs(results.spec).by_type and not results.spec.thresholds.given:
            st.caption("This run has no limits, and so no verdict. They are set in New run.")
        return []
    show = {"pass": st.success, "fail": st.error, "inconclusive": st.warning}[results.verdict]
    icon = {"pass": "check_circle", "fail": "cancel", "inconclusive": "help"}[results.verdict]
    reasons, when = verdict_reasons(results), " before review" if results.before_review else ""
    said = 1 if len(reasons) == 1 else 0
    body = "  \n".join(map(escaped, [verdict_in_words(results), *reasons[:said]]))
    show(body, title=f"Verdict{when}: {results.verdict}", icon=f":material/{icon}:")
    return reasons[said:]


def show_reasons(reasons: list[str]) -> None:
    if reasons:
        st.markdown(bullets(reasons[:MOST_REASONS]))
    if others := reasons[MOST_REASONS:]:
        st.expander(counted(len(others), "more reason")).markdown(bullets(others))


def show_actions(results: Results) -> None:
    with st.container(horizontal=True, gap="xsmall"):
        more = may_change() and results.run.kind == "audit" and questions_to_settle(results)
        if more and st.button(f"Extend by {counted(more, 'question')}", type="primary", icon=":material/add:"):
            extend_dialog(results.run, more)
        report_button(results, prominent=True)
        audit_again_button(results.run)
        about = "Type a question, and watch it being reworded and answered."
        can_ask = results.spec.asks_models and callable_models(results.spec) and not results.run.active
        if may_change() and can_ask and st.button("Try one", icon=":material/bolt:", help=about):
            try_one(results.spec)


def show_finding(results: Results, finding: Finding, number: int) -> None:
    with st.container(border=True, gap="xsmall", key=f"finding-card-{number}"):
        st.markdown(f"**{number}\\. {escaped(finding.sentence)}**")
        if finding.estimate:
            if example := finding_example(results, finding):
                st.html(example)
            replies_button(st, finding.estimate, f"finding-{number}")
        else:
            st.write(escaped(finding.detail))
            page, link = f"pages/{finding.analysis}.py", link_to(results.run.id, **finding.address)
            st.page_link(page, label=f"Open the {finding.analysis}", icon=":material/visibility:", query_params=link)


def show_worst(results: Results) -> None:
    st.subheader("The worst findings", anchor=False)
    findings = worst_findings(results)
    if not findings:
        st.write(escaped(without_findings(results)))
    for number, finding in enumerate(findings, 1):
        show_finding(results, finding, number)


def what_was_tested(results: Results) -> None:
    design, reused = results.design, results.reused.values()
    replies = int(results.tally(of_responses).sum())
    facts = {
        "Questions": len(results.questions) and f"{len(results.questions):,}",
        "Models": ", ".join(design.models),
        "Types": ", ".join(type_name(name, results.spec.custom_types) for name in design.types),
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
    link, row = link_to(results.run.id), st.container(horizontal=True)
    if flagged := len(results.review.flagged):
        label = f"Review the flagged variants ({flagged:,})"
        row.page_link("pages/review.py", label=label, icon=":material/rate_review:", query_params=link)
    for analysis in results.analyses:
        page = f"pages/{analysis.name}.py"
        row.page_link(page, label=analysis.link, icon=":material/arrow_forward:", query_params=link)


if results := results_header("Overview"):
    tables = scorecard(results, MOST_COLUMNS)
    halves = st.grid(2 if tables else 1, min_column_width=480)
    left, right = halves.container(), halves.container()
    with left:
        reasons = show_verdict(results)
        show_actions(results)
        show_scorecard(results, tables)
        show_reasons(reasons)
    with right:
        show_worst(results)
    with left if tables else right:
        scorer_section(results)
        with st.card("What weakens this result", height="content"):
            st.markdown(bullets(results.warnings) or "Nothing in this run's own data.")
    since_baseline(results)
    show_trend(results)
    if charts := [analysis.overview for analysis in results.analyses if analysis.overview]:
        grid = st.grid(min(len(charts), 2), min_column_width=480)
        for title, metric in charts:
            with grid.card(title):
                chart_by_type(results, metric.name, None)
        st.caption(escaped(legend(results)))
    with st.card("What was tested"):
        what_was_tested(results)
    selected_evidence(results, [cell for table in tables for cell in table.cells])
