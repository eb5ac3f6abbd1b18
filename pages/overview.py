"""Overview: what did this run find, and how far can it be trusted?"""

import streamlit as st

from pages.widgets.run_picker import results_header
from pages.widgets.text import escaped, warnings

CHARTS = {
    "stability": ("Answers that change, by type of rewording", "flip_rate"),
    "accuracy": ("Change in accuracy, by type of rewording", "accuracy_change"),
}
LINKS = {
    "stability": "PDR tables, templates and hypotheses",
    "accuracy": "Accuracy heatmaps, and the answers that flipped",
}

if results := results_header("Overview"):
    # These bring in the statistics libraries, which the first page of an empty workspace does without.
    from core.report.findings import legend
    from pages.widgets.evidence import selected_evidence
    from pages.widgets.findings import chart_by_type, show_findings

    if results.verdict:
        show = {"pass": st.success, "fail": st.error, "inconclusive": st.warning}[results.verdict]
        limits = results.run.spec.thresholds.model_dump(exclude_none=True).items()
        show(
            escaped("Thresholds: " + ", ".join(f"{name} {value}" for name, value in limits)),
            title=f"Verdict: {results.verdict}",
        )
    show_findings(results, results.run.spec.analyses)
    left, right = st.columns([3, 2])
    for analysis in results.run.spec.analyses:
        title, metric = CHARTS[analysis]
        with left.card(title, height="content"):
            chart_by_type(results, metric, None)
            st.caption(escaped(legend(results)))
    with right.card("What was tested"):
        design = results.design
        facts = {
            "Questions": f"{len(results.questions):,}",
            "Types": ", ".join(design.types),
            "Templates": ", ".join(design.templates),
            "Replies counted": f"{len(results.responses):,}",
        }
        if design.scorers and not all(question.options for question in results.questions.values()):
            facts["A change is decided by"] = f"the {results.review.scored.flip_scorer} scorer"
        st.markdown("  \n".join(f"**{name}:** {escaped(fact)}" for name, fact in facts.items()))
        warnings(results.warnings, "What weakens this result")
        if flagged := len(results.review.flagged):
            link = {"run": results.run.id}
            st.page_link(
                "pages/review.py",
                label=f"Review the flagged variants ({flagged:,})",
                icon=":material/rate_review:",
                query_params=link,
            )
        for analysis in results.run.spec.analyses:
            st.page_link(f"pages/{analysis}.py", label=LINKS[analysis], query_params={"run": results.run.id})
    selected_evidence(results)
