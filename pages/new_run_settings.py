"""Every setting of New run that a purpose proposes, in tabs. Each function returns its part of a run file."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import streamlit as st

from core.analyses.analysis import ANALYSES
from core.models.hardware import hardware
from core.pipeline.planning.purposes import ProposedRun
from core.readers.formats import FORMATS
from core.records import Question
from core.spec import SearchSpec, Spec
from core.store import library
from core.store.workspace import Workspace
from core.variants.templates import BUILT_IN, template_title
from pages.new_run_groups import groups_section
from pages.new_run_limits import limits_section
from pages.new_run_purpose import Aim
from pages.new_run_scoring import scoring_section
from pages.new_run_types import Coverage, language_titles, own_versions, types_section
from pages.widgets.file_fields import layout_fields
from pages.widgets.form import Form
from pages.widgets.model_fields import helper_fields
from pages.widgets.text import escaped

_TABS = ("Limits", "Rewordings", "Making and checking", "Templates", "Scoring", "Fairness", "Size and sampling")
_MAKERS = {"rules": "Rules, where a type has them", "model": "A language model"}


def settings_section(
    form: Form,
    aim: Aim | None,
    workspace: Workspace,
    proposal: ProposedRun,
    fields: dict[str, Any],
    questions: list[Question],
    coverage: Coverage,
) -> tuple[dict[str, Any], dict[str, bytes]]:
    """`fields` with all the settings, and any file that they name. The limits rest on the rest, and are drawn last."""
    start, own, sized = proposal.spec, aim.own if aim else form, aim.sized if aim else form
    options = {name: (name.capitalize(), analysis.about) for name, analysis in ANALYSES.items()}
    analyses = own.under("Change the settings").ticks("What to measure", "measures", options, start.analyses)
    if not analyses:
        form.fault("measures", "tick at least one.")
    fields = fields | {"analyses": analyses or start.analyses}
    tabs = dict(zip(_TABS, st.tabs(_TABS, key="settings-tabs"), strict=True))
    maker = hardware().generate_by if start.generate_by == "auto" else start.generate_by

    @contextmanager
    def tab(title: str, within: Form = form) -> Iterator[Form]:
        with tabs[title]:
            yield within.under(f"Change the settings, under {title}")

    with tab("Rewordings", own) as part:
        fields |= types_section(part, form, workspace, proposal, coverage, maker) | _search(part, start.search)
    with tab("Making and checking") as part:
        fields |= _making(part, start, maker)
        supplied, uploads = _own_variants(part, start)
    with tab("Templates", own) as part:
        fields |= supplied | _templates(part, workspace, start)
    with tab("Scoring") as part:
        fields |= scoring_section(part, start, fields, questions)
    with tab("Fairness") as part:
        fields["groups"] = groups_section(part, start, fields)
    with tab("Size and sampling") as part:
        fields |= _size(part, sized.under(part.where), start, len(questions))
    with tab("Limits") as part:
        fields |= limits_section(part, workspace, proposal, fields, questions)
    return fields, uploads


def _search(form: Form, start: SearchSpec | None) -> dict[str, Any]:
    about = "For each question, looks for a small, checked edit that changes the answer. It enters no other figure."
    with form.row():
        if not form.tick("Search for the worst case", "search", start, help=about):
            return {"search": None}
        start, about = start or SearchSpec(), "As many again go to random choice, and to asking again, to compare with."
        label = "Calls for each question"
        budget = form.section("search").number(label, "budget", start.budget, (1, 1000), 1, help=about, width=220)
    return {"search": start.model_dump() | {"budget": budget}}


def _making(form: Form, start: Spec, maker: str) -> dict[str, Any]:
    about = "Rules are quick and careful, but reword fewer questions. A language model needs to be a capable one."
    label = "Variants are made by"
    fields: dict[str, Any] = {
        "generate_by": form.choice(
            st.segmented_control, label, "generate_by", _MAKERS, maker, required=True, help=about
        )
    }
    st.caption("That language model. Free paraphrases, translations and your own types always use it:")
    fields["generator"] = helper_fields(form, "generator", start.generator or hardware().proposed("generator"))
    checks, limits = form.section("checks"), start.checks
    with form.row():
        about = "For each type and question."
        fields["variants"] = form.number("Variants", "variants", start.variants, (1, 50), 1, help=about)
        about = "The share of letters that misspellings and typing slips change."
        rate = form.number("Letters changed, in %", "typo_rate", 100 * start.typo_rate, (0.01, 99), 1.0, help=about)
        about = "A paraphrase whose meaning is no closer to the original's is flagged for review."
        similarity = checks.number("Least similarity", "similarity", limits.similarity, (0, 1), 0.05, help=about)
        about = "How much less natural than the original a paraphrase may read, as a multiple."
        ratio = checks.number(
            "Most perplexity", "perplexity_ratio", limits.perplexity_ratio, (0.1, None), 0.1, help=about
        )
    fields |= {"typo_rate": round(rate / 100, 10), "checks": {"similarity": similarity, "perplexity_ratio": ratio}}
    about = "No rewording changes these. Numbers, names, negations, quotations, code and links are always protected."
    fields["protected"] = form.lines("Protected terms, one a line", "protected", start.protected, help=about)
    about = "The run stops once the variants are made, so that no call is spent on one that you reject."
    label = "Wait for my review before asking the models"
    return fields | {"wait_for_review": form.tick(label, "wait_for_review", start.wait_for_review, help=about)}


def _own_variants(form: Form, start: Spec) -> tuple[dict[str, Any], dict[str, bytes]]:
    """An uploader comes back empty after a move to another page, so the draft keeps the file, and how it was read."""
    about = "Three columns: question (its id), type and text. They are checked like any other variant."
    with form.control("Your own paraphrases", "own_variants"):
        key, forget = form.key("paraphrases"), lambda: form.forget("own_variants")
        if file := st.file_uploader("Your own paraphrases", list(FORMATS), key=key, help=about, on_change=forget):
            columns = layout_fields(file.name, file.getvalue(), file.file_id).given
            form.set("own_variants", (file.name, file.getvalue(), columns))
        if kept := form.get("own_variants"):
            name, data, columns = kept
            if not file:
                st.button(f"Remove {escaped(name)}", on_click=forget, icon=":material/close:", type="tertiary")
            return {"own_variants": name, "columns": columns}, {name: data}
        keep = start.own_variants and form.tick("Keep the paraphrases uploaded to the copied run", "keep", True)
    return {"own_variants": start.own_variants if keep else None}, {}


def _templates(form: Form, workspace: Workspace, start: Spec) -> dict[str, Any]:
    own = own_versions(form, "template", library.own_templates(workspace), start.custom_templates, str)
    options = {name: (template_title(name), template.about) for name, template in BUILT_IN.items()}
    options |= {name: (escaped(name), escaped(text)) for name, text in own.items()}
    names = form.ticks("Templates", "templates", options, start.templates or [])
    st.caption(
        "A template is the text around each question. A deployed assistant gets its users' messages as typed, which is "
        "Direct. PDR compares several replies to one wording, so it needs two templates, or else more Samples at the "
        "Temperature that the assistant is deployed with. Flip rates need neither."
    )
    st.page_link("pages/templates.py", label="See the exact prompts, or write your own", icon=":material/article:")
    return {"templates": names, "custom_templates": {name: own[name] for name in names if name in own}}


def _size(form: Form, sized: Form, start: Spec, size: int) -> dict[str, Any]:
    fields, sampling = dict[str, Any](), form.section("sampling")

    def sampled(label: str, name: str, bounds: Sequence[float | None], step: float, about: str) -> dict[str, Any]:
        return {name: sampling.number(label, name, getattr(start.sampling, name), bounds, step, help=about)}

    with form.row():
        about = f"Of {size:,}: a seeded sample, in which each subset has its share. More give narrower intervals."
        taken = sized.number("Questions to take", "limit", min(start.limit or size, size), (1, None), 1, help=about)
        titles = {"auto": "Detect it", **language_titles()}
        about = "Each question's language is detected, unless you declare one for all of them."
        fields["language"] = form.choice(st.selectbox, "Language", "language", titles, start.language, help=about)
        about = "The same seed gives the same sample, variants and intervals."
        fields["seed"] = form.number("Seed", "seed", start.seed, (None, None), 1, help=about)
        about = "The run stops when it has made this many, the judge's and the generator's included."
        most = form.number("Most calls", "max_calls", start.max_calls, (1, None), 1, help=about, placeholder="No cap")
    with form.row():
        fields["sampling"] = (
            sampled("Temperature", "temperature", (0, 2), 0.1, "0 always gives the likeliest reply.")
            | sampled("Samples", "samples", (1, 100), 1, "Replies to each prompt, for a temperature above 0.")
            | sampled("Longest reply", "max_new_tokens", (1, 1_000_000), 1, "In tokens, each about ¾ of a word.")
        )
    about = (
        "A call that an earlier run made is not made again. An endpoint with no Version is trusted for a day, and "
        "never by a run with limits or a baseline."
    )
    fields["cache"] = form.tick("Reuse replies from earlier runs", "cache", start.cache, help=about)
    return fields | {"limit": min(taken, size), "max_calls": most}
