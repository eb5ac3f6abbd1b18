"""The part of New run that chooses perturbation types, defines new ones and previews them."""

from typing import Any

import streamlit as st

from core.errors import InputError
from core.language import language_named
from core.pipeline.planning.languages import with_languages
from core.pipeline.planning.plan import Plan
from core.pipeline.planning.sources import take_sample
from core.prose import counted
from core.records import REPEAT, TRANSLATION, Question
from core.report.diff import highlighted
from core.spec import Guide, settings_spec
from core.store import library, work
from core.store.runs import Run, get_run
from core.store.workspace import Workspace
from core.variants.coverage import ALMOST_NONE, LOW, expected_coverage
from core.variants.templates import question_block, wordings
from core.variants.types import TYPES, check_new_name, describe, example
from pages.new_run_form import Form, language_titles, own_versions
from pages.widgets.errors import explained
from pages.widgets.launch import start
from pages.widgets.progress import live_progress
from pages.widgets.text import escaped
from pages.widgets.variant_card import STATUS_BADGES, wording

_SAMPLE = 50

Shares = dict[str, float | None]


def type_fields(form: Form, questions: list[Question], language: str, may_propose: bool) -> dict[str, Any]:
    """If the form `may_propose`, it does not tick a type whose rules can reword almost none of the questions."""
    own = own_versions(form, "type", library.own_types(form.workspace), form.start.custom_types, _in_words)
    settings = form.start.model_dump(include={"seed", "protected", "rewrite"}) | {"language": language}
    shares, by_language = _coverage(take_sample(questions, _SAMPLE, form.start.seed), settings)
    by_model = st.session_state.get(form.maker_key, form.maker) == "model"
    grid, ticked, low = st.grid(3, min_column_width=300), [], []
    for name in dict.fromkeys((*TYPES, *own)):
        kind, share = describe(name, own), None if name in own else shares[name]
        is_sparse = share is not None and share < ALMOST_NONE and not (kind.guide and form.maker == "model")
        dropped = may_propose and is_sparse and name in form.start.perturbations
        with grid.container(gap="xxsmall"):
            key = f"{form.key}-type-{name}{'-sparse' * dropped}"
            if st.checkbox(f"**{escaped(name)}**", name in form.start.perturbations and not dropped, key):
                ticked.append(name)
            if share is not None and not (kind.guide and by_model):
                label = f"Rules reword about {share:.0%}"
                st.badge(label, color="red" if share < ALMOST_NONE else "orange" if share < LOW else "green")
                low += [name] * bool(share < LOW and kind.guide and name in (*ticked, *form.start.perturbations))
                if by_language:
                    st.caption(escaped(" · ".join(f"{title} {own[name]:.0%}" for title, own in by_language.items())))
            st.caption(escaped(kind.about))
            if pair := example(kind):
                wording(" → ".join(highlighted(*pair)), ".875rem")
    st.caption(
        f"The shares are of {counted(min(len(questions), _SAMPLE), 'question')} from this set. The checks of a run "
        "turn some variants away, and a type's figures speak only for the questions that it rewords."
    )
    if low:
        _offer_generator(form, low, [name for name in low if name not in ticked])
    translations = _translations(form)
    if st.button("Define a type of your own", icon=":material/add:", type="tertiary"):
        _define(form.workspace, form.key)
    custom = {name: own[name] for name in ticked if name in own}
    return {"perturbations": [*ticked, *translations], "custom_types": custom}


def _translations(form: Form) -> list[str]:
    titles = {f"{TRANSLATION}:{code}": title for code, title in language_titles().items()}
    start = [name for name in form.start.perturbations if name in titles]
    about = "The language model under “What makes the variants” translates each question. Name one that knows these."
    label, key = "Also ask each question in", f"{form.key}-translations"
    return st.multiselect(label, list(titles), start, titles.__getitem__, key, about, placeholder="No other language")


@st.cache_data(max_entries=20, show_spinner="Trying the rules on your questions")
def _coverage(questions: list[Question], settings: dict[str, Any]) -> tuple[Shares, dict[str, Shares]]:
    """Over all the questions, and for each language if there are several."""
    spec = settings_spec("New run", **settings)
    questions = with_languages(questions, spec)

    def shares(own: list[Question]) -> Shares:
        return {name: expected_coverage(own, kind, spec) for name, kind in TYPES.items()}

    codes = sorted({str(question.language) for question in questions})
    parts = {code: [own for own in questions if own.language == code] for code in codes if codes[1:]}
    return shares(questions), {language_named(code).title: shares(own) for code, own in parts.items()}


