"""The button that tests whether local models work here, and why a GPU cannot be used."""

import json

import streamlit as st

from core.models.hardware import hardware
from core.pipeline.self_test import SelfTest
from core.processes import last_line, run_module

from .text import escaped


def gpu_fault() -> None:
    machine = hardware()
    if machine.gpu_fault:
        st.warning(escaped(machine.gpu_fault))
    if machine.gpu_command:
        st.code(machine.gpu_command, None, wrap_lines=True)


@st.fragment
def test_button(key: str) -> None:
    about = "Takes a small random model through a run, with no download, and checks its answers."
    if st.button("Test this machine", key, icon=":material/speed:", type="tertiary", help=about):
        _test()


def _test() -> None:
    """The command is run, since its model's folder is not one that a shared dashboard allows."""
    with st.spinner("Testing. This takes under a minute.", show_time=True):
        done = run_module("core", "doctor", "--test", "--json")
    found = json.loads(done.stdout or "{}")
    if "test" not in found:
        st.error(escaped(f"The test could not start. {found.get('error') or last_line(done.stderr)}"))
        return
    passed = found["test"].pop("passed")
    lines = [f"- {escaped(line)}" for line in SelfTest(**found["test"]).findings]
    heading = "**The test passed.**" if passed else "**The test found a fault.**"
    (st.success if passed else st.warning)("\n".join([heading, *lines]))
