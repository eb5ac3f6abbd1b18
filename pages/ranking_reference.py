"""A run's reference ranking: seeing it, pairing its names with the models, replacing it and removing it."""

from collections.abc import Mapping

import streamlit as st

from core.analyses.ranking.ranking import Ranking
from core.analyses.ranking.reference import Reference
from core.analyses.ranking.sentences import pairing_in_words
from core.errors import InputError
from core.prose import counted
from core.readers.contestants import REFERENCE, read_reference
from core.readers.formats import FORMATS
from core.readers.unused import about_unused_fields
from core.records import digest
from core.store import runs
from core.store.workspace import Workspace
from pages.access.visitor import may_change
from pages.widgets.errors import explained, show_error
from pages.widgets.file_fields import file_fields
from pages.widgets.paging import page_of
from pages.widgets.text import escaped, warnings

_MODELS_A_PAGE = 6


@st.fragment
def reference_editor(run: runs.Run, ranking: Ranking) -> None:
    """Its keys hold the time of the run's last change, so that saving clears it."""
    stored, key = ranking.reference, f"reference-{run.id}-{run.updated}"
    if stored:
        with st.expander("The saved reference", expanded=bool(stored.fault), key=f"{key}-shown"):
            if may_change() and st.toggle("Change which names are paired", key=f"{key}-pairing"):
                _pair_and_save(run, stored, f"{key}-saved")
            else:
                _show_pairing(stored, stored.matches)
            if may_change() and st.button("Remove the reference", icon=":material/delete:"):
                _save(run, None)
    if not may_change() or not ranking.methods:
        return
    about = "Two columns: model, and a score (higher is better) or a rank. Or the models alone, the best first."
    label = "Replace the reference" if stored else "A reference ranking"
    if file := st.file_uploader(label, list(FORMATS), key=key, help=about):
        with explained(), st.container(border=True):
            table = file_fields(file.name, file.getvalue(), file.file_id)
            warnings([*table.warnings, *about_unused_fields(table, REFERENCE)])
            scores = read_reference(table)
            st.caption("Check the names and the order. Nothing is saved until you press Save.")
            _pair_and_save(run, Reference(scores, ranking.graphs.models), f"{key}-{digest(scores)}")


def _pair_and_save(run: runs.Run, reference: Reference, key: str) -> None:
    # The fields of other pages of the list are not drawn and lose their state, so the pairing has its own.
    pairing: dict[str, str] = st.session_state.setdefault(f"{key}-pairs", dict(reference.matches))
    _show_pairing(reference, pairing)
    _pairing_fields(reference, pairing, key)
    try:
        renamed = Reference(reference.renamed(pairing), reference.models)
    except InputError as error:
        show_error(error)
        return
    if renamed.fault:
        st.info(escaped(f"{renamed.fault} Pair more of its names with the models, or upload another file."))
    if st.button("Save the reference", f"{key}-save", type="primary", disabled=bool(renamed.fault)):
        _save(run, dict(renamed.scores))


def _show_pairing(reference: Reference, pairing: Mapping[str, str]) -> None:
    st.write(pairing_in_words(reference, pairing))
    st.dataframe(reference.rows(pairing), hide_index=True, alt="The reference's names, beside the ranked models")


def _pairing_fields(reference: Reference, pairing: dict[str, str], key: str) -> None:
    """The models that did not match come first."""

    def paired(model: str, field: str) -> None:
        pairing.pop(model, None)
        if st.session_state[field] is not None:
            pairing[model] = st.session_state[field]

    suggestions = reference.suggestions_beside(pairing)
    if alike := {model: name for model, name in suggestions.items() if model in reference.spelt_alike}:
        label = f"Accept where only the owner or the punctuation differs: {counted(len(alike), 'suggestion')}"
        st.button(label, f"{key}-alike", on_click=pairing.update, args=(alike,), icon=":material/link:")
    models = sorted(reference.models, key=lambda model: model in reference.matches)
    grid = st.grid(2)
    for model in models[page_of(len(models), _MODELS_A_PAGE, key)]:
        place, field = grid.container(gap=None), f"{key}-model-{model}"
        st.session_state[field] = pairing.get(model)
        names, blank = list(reference.places), "Choose its name in the reference"
        place.selectbox(
            escaped(model), names, None, key=field, placeholder=blank, on_change=paired, args=(model, field)
        )
        if name := suggestions.get(model):
            label = escaped(f"Is it “{name}”? Pair them")
            place.button(
                label,
                f"{key}-use-{model}",
                on_click=pairing.update,
                args=({model: name},),
                type="tertiary",
                icon=":material/link:",
            )


def _save(run: runs.Run, scores: dict[str, float] | None) -> None:
    runs.set_reference(Workspace(), run.id, scores)
    st.rerun()
