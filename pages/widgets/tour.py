"""The guided tour of the recorded demos. Its step is in the address, so a link or a reload reopens it."""

from pathlib import Path
from typing import Literal, NamedTuple

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.assets import load_asset
from core.store.runs import Run

_SCROLL = Path(__file__).with_name("tour.js").read_text(encoding="utf-8")
# The pinned area has no setting for its padding, which would take a tenth of a projector's height.
_SNUG = '<style>[data-testid="stBottomBlockContainer"] { padding-block: 0.5rem; }</style>'


class Step(NamedTuple):
    """The page opens at the text that starts with `mark`, or else at its top."""

    title: str
    text: str
    page: str
    address: dict[str, str]
    mark: str = ""


STEPS = {str(number): Step(**step) for number, step in enumerate(load_asset("tour.toml")["steps"], 1)}


def tour_button(place: DeltaGenerator, kind: Literal["secondary", "tertiary"]) -> None:
    if place.button("Take the tour", icon=":material/tour:", type=kind):
        _go_to(1)


def show_tour(run: Run) -> bool:
    """Draw the step that the address names, pinned below the page. Choosing another run ends the tour."""
    step = STEPS.get(st.query_params.get("tour", ""))
    if not step or step.address["run"] != run.id:
        _end()
        return False
    number = int(st.query_params["tour"])
    st.html(_SNUG)
    with st.bottom.container(border=True, horizontal=True, vertical_alignment="center", wrap=False, key="tour"):
        badge = f":violet-badge[:material/slideshow: Recorded demo, step {number} of {len(STEPS)}]"
        st.markdown(f"{badge} **{step.title}**  \n{step.text}", width="stretch")
        if st.button("Back", "tour-back", icon=":material/arrow_back:", disabled=number == 1):
            _go_to(number - 1)
        if number < len(STEPS) and st.button("Next", "tour-next", icon=":material/arrow_forward:", type="primary"):
            _go_to(number + 1)
        kind: Literal["primary", "tertiary"] = "tertiary" if number < len(STEPS) else "primary"
        st.button("End", "tour-end", on_click=_end, type=kind)
        scroll = st.components.v2.component("tour", js=_SCROLL)
        scroll(key=f"tour-{number}", data={"step": number, "mark": step.mark}, width="content")
    return True


def _go_to(number: int) -> None:
    step = STEPS[str(number)]
    st.switch_page(f"pages/{step.page}.py", query_params={**step.address, "tour": str(number)})


def _end() -> None:
    st.query_params.pop("tour", None)
