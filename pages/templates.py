"""Templates: what exactly will the model see?"""

from functools import partial

import streamlit as st

from core.pipeline.planning.sources import read_sources
from core.spec import Columns
from core.store import library
from core.store.workspace import Workspace
from core.variants.templates import BUILT_IN, PLACEHOLDER, check_template, render, template_title
from pages.access.visitor import may_change
from pages.widgets.delete import delete_menu
from pages.widgets.errors import explained
from pages.widgets.sources import question_sources
from pages.widgets.text import escaped, verbatim

# A text area sends its text only on Ctrl+Enter or on losing the focus. This presses those keys after a pause in typing.
SEND_WHILE_TYPING = """<script>
window.promptswaySend ??= (event) => {
  if (!event.target.matches(".st-key-draft textarea")) return;
  clearTimeout(window.promptswayPause);
  const keys = {key: "Enter", ctrlKey: true, bubbles: true};
  window.promptswayPause = setTimeout(() => event.target.dispatchEvent(new KeyboardEvent("keydown", keys)), 300);
};
document.addEventListener("input", window.promptswaySend);
</script>"""


def edit(name: str, text: str) -> None:
    st.session_state.update({"draft-name": name, "draft": text})


workspace = Workspace()
st.title("Templates")
st.write(
    "A template is the text around a question. A run asks each question through every template that you tick, and a "
    "stable model answers alike under all of them. A chat model gets the prompt as the user's message."
)
sources = question_sources(workspace)
left, right = st.columns([1, 2])
source = left.selectbox("Preview with", list(sources), format_func=sources.__getitem__)
questions = read_sources([source], Columns(), workspace).questions[:200]
question = right.selectbox("Question", questions, format_func=lambda question: f"{question.id}. {question.text}")

with st.card("Write your own", height="content"):
    left, right = st.columns(2, gap="medium")
    st.session_state.setdefault("draft", f"You are our customer assistant. Answer briefly.\n\n{PLACEHOLDER}")
    about = f"Write {PLACEHOLDER} where the question belongs. Everything else is sent as typed, other braces too."
    text = left.text_area("Template", key="draft", height=150, help=about, persist_state="session")
    with right:
        st.caption("The exact prompt")
        verbatim(render(text, question))
        if PLACEHOLDER not in text:
            st.warning(f"The question is missing. Write {PLACEHOLDER} where it belongs.")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input("Name", key="draft-name", placeholder="support", width=300, live=True).strip()
        taken = name in library.own_templates(workspace)
        label = "Replace template" if taken else "Save template"
        save = st.button(label, type="primary", key="save", disabled=not may_change())
    if save:
        with explained():
            check_template(name, text)
            library.save_template(workspace, name, text)
            st.success(f"Saved. You can now tick “{escaped(name)}” in New run, under Change the settings.")
            st.page_link("pages/new_run.py", label="Back to New run", icon=":material/arrow_back:")
    st.html(SEND_WHILE_TYPING, unsafe_allow_javascript=True)

if own := library.own_templates(workspace):
    st.header("Yours")
    grid = st.grid(2, min_column_width=420)
    for name, text in own.items():
        with grid.card(escaped(name)):
            verbatim(render(text, question))
            row = st.container(horizontal=True)
            row.button("Edit", key=f"edit-{name}", on_click=edit, args=(name, text), icon=":material/edit:")
            if may_change():
                with row:
                    delete_menu("template", name, partial(library.delete_template, workspace), "Its runs keep it.")

st.header("The paper's eight")
grid = st.grid(2, min_column_width=420)
for name, template in BUILT_IN.items():
    with grid.card(template_title(name), caption=template.about):
        verbatim(render(template.text, question))
