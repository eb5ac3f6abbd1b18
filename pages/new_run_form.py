"""The sections of New run. Each returns its part of a run file."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

import streamlit as st
from streamlit.typing import UploadedFile

from core.analyses.analysis import ANALYSES
from core.language import LANGUAGES
from core.models.hardware import hardware
from core.pipeline.planning.sources import read_sources
from core.readers.formats import FORMATS
from core.records import OUTCOME, Question
from core.scoring.choices import SCORINGS
from core.scoring.flips import deciding_scorer
from core.scoring.marking import MARKINGS
from core.scoring.scorers import SCORERS
from core.scoring.scorers.outcome import OutcomeScorer
from core.spec import Columns, SearchSpec, Spec
from core.store import library
from core.store.workspace import Workspace
from core.variants.templates import BUILT_IN
from pages.new_run_outcome import outcome_fields
from pages.widgets.file_fields import layout_fields
from pages.widgets.model_fields import helper_fields, judge_fields, pairwise_fields
from pages.widgets.text import escaped

ROOM_AT_ENDPOINT = 2048  # In tokens. An assistant writes paragraphs, and may reason first.
_Own = TypeVar("_Own")


@dataclass(frozen=True)
class Form:
    """`start` fills in the widgets. Their keys hold `page`, which names its source, so a new one resets them."""

    workspace: Workspace
    start: Spec
    page: str

    @property
    def key(self) -> str:
        """Questions of another kind get another proposal, which the widgets must take up too."""
        return f"{self.page}-{self.start.analyses[0]}"

    @property
    def maker(self) -> str:
        """What makes the variants, until the analyst chooses."""
        return hardware().generate_by if self.start.generate_by == "auto" else self.start.generate_by

    @property
    def maker_key(self) -> str:
        return f"{self.key}-maker"


def ticks(form: Form, kind: str, about: Mapping[str, str], ticked: list[str]) -> list[str]:
    grid = st.grid(6, min_column_width=140, gap="xxsmall")
    key = f"{form.key}-{kind}"
    return [name for name in about if grid.checkbox(escaped(name), name in ticked, f"{key}-{name}", about[name])]


def own_versions(
    form: Form, kind: str, saved: dict[str, _Own], started: dict[str, _Own], in_words: Callable[[_Own], str]
) -> dict[str, _Own]:
    """The analyst's own templates or types. Where one has changed since the run that is cloned, they choose."""
    own = saved | started
    for name in started:
        if own[name] != saved.get(name, own[name]):
            versions = {"As it ran": started[name], "As it is saved now": saved[name]}
            label = f":orange[:material/warning:] The {kind} “{escaped(name)}” has changed since. Which one?"
            captions = [escaped(in_words(version)) for version in versions.values()]
            own[name] = versions[st.radio(label, versions, key=f"{form.key}-{kind}-version-{name}", captions=captions)]
    return own


def abouts(extensions: Mapping[str, Any]) -> dict[str, str]:
    return {name: extension.about for name, extension in extensions.items()}


def language_titles() -> dict[str, str]:
    return {language.name: language.title for language in sorted(LANGUAGES.values(), key=lambda own: own.title)}


def one_of(form: Form, label: str, about: Mapping[Any, str], default: str) -> Any:
    index = list(about).index(default)
    return st.radio(label, list(about), index, key=f"{form.key}-{label}-{default}", captions=list(about.values()))


def questions_section(form: Form, sources: dict[str, str]) -> tuple[dict[str, Any], list[Question]]:
    row = st.container(horizontal=True, vertical_alignment="bottom")
    index = list(sources).index(form.start.questions[0])
    source = row.selectbox("Question set", list(sources), index, sources.__getitem__, f"{form.page}-questions")
    questions = read_sources([source], Columns(), form.workspace).questions
    size = len(questions)
    about = "A seeded sample, in which each subset has its share. More questions give narrower intervals."
    default = min(form.start.limit or size, size)
    key = f"{form.key}-limit-{source}"
    limit = row.number_input("Questions to take", 1, size, default, key=key, help=about, width=200)
    titles = {"auto": "Detect it", **language_titles()}
    about = "Each question's language is detected, unless you declare one for all of them."
    index = list(titles).index(form.start.language)
    language = row.selectbox(
        "Language", list(titles), index, titles.__getitem__, f"{form.key}-language", about, width=180
    )
    row.page_link("pages/questions.py", label="Upload your own", icon=":material/upload_file:")
    st.caption("What to measure")
    analyses = ticks(form, "analysis", abouts(ANALYSES), form.start.analyses)
    return {"questions": source, "limit": limit, "analyses": analyses, "language": language}, questions


