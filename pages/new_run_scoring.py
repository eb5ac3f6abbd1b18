"""The settings of New run that say how replies are read, compared and marked."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from core.analyses.analysis import ANALYSES
from core.models.hardware import hardware
from core.records import OUTCOME, Question
from core.scoring.choices import SCORINGS
from core.scoring.flips import deciding_scorer
from core.scoring.marking import MARKINGS
from core.scoring.scorers import SCORERS
from core.scoring.scorers.outcome import OutcomeScorer
from core.spec import Spec
from pages.widgets.form import Form
from pages.widgets.model_fields import helper_fields, pairwise_fields

_TITLES = {"letter": "By letter", "text": "By text", "generate": "From a written reply", "match": "By matching"}


def scoring_section(form: Form, start: Spec, chosen: dict[str, Any], questions: list[Question]) -> dict[str, Any]:
    analyses = [ANALYSES[name] for name in chosen["analyses"]]
    left, right = st.columns(2, gap="medium")
    with right:
        fields = _reading(
            form, start, any(analysis.marks_answers for analysis in analyses), questions, chosen["models"]
        )
    compares, used = any(analysis.compares_replies for analysis in analyses), []
    fields["flips_by"] = OUTCOME if chosen["outcome"] else "meaning"
    decides = compares or chosen["search"] or any(analysis.decides_flips for analysis in analyses)
    with left:
        if decides and not all(question.options for question in questions):
            fields["flips_by"] = _flip_rule(form, start, bool(chosen["outcome"]))
            used.append(fields["flips_by"])
        if compares:
            offered = [scorer for name, scorer in SCORERS.items() if scorer.suits_pdr or name in start.scorers]
            options = {scorer.name: (_title(scorer.name), scorer.about) for scorer in offered}
            fields["scorers"] = form.ticks("Similarity, for PDR and drift", "scorers", options, start.scorers)
            used += fields["scorers"]
    about = "A reply that has one of these is a refusal. Refusals in ordinary English are found in any case."
    label = "Your assistant's own phrases of refusal, one a line"
    fields["refusals"] = form.lines(label, "refusals", start.refusals, help=about)
    roles = [role for name in used if name in SCORERS for role in SCORERS[name].roles]
    picks = fields["settle"] or "labels" in (chosen["outcome"] or {})
    if any(analysis.uses_votes for analysis in analyses):
        fields["ranking"] = pairwise_fields(form, start.ranking)
    elif "judge" not in (fields["marking"], *roles) and not picks:
        return fields | {"judge": None}
    judge = start.judge or hardware().proposed("picker" if picks else "judge")
    return fields | {"judge": helper_fields(form, "judge", judge)}


def _title(name: str) -> str:
    return _TITLES.get(name, f"By {name}")


def _one_of(form: Form, label: str, name: str, about: Mapping[Any, str], default: str) -> Any:
    titles = {option: _title(option) for option in about}
    return form.choice(st.radio, label, name, titles, default, captions=list(about.values()))


def _reading(
    form: Form, start: Spec, marks: bool, questions: list[Question], models: list[dict[str, Any]]
) -> dict[str, Any]:
    fields: dict[str, Any] = {"marking": "match", "settle": False}
    has_options = any(question.options for question in questions)
    if has_options:
        scoring = _one_of(form, "How a local model's choice is read", "scoring", SCORINGS, start.scoring or "letter")
        fields["scoring"] = None if scoring == "letter" else scoring
        may_give = scoring == "letter" and any("extra_body" in model for model in models)
        label = "Read an endpoint's choice by letter too"
        about = "From the likelihoods of its first token, which OpenAI, vLLM and llama.cpp give."
        if may_give and form.tick(label, "logprobs", start.scoring == "letter", help=about):
            fields["scoring"] = "letter"
    if marks := marks and any(question.references for question in questions):
        fields["marking"] = _one_of(
            form, "How answers to open questions are marked", "marking", MARKINGS, start.marking
        )
    if matches := marks and fields["marking"] == "match":
        label, about = "A number may be off by, in %", "Of the right answer. It does not apply to dates."
        tolerance = form.number(label, "tolerance", 100 * start.tolerance, (0, 99), 0.5, help=about, width=240)
        fields["tolerance"] = round(tolerance / 100, 10)
    if matches or has_options:
        about = "It marks the answers that neither match nor plainly conflict, and reads the choice in unclear replies."
        fields["settle"] = form.tick("The judge settles what the rules cannot", "settle", start.settle, help=about)
    return fields


def _flip_rule(form: Form, start: Spec, has_outcome: bool) -> str:
    """A newly declared outcome is proposed in place of any rule that was chosen without one."""
    rules = {name: scorer.about for name, scorer in {"meaning": SCORERS["meaning"], **SCORERS}.items()}
    default = deciding_scorer(start).name
    if has_outcome:
        form, rules = form.within(OUTCOME), {OUTCOME: OutcomeScorer.about, **rules}
        default = default if start.outcome else OUTCOME
    label = "What decides whether an answer changed"
    return str(_one_of(form, label, "flips_by", rules, default if default in rules else "meaning"))
