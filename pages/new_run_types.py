"""The part of New run that chooses the types of rewording, and defines new ones."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import streamlit as st

from core.errors import InputError
from core.language import LANGUAGES, language_named
from core.pipeline.planning.languages import with_languages
from core.pipeline.planning.purposes import ProposedRun, Shares
from core.pipeline.planning.sources import take_sample
from core.prose import counted
from core.records import TRANSLATION, Question
from core.spec import Guide, Spec, settings_spec
from core.store import library
from core.store.workspace import Workspace
from core.variants.coverage import ALMOST_NONE, LOW, expected_coverage
from core.variants.perturbation import Family, Perturbation
from core.variants.types import TYPES, check_new_name, describe, example
from pages.widgets.errors import explained
from pages.widgets.form import Form
from pages.widgets.text import escaped

_SAMPLE = 50
_Own = TypeVar("_Own")


class Coverage(NamedTuple):
    """Of a sample of the questions: over all of them, and for each language if there are several."""

    size: int
    overall: Shares
    by_language: dict[str, Shares]


def coverage(questions: list[Question], start: Spec, language: str) -> Coverage:
    settings = start.model_dump(include={"seed", "protected", "rewrite"}) | {"language": language}
    sample = take_sample(questions, _SAMPLE, start.seed)
    return Coverage(len(sample), *_coverage(sample, settings))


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


def language_titles() -> dict[str, str]:
    return {language.name: language.title for language in sorted(LANGUAGES.values(), key=lambda own: own.title)}


def own_versions(
    form: Form, kind: str, saved: dict[str, _Own], started: dict[str, _Own], in_words: Callable[[_Own], str]
) -> dict[str, _Own]:
    """The analyst's own templates or types. Where one has changed since the run that is copied, they choose."""
    own, titles = saved | started, {"then": "As it ran", "now": "As it is saved now"}
    for name in started:
        if own[name] != saved.get(name, own[name]):
            versions = {"then": started[name], "now": saved[name]}
            label = f":orange[:material/warning:] The {kind} “{escaped(name)}” has changed since. Which one?"
            captions = [escaped(in_words(version)) for version in versions.values()]
            own[name] = versions[form.choice(st.radio, label, f"{kind}-{name}", titles, "then", captions=captions)]
    return own


def types_section(
    form: Form, whole: Form, workspace: Workspace, proposal: ProposedRun, coverage: Coverage, maker: str
) -> dict[str, Any]:
    """`whole` is the form that holds what makes the variants, which is `maker` until the analyst chooses."""
    start, by_model = proposal.spec, whole.get("generate_by", maker) == "model"
    with form.control("Rewordings", "perturbations"):
        st.caption(
            f"A badge gives the share of {counted(coverage.size, 'question')} from this set that the rules can reword. "
            "The checks of a run turn some variants away, and a type's figures speak only for what it rewords."
        )
    own = own_versions(form, "type", library.own_types(workspace), start.custom_types, _in_words)
    families: dict[Family, list[Perturbation]] = {}
    for name in dict.fromkeys((*TYPES, *own)):
        families.setdefault(describe(name, own).family, []).append(describe(name, own))
    ticked, low = [], []
    for family, kinds in families.items():
        left, right = st.columns([1, 5])
        left.markdown(f"**{family.title}**")
        with right.grid(3, min_column_width=240, gap="xxsmall"):
            for kind in kinds:
                share = None if kind.name in own or (kind.guide and by_model) else coverage.overall[kind.name]
                if _type_field(form, kind, kind.name in start.perturbations, share, coverage):
                    ticked.append(kind.name)
                if share is not None and share < LOW and kind.guide and kind.name in (*ticked, *proposal.left_out):
                    low.append(kind.label)
    if low:
        _offer_generator(whole, low)
    translations = _translations(form, start)
    if st.button("Define a type of your own", icon=":material/add:", type="tertiary"):
        _define(workspace, form)
    custom = {name: own[name] for name in ticked if name in own}
    ordered = [name for name in dict.fromkeys((*TYPES, *own)) if name in ticked]
    return {"perturbations": [*ordered, *translations], "custom_types": custom}


def _type_field(form: Form, kind: Perturbation, default: bool, share: float | None, coverage: Coverage) -> bool:
    label, about = escaped(kind.label), [escaped(kind.about)]
    if pair := example(kind):
        about.append(escaped(f"“{pair[0]}” becomes “{pair[1]}”"))
    if share is not None:
        label += f" :{'red' if share < ALMOST_NONE else 'orange' if share < LOW else 'green'}-badge[{share:.0%}]"
        about += [escaped(f"{title}: {own[kind.name]:.0%}") for title, own in coverage.by_language.items()]
    return form.tick(label, f"tick-{kind.name}", default, help="\n\n".join(about))


def _translations(form: Form, start: Spec) -> list[str]:
    titles = {f"{TRANSLATION}:{code}": title for code, title in language_titles().items()}
    chosen = form.get("translations", [name for name in start.perturbations if name in titles])
    about = "The language model under Making and checking translates each question. Name one that knows these."
    looks = {"format_func": titles.__getitem__, "help": about, "placeholder": "No other language"}
    return list(
        form.field(st.multiselect, "Also ask each question in", "translations", chosen, options=titles, **looks)
    )


def _offer_generator(form: Form, low: list[str]) -> None:
    st.info(
        f"The rules reword under half of your questions for: {', '.join(low)}. A language model may reword more. It "
        "then writes every type above the level of letters, so name a capable chat model under Making and checking: "
        "small ones mostly copy.",
        icon=":material/lightbulb:",
    )
    st.button("Use a language model", on_click=form.set, args=("generate_by", "model"))


def _in_words(guide: Guide) -> str:
    return " ".join([*guide.rules, *(" → ".join(pair) for pair in guide.examples)])


@st.dialog("Define a type of your own", width="medium")
def _define(workspace: Workspace, form: Form) -> None:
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
            form.set(f"tick-{name}", True)
            st.rerun()
    if name in own and row.button("Delete it"):
        library.delete_type(workspace, name)
        st.rerun()
