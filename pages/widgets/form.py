"""Fields that never forget, and that show a fault by the control that mends it.

Streamlit drops a widget's value once it is not drawn. Here a field shows what the analyst last set, which is kept in a
plain dictionary, and until then it follows its default.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple, Self, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.errors import InputError, SettingsError
from core.prose import capitalised, exact

from .text import escaped

_Option = TypeVar("_Option")
_KEYED = re.compile(r"([a-z_]+(?:\[\d+\])?(?:\.[a-z_]+)*): (.*)", re.DOTALL)


class Control(NamedTuple):
    """`where` names its part of the page, and `slot` is the container under it."""

    label: str
    where: str
    slot: DeltaGenerator


@dataclass
class Drawing:
    """What one drawing of a form has met. Controls go by their keys in a run file."""

    controls: dict[str, Control] = field(default_factory=dict)
    empty: list[str] = field(default_factory=list)
    faulty: list[str] = field(default_factory=list)
    row: DeltaGenerator | None = None


@dataclass(frozen=True)
class Form:
    """A field is named by its key in a run file, less the `path` to its section. `scope` sets apart the values of
    fields that share a name."""

    values: dict[str, Any]
    scope: str
    path: str = ""
    where: str = ""
    drawing: Drawing = field(default_factory=Drawing)

    @classmethod
    def in_tab(cls, scope: str) -> Self:
        """One that lasts as long as the browser's tab."""
        return cls(st.session_state.setdefault(f"form-{scope}", {}), scope)

    def within(self, scope: object) -> Self:
        return replace(self, scope=f"{self.scope}/{scope}")

    def section(self, name: str) -> Self:
        return replace(self.within(name), path=f"{self.path}{name}.")

    def under(self, where: str) -> Self:
        return replace(self, where=where)

    def key(self, name: str) -> str:
        return f"{self.scope}/{name}"

    def get(self, name: str, default: Any = None) -> Any:
        return self.values.get(self.key(name), default)

    def set(self, name: str, value: Any) -> None:
        """A value that the address gave is changed there too, or a reload would bring the old one back."""
        self.values[self.key(name)] = value
        if st.query_params.get(name, value) != value:
            st.query_params[name] = value

    def forget(self, name: str) -> None:
        """With every field within it."""
        for key in [key for key in self.values if f"{key}/".startswith(f"{self.key(name)}/")]:
            del self.values[key]

    @contextmanager
    def row(self) -> Iterator[None]:
        """Fields side by side, with their faults under the whole row."""
        self.drawing.row = st.container(gap="xsmall")
        try:
            with self.drawing.row.container(horizontal=True, vertical_alignment="bottom"):
                yield
        finally:
            self.drawing.row = None

    def control(self, label: str, name: str) -> DeltaGenerator:
        """A place for whatever sets a key, where its faults will be shown."""
        slot = self.drawing.row or st.container(gap="xsmall")
        self.drawing.controls[(self.path + name).rstrip(".")] = Control(label, self.where, slot)
        return slot

    def field(self, widget: Callable[..., Any], label: str, name: str, value: Any, **settings: Any) -> Any:
        key = self.key(name)

        # Setting it needlessly would undo what is being typed.
        if key not in st.session_state or st.session_state[key] != value:
            st.session_state[key] = value
        slot = self.control(label, name)
        with nullcontext() if self.drawing.row else slot:
            widget(label, key=key, on_change=lambda: self.set(name, st.session_state[key]), **settings)
        return value

    def text(
        self, label: str, name: str, default: str | None, needed: bool = False, tall: bool = False, **settings: Any
    ) -> str:
        """A `needed` one is no fault while it is empty, until the form is `insist`ed on."""
        widget = st.text_area if tall else st.text_input
        text: str = self.field(widget, label, name, self.get(name, default or ""), **settings).strip()
        if needed and not text:
            self.drawing.empty.append(self.path + name)
        return text

    def lines(self, label: str, name: str, default: Sequence[str], **settings: Any) -> list[str]:
        text = self.text(label, name, "\n".join(default), tall=True, **settings)
        return [line.strip() for line in text.splitlines() if line.strip()]

    def tick(self, label: str, name: str, default: object, **settings: Any) -> bool:
        return bool(self.field(st.checkbox, label, name, self.get(name, bool(default)), **settings))

    def choice(
        self,
        widget: Callable[..., Any],
        label: str,
        name: str,
        titles: Mapping[_Option, str],
        default: _Option,
        **settings: Any,
    ) -> _Option:
        chosen: _Option = self.get(name, default)
        chosen = chosen if chosen in titles else default
        self.field(widget, label, name, chosen, options=list(titles), format_func=titles.__getitem__, **settings)
        return chosen

    def ticks(self, label: str, name: str, options: Mapping[str, tuple[str, str]], ticked: Sequence[str]) -> list[str]:
        """Each option has its title and its help, in Markdown."""
        with self.control(label, name):
            st.markdown(f"**{label}**")
            grid, found = st.grid(4, min_column_width=200, gap="xxsmall"), []
        for option, (title, about) in options.items():
            with grid:
                if self.section(name).tick(title, f"tick-{option}", option in ticked, help=about):
                    found.append(option)
        return found

    def number(
        self, label: str, name: str, default: float | None, bounds: Sequence[float | None], step: float, **settings: Any
    ) -> Any:
        """A whole number if `step` is one. With a placeholder it may be empty. Streamlit's own bounds would keep the
        last good number in use, while the field showed another."""
        given = self.get(name, default)
        if given is None and "placeholder" not in settings:
            given = default
        given = given if given is None else type(step)(given)
        shape = {"step": step, "format": "%g" if isinstance(step, float) else None}
        self.field(partial(st.number_input, value=None), label, name, given, **shape, **settings)
        low, high = bounds
        if given is None or ((low is None or given >= low) and (high is None or given <= high)):
            return given
        allowed = f"of {exact(low or 0)} or more" if high is None else f"from {exact(low or 0)} to {exact(high)}"
        self.fault(name, f"type a number {allowed}, and not {exact(given)}.")
        return default

    def fault(self, name: str, text: str) -> bool:
        """Show it by the control of this key, or else of its section. Returns whether there is one."""
        key, drawing = (self.path + name).rstrip("."), self.drawing
        while key not in drawing.controls and (section := re.fullmatch(r"(.+)[.\[].*", key)):
            key = section[1]
        if key in drawing.controls and key not in (*drawing.faulty, *drawing.empty):
            drawing.faulty.append(key)
            _show(drawing.controls[key], text)
        return key in drawing.controls

    @contextmanager
    def placing(self, files: Mapping[str, str] | None = None) -> Iterator[None]:
        """Show bad input by its control, where its message starts with a key or with the name of one of the `files`,
        which are given with their keys. Any other is shown where it was met."""
        try:
            yield
        except InputError as error:
            for name, text in _faults(error, files or {}):
                if not self.fault(name, text):
                    self.drawing.faulty.append("")
                    st.error(escaped(capitalised(text)), icon=":material/error:")

    def insist(self) -> bool:
        """Make a fault of each needed field that is empty. Returns whether the form is fit to use."""
        for key in self.drawing.empty:
            _show(self.drawing.controls[key], "fill this in.")
        return self.is_complete

    @property
    def is_complete(self) -> bool:
        return not (self.drawing.empty or self.drawing.faulty)


def _faults(error: InputError, files: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    for name, text in error.faults.items() if isinstance(error, SettingsError) else [("", str(error))]:
        if not name and (file := next(filter(text.startswith, files), None)):
            yield files[file], text
        elif not name and (keyed := _KEYED.fullmatch(text)):
            yield keyed[1], keyed[2]
        else:
            yield name, text


def _show(control: Control, text: str) -> None:
    control.slot.error(f"**{escaped(control.label)}:** {escaped(text)}", icon=":material/error:")