def _offer_generator(form: Form, low: list[str], unticked: list[str]) -> None:
    left = f" Not ticked: {', '.join(unticked)}." if unticked else ""
    st.info(
        f"The rules reword under half of your questions for {', '.join(low)}.{left} A language model may reword more. "
        "It then writes every type above the level of letters, so name a capable chat model: small ones mostly copy.",
        icon=":material/lightbulb:",
    )
    taken = {form.maker_key: "model", f"{form.maker_key}-shown": True}
    st.button("Use a language model", on_click=st.session_state.update, args=(taken,))


def preview(workspace: Workspace, plan: Plan, pressed: bool) -> None:
    """The preview is a small run of its own, since the dashboard's process has no models."""
    if pressed:
        st.session_state["preview"] = start(workspace, plan.as_preview())
    try:
        run = get_run(workspace, st.session_state.get("preview", ""))
    except InputError:  # There is none, or it has expired.
        return
    with st.card("Preview", caption="One variant of each type, for a few of your questions.", height="content"):
        if run.active:
            live_progress(run.id)
        elif run.status != "done":
            st.error(escaped(run.message or "The preview was stopped."))
        else:
            for question in work.load_questions(workspace, run.id):
                _show_question(workspace, run, question)


def _show_question(workspace: Workspace, run: Run, question: Question) -> None:
    original = question_block(question.text, question.context)
    variants = work.load_variants(workspace, run.id, [question.id])
    with st.container(border=True, gap="xxsmall"):
        wording(f"<b>{highlighted(original, original)[0]}</b>")
        for name in (name for name in run.spec.perturbations if name != REPEAT):
            of_type = [variant for variant in variants if variant.type == name]
            # "accepted" sorts before "flagged", and that before "rejected".
            best = min(of_type, key=lambda variant: variant.status, default=None)
            left, right = st.columns([1, 4])
            left.markdown(f"{escaped(name)} {STATUS_BADGES[best.status] if best else ''}")
            with right, st.container(gap=None):
                if best is None:
                    st.caption(escaped(next(iter(work.notes(workspace, run.id, f"variants:{name}", question.id)), "")))
                    continue
                wording(highlighted(*wordings(question, best))[1])
                if reasons := [check["reason"] for check in best.checks.values() if not check["passed"]]:
                    st.caption(escaped(" ".join(reasons)))


def _in_words(guide: Guide) -> str:
    return " ".join([*guide.rules, *(" → ".join(pair) for pair in guide.examples)])


@st.dialog("Define a type of your own", width="medium")
def _define(workspace: Workspace, form: str) -> None:
    own = library.own_types(workspace)
    name = st.selectbox("Name", list(own), None, placeholder="Type a name, such as legalese", accept_new_options=True)
    start = own.get(name or "")
    saved_rules = "\n".join(start.rules) if start else ""
    rules = st.text_area("Rules, one a line", saved_rules, placeholder="Rewrite it as a contract would.")
    examples = []
    for number, pair in enumerate([*(start.examples if start else []), ["", ""], ["", ""]], 1):
        left, right = st.columns(2)
        original = left.text_input(f"Example {number}", pair[0])
        examples.append([original, right.text_input(f"Its rewrite {number}", pair[1])])
    st.caption("A language model follows these. Small ones follow them poorly, so preview the result.")
    row = st.container(horizontal=True)
    if row.button("Save this type", type="primary"):
        with explained():
            name = (name or "").strip()
            check_new_name(name)
            filled = [pair for pair in examples if any(map(str.strip, pair))]
            if not rules.strip() or not all(text.strip() for pair in filled for text in pair):
                raise InputError("Give at least one rule, and both halves of each example.")
            lines = [line.strip() for line in rules.split("\n") if line.strip()]
            library.save_type(workspace, name, Guide(rules=lines, examples=filled))
            st.session_state[f"{form}-type-{name}"] = True
            st.rerun()
    if name in own and row.button("Delete it"):
        library.delete_type(workspace, name)
        st.rerun()