def generator_section(form: Form) -> dict[str, Any]:
    makers = {"rules": "Rules, where a type has them", "model": "A language model"}
    about = "Rules are quick and careful, but reword fewer questions. A language model needs to be a capable one."
    st.session_state.setdefault(form.maker_key, form.maker)
    maker = st.segmented_control(
        "Variants are made by",
        makers,
        required=True,
        format_func=makers.__getitem__,
        key=form.maker_key,
        help=about,
    )
    st.caption("The language model. uncontrolled, translations and your own types always use it:")
    start = form.start.generator or hardware().proposed("generator")
    generator = helper_fields("Generator", start, f"{form.key}-generator")
    about = "The run stops once the variants are made, so that no call is spent on one that you reject."
    label = "Wait for my review before asking the models"
    wait = st.checkbox(label, form.start.wait_for_review, f"{form.key}-wait", about)
    return {"generate_by": maker, "generator": generator, "wait_for_review": wait}


def own_variants_section(form: Form, fields: dict[str, Any]) -> UploadedFile | None:
    """Sets `own_variants` in the fields, and returns any file that was uploaded for it."""
    about = "Three columns: question (its id), type and text. They are checked like any other variant."
    file = st.file_uploader("Your own paraphrases", list(FORMATS), key=f"{form.key}-own", help=about)
    if file:
        fields["columns"] = layout_fields(file.name, file.getvalue(), file.file_id).given
        fields["own_variants"] = file.name
    else:
        keep = form.start.own_variants and st.checkbox("Keep the paraphrases uploaded to the run being cloned", True)
        fields["own_variants"] = form.start.own_variants if keep else None
    return file


def templates_section(form: Form, as_typed: bool) -> dict[str, Any]:
    """`as_typed` proposes the message alone, in place of the templates that the form started with."""
    own = own_versions(form, "template", library.own_templates(form.workspace), form.start.custom_templates, str)
    about = abouts(BUILT_IN) | {name: escaped(text) for name, text in own.items()}
    if as_typed:
        st.info(
            "An assistant gets its users' messages as typed, so only **direct** is proposed. PDR compares several "
            "replies to one wording, so it then needs more samples: set Samples to 3 or more, under More settings, "
            "with the Temperature at which the assistant is deployed. Flip rates need neither.",
            icon=":material/lightbulb:",
        )
    names = ticks(form, f"template-{as_typed}", about, ["direct"] if as_typed else form.start.templates or [])
    st.page_link("pages/templates.py", label="See the exact prompts, or write your own", icon=":material/article:")
    return {"templates": names, "custom_templates": {name: own[name] for name in names if name in own}}


def outcome_section(form: Form, questions: list[Question]) -> dict[str, Any]:
    in_text = not all(question.options for question in questions)
    return {"outcome": outcome_fields(form.start.outcome, form.key) if in_text else None}


def scoring_section(form: Form, chosen: dict[str, Any], questions: list[Question]) -> dict[str, Any]:
    analyses = [ANALYSES[name] for name in chosen["analyses"]]
    fields = _reading_fields(form, any(analysis.marks_answers for analysis in analyses), questions, chosen["models"])
    compares = any(analysis.compares_replies for analysis in analyses)
    used = []
    fields["flips_by"] = OUTCOME if chosen["outcome"] else "meaning"
    decides = compares or chosen["search"] or any(analysis.decides_flips for analysis in analyses)
    if decides and not all(question.options for question in questions):
        fields["flips_by"] = _flip_rule(form, chosen["outcome"])
        used.append(fields["flips_by"])
    if compares:
        st.caption("How similarity is scored, for PDR and drift")
        offered = {name: scorer for name, scorer in SCORERS.items() if scorer.suits_pdr or name in form.start.scorers}
        fields["scorers"] = ticks(form, "scorer", abouts(offered), form.start.scorers)
        used += fields["scorers"]
    roles = [role for name in used if name in SCORERS for role in SCORERS[name].roles]
    picks = fields["settle"] or "labels" in (chosen["outcome"] or {})
    if any(analysis.uses_votes for analysis in analyses):
        fields["ranking"] = pairwise_fields(form.start.ranking, form.key)
    elif "judge" not in (fields["marking"], *roles) and not picks:
        return fields | {"judge": None}
    return fields | {"judge": judge_fields(form.start.judge, form.key, "picker" if picks else "judge")}


