"""Ranking from verdicts or answers that the analyst already has."""

from pathlib import Path, PurePath

import streamlit as st
from streamlit.typing import UploadedFile

from core.errors import InputError
from core.models.hardware import hardware
from core.pipeline.planning.paths import anchor_paths
from core.pipeline.planning.plan import plan_run, store_run
from core.prose import counted
from core.readers.formats import FORMATS
from core.readers.verdicts import FIELDS, verdict_columns, verdict_warnings
from core.records import digest
from core.spec import RankingSpec, parse_spec
from core.store.workspace import Workspace
from pages.widgets.errors import explained, show_error
from pages.widgets.file_fields import cached_table, column_field, layout_fields
from pages.widgets.form import Form
from pages.widgets.launch import launch
from pages.widgets.model_fields import helper_fields, pairwise_fields
from pages.widgets.sources import question_sources
from pages.widgets.text import warnings


def given_files(expanded: bool) -> None:
    with st.expander("Rank verdicts or answers that you already have", expanded, icon=":material/upload_file:"):
        verdicts, answers = st.tabs(["Verdicts", "Answers"], key="given", on_change="rerun")
        if answers.open:
            with answers, explained():
                _answers()
        else:
            with verdicts, explained():
                about = "Arena, Arena-Hard, AlpacaEval, MT-Bench, FastChat and LLMFAO files are read as they are."
                key = f"verdicts-{st.session_state.get('files-ranked', 0)}"
                label = "A file with one verdict a row: model_a, model_b and winner"
                if file := st.file_uploader(label, list(FORMATS), key=key, help=about):
                    _verdicts(file)


def _verdicts(file: UploadedFile) -> None:
    """A file is ranked at once if nothing in it had to be guessed or left out."""
    hints, workspace = layout_fields(file.name, file.getvalue(), file.file_id), Workspace()
    table = cached_table(file.name, file.getvalue(), hints)
    found, columns = verdict_columns(table, {}), dict[str, str]()
    is_plain = "question" in found and not (hints.given or table.warnings or verdict_warnings(table, {}))

    def planned() -> str:
        given = {
            "name": PurePath(file.name).stem or file.name,
            "ranking": {"verdicts": file.name, "columns": columns},
            "columns": hints.given,
        }
        return store_run(workspace, plan_run(workspace, parse_spec(given, "Ranking"), {file.name: file.getvalue()}))

    try:
        run = planned() if is_plain else None
    except InputError as error:
        run = None
        show_error(error)
    if run is None:
        st.write("Say which column holds what. Without a question column there is a ranking, but no cycles.")
        grid, key = st.grid(4), digest(file.file_id, table.columns)[:8]
        for field in FIELDS:
            label = field.replace("_", " ").capitalize()
            chosen = column_field(grid, label, table.columns, found.get(field, ""), f"{key}-{field}")
            if chosen != found.get(field, ""):  # A winner's column that is named overrides the two orders.
                columns[field] = chosen
        warnings([*table.warnings, *verdict_warnings(table, columns)])
        run = planned() if st.button("Rank", type="primary") else None
    if run:
        st.session_state["files-ranked"] = st.session_state.get("files-ranked", 0) + 1
        st.query_params.from_dict({"run": run})
        st.rerun()


def _answers() -> None:
    about = "FastChat's model_answer files, or a table with the columns question, model and answer."
    files = st.file_uploader("The answers of two or more models", list(FORMATS), True, help=about)
    if not files:
        return
    hints, workspace = layout_fields(files[0].name, files[0].getvalue(), files[0].file_id), Workspace()
    sources = {"": "The answers' own question column"} | question_sources(workspace)
    about = "Where the answers give only ids, as FastChat's do, first upload their questions on the Questions page."
    source = st.selectbox("The questions", list(sources), format_func=sources.__getitem__, help=about)
    form = Form.in_tab("given")
    given = {
        "name": f"Ranking of {PurePath(files[0].name).stem}",
        "questions": [source] if source else [],
        "columns": hints.given,
        "judge": helper_fields(form, "judge", hardware().proposed("judge")),
    }
    given["ranking"] = pairwise_fields(form, RankingSpec()) | {"answers": [file.name for file in files]}
    if not form.is_complete:
        st.caption("The judge can be run once it is filled in.")
        return
    spec = anchor_paths(parse_spec(given, "Ranking"), Path.cwd())
    plan = plan_run(workspace, spec, {file.name: file.getvalue() for file in files})
    size = f"{counted(len(plan.spec.models), 'model')} on {counted(len(plan.questions), 'question')}"
    st.write(f"**Up to {counted(plan.cost.judge, 'judge call')}**, for {size}.")
    warnings(plan.warnings)
    if st.button("Run the judge", type="primary", icon=":material/play_arrow:"):
        launch(workspace, plan)
