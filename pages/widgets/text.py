"""Showing text from users and models as text. Labels, alerts and captions all render Markdown, so it is escaped."""

import re
from collections.abc import Iterable

import streamlit as st

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Emoji codes, bare addresses and arrows are found after escapes are undone, so an invisible character breaks them up.
_REWRITTEN = re.compile(r"(?<=:)(?=[\w/+-])|(?<=www)(?=\.)|(?<=@)|(?<=[-<>~])(?=[->=])")


def escaped(text: object) -> str:
    """Markdown that shows exactly this text, on one line."""
    return _PUNCTUATION.sub(r"\\\g<0>", _REWRITTEN.sub("\u2060", " ".join(str(text).split())))


def bullets(messages: Iterable[object]) -> str:
    return "\n".join(f"- {escaped(message)}" for message in messages)


def warnings(messages: Iterable[str]) -> None:
    if listed := bullets(messages):
        st.warning(listed if "\n" in listed else listed[2:], icon=":material/warning:")


def verbatim(text: str) -> None:
    st.code(text, language=None, wrap_lines=True)