def _reading_fields(form: Form, marks: bool, questions: list[Question], models: list[dict[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {"marking": "match", "settle": False}
    has_options = any(question.options for question in questions)
    if has_options:
        scoring = one_of(form, "How a local model's choice is read", SCORINGS, form.start.scoring or "letter")
        fields["scoring"] = None if scoring == "letter" else scoring
        label, about = (
            "Read an endpoint's choice by letter too",
            "From its logprobs, as OpenAI, vLLM and llama.cpp give.",
        )
        may_give = scoring == "letter" and any("extra_body" in model for model in models)
        if may_give and st.checkbox(label, form.start.scoring == "letter", f"{form.key}-logprobs", about):
            fields["scoring"] = "letter"
    if marks := marks and any(question.references for question in questions):
        fields["marking"] = one_of(form, "How answers to open questions are marked", MARKINGS, form.start.marking)
    if matches := marks and fields["marking"] == "match":
        label, about = "A number may be off by, in %", "Of the right answer. It does not apply to dates."
        given = 100 * form.start.tolerance
        tolerance = st.number_input(label, 0.0, 99.0, given, 0.5, key=f"{form.key}-tolerance", help=about, width=220)
        fields["tolerance"] = round(tolerance / 100, 10)
    if matches or has_options:
        about = "It marks the answers that neither match nor plainly conflict, and reads the choice in unclear replies."
        label = "The judge settles what the rules cannot"
        fields["settle"] = st.checkbox(label, form.start.settle, f"{form.key}-settle", about)
    return fields


def _flip_rule(form: Form, outcome: dict[str, Any] | None) -> str:
    """A newly declared outcome is proposed in place of the rule that the form started with."""
    rules = abouts({"meaning": SCORERS["meaning"], **SCORERS})
    default = deciding_scorer(form.start).name
    if outcome:
        rules = {OUTCOME: OutcomeScorer.about, **rules}
        default = default if form.start.outcome else OUTCOME
    return str(
        one_of(form, "What decides whether an answer changed", rules, default if default in rules else "meaning")
    )


def settings_section(form: Form, more_room: bool) -> dict[str, Any]:
    grid = st.grid(4)
    start, sampling, checks = form.start, form.start.sampling, form.start.checks

    room = max(sampling.max_new_tokens, ROOM_AT_ENDPOINT) if more_room else sampling.max_new_tokens

    def number(label: str, value: Any, low: Any, high: Any, about: str) -> Any:
        return grid.number_input(label, low, high, value, key=f"{form.key}-{label}-{value}", help=about)

    fields: dict[str, Any] = {}
    fields["sampling"] = {
        "temperature": number("Temperature", sampling.temperature, 0.0, 2.0, "0 always gives the likeliest reply."),
        "samples": number("Samples", sampling.samples, 1, 100, "Replies to each prompt, for a temperature above 0."),
        "max_new_tokens": number("Longest reply", room, 1, None, "In tokens: about ¾ of a word."),
    }
    fields["variants"] = number("Variants", start.variants, 1, 50, "For each type and question.")
    about = "The share of letters that typo and keyboard change."
    fields["typo_rate"] = number("Typo rate", start.typo_rate, 0.0, 1.0, about)
    about = "The same seed gives the same sample, variants and intervals."
    fields["seed"] = number("Seed", start.seed, None, None, about)
    similarity = number("Least similarity", checks.similarity, 0.0, 1.0, "A paraphrase at or below it is flagged.")
    ratio = number("Most perplexity", checks.perplexity_ratio, 0.1, None, "As a multiple of the original's.")
    about = "The run stops when it has made this many, the judge's and the generator's included. Empty: no cap."
    fields["max_calls"] = number("Most calls", start.max_calls, 1, None, about)
    fields["checks"] = {"similarity": similarity, "perplexity_ratio": ratio}
    about = (
        "A call that an earlier run made is not made again. An endpoint with no Version is trusted for a day, and "
        "never by a run with limits or a baseline."
    )
    fields["cache"] = st.checkbox("Reuse replies from earlier runs", start.cache, f"{form.key}-cache", about)
    about = "No perturbation changes these. Numbers, names, negations, quotations, code and links are always protected."
    fields["protected"] = _lines(form, "Protected terms, one a line", start.protected, about)
    about = "A reply that has one of these is a refusal. Refusals in ordinary English are found in any case."
    fields["refusals"] = _lines(form, "Your assistant's own phrases of refusal, one a line", start.refusals, about)
    return fields


def _lines(form: Form, label: str, given: list[str], about: str) -> list[str]:
    text = st.text_area(label, "\n".join(given), key=f"{form.key}-{label}", help=about)
    return [line.strip() for line in text.splitlines() if line.strip()]


def search_section(form: Form) -> dict[str, Any]:
    about = "For each question, looks for a small, checked edit that changes the answer. It enters no other figure."
    row, start = st.container(horizontal=True, vertical_alignment="bottom"), form.start.search or SearchSpec()
    if not row.checkbox("Search for the worst case", bool(form.start.search), f"{form.key}-search", about):
        return {"search": None}
    about = "As many again are spent on random choice, and on asking again, to compare with."
    key = f"{form.key}-budget"
    budget = row.number_input("Calls for each question", value=start.budget, key=key, help=about, width=220)
    return {"search": start.model_dump() | {"budget": budget}}
