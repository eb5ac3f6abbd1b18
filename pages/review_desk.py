"""One tab's place in a queue, and all that it writes to the log."""

import secrets
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import streamlit as st

from core.records import Decision
from core.results.results import Results
from core.review import undoing
from core.review.claims import Claims
from core.review.record import in_words, size_of
from core.review.writing import ClashError, colleagues_overturned, write
from core.store.decisions import load_log
from core.store.workspace import Workspace
from pages.access.visitor import may_change, reviewer
from pages.widgets.errors import explained
from pages.widgets.text import escaped

_CLAIMS = Claims()
_RECENT_SECONDS = 10 * 60


class Asking(NamedTuple):
    """What is done only once the reviewer has said yes."""

    title: str
    text: str
    yes: str
    then: Callable[[], object]


@st.cache_resource(scope="session", on_release=_CLAIMS.release, show_spinner=False)
def _tab_id() -> str:
    """A tab that is closed gives its card up."""
    return secrets.token_hex(8)


@dataclass(frozen=True)
class Desk:
    """Every action names what it is about, and never a position, which a colleague's decision could shift."""

    results: Results
    queue: str

    @property
    def run(self) -> str:
        return self.results.run.id

    @property
    def log(self) -> Sequence[Decision]:
        return self.results.review.log

    def card_among(self, ids: Sequence[str], listing: object = None) -> int:
        """The place of the card to show: the one on the screen, or else the next that no colleague has. Those that
        this tab has passed go to the back."""
        shown_in, shown = st.session_state.get(self._key("card"), (None, None))
        wanted = st.session_state.pop("first-in-review", None) or (shown if shown_in == listing else None)
        passed = {id_: place for place, id_ in enumerate(self._kept("passed"))}
        order = sorted(ids, key=lambda id_: (id_ != wanted, passed.get(id_, -1)))
        place, rival = 0, None
        if may_change() and self.queue != "opinion":
            place, rival = _CLAIMS.take(_tab_id(), reviewer(), [(self.run, id_) for id_ in order], order[0] == wanted)
        if rival:
            st.caption(f":material/group: {escaped(rival)} has this card open too.")
        st.session_state[self._key("card")] = listing, order[place]
        return ids.index(order[place])

    def skip(self, *ids: str) -> None:
        passed, moved = self._kept("passed"), set(ids)
        passed[:] = [*(id_ for id_ in passed if id_ not in moved), *ids]
        st.session_state.pop(self._key("card"), None)

    def record(self, lines: Callable[[str], Sequence[Decision]], note_key: str) -> None:
        """`lines` takes the note, which serves one action."""
        made = lines(st.session_state.get(note_key, ""))
        st.session_state[note_key] = ""
        attempt = partial(self._attempt, partial(write, Workspace(), self.run, made, reviewer()), len(self.log))
        # A card says who decided it, but a selection can reach beyond the page.
        if size_of(self.results.review, made) > 1 and (theirs := colleagues_overturned(self.log, made, reviewer())):
            st.session_state["asking"] = Asking(
                "Overturn a colleague?", f"This overturns {theirs}.", "Overturn", attempt
            )
        else:
            attempt()
        self.skip(*(entry.subject for entry in made))

    def done(self, action: str) -> None:
        self._kept("actions").append(action)

    def undo_buttons(self) -> str:
        """Returns what they would do, in words. Their keys name the action, so each does only what was said."""
        said = []
        last, undone = (
            undoing.undoable(self.log, reviewer(), self._kept("actions")),
            undoing.redoable(self.log, reviewer()),
        )
        for name, shortcut, lines, act in (("Undo", "U", last, self._undo), ("Redo", "Y", undone, self._redo)):
            key, usable = f"{name}-{lines[0].action if lines else ''}", bool(lines) and may_change()
            st.button(name, key, on_click=act, args=(lines,), shortcut=shortcut, disabled=not usable)
            if usable:
                said.append(f"**{name}:** {escaped(in_words(self.results.review, lines))}.")
        return " ".join(said)

    def _undo(self, lines: list[Decision]) -> None:
        first, what = lines[0], in_words(self.results.review, lines)

        def undo() -> None:
            undoing.undo(Workspace(), self.run, reviewer(), first.action)
            st.session_state["first-in-review"] = first.subject

        is_recent = first.action in self._kept("actions") and time.time() - first.at < _RECENT_SECONDS
        if is_recent and size_of(self.results.review, lines) == 1:
            undo()
        else:
            when = time.strftime("%d %b %Y at %H:%M", time.localtime(first.at))
            st.session_state["asking"] = Asking("Undo this?", f"By {first.who}, on {when}: {what}.", "Undo it", undo)

    def _redo(self, lines: list[Decision]) -> None:
        self._attempt(partial(undoing.redo, Workspace(), self.run, reviewer(), lines[0].action), 0)
        self.skip(*(entry.subject for entry in lines))

    def _attempt(self, act: Callable[[int], str], seen: int) -> None:
        """`act` takes the length of the log that the reviewer has seen."""
        try:
            self.done(act(seen))
        except ClashError as clash:
            again = partial(self._attempt, act, len(load_log(Workspace(), self.run)))
            st.session_state["asking"] = Asking("Someone was there first", str(clash), "Overturn it", again)

    def _key(self, name: str) -> str:
        return f"desk-{name}-{self.run}-{self.queue}"

    def _kept(self, name: str) -> list[str]:
        return st.session_state.setdefault(self._key(name), [])  # type: ignore[no-any-return]


def card_buttons(
    desk: Desk,
    card: str,
    choices: dict[str, str],
    lines: Callable[[str, str], Sequence[Decision]],
    more: Callable[[], object] = lambda: None,
) -> None:
    """`choices` gives the titles of two decisions, and `lines` takes a decision and a note.

    The keys name the card and its state, so a key that is pressed twice cannot decide what has not been seen.
    """
    note_key = f"note-{card}"
    held = desk.results.review.decided.get(card)
    with st.container(horizontal=True, vertical_alignment="center"):
        for (decision, title), shortcut in zip(choices.items(), "AX", strict=True):
            key, args = f"{title}-{desk.queue}-{card}-{held and held.action}", (partial(lines, decision), note_key)
            st.button(
                title,
                key,
                on_click=desk.record,
                args=args,
                shortcut=shortcut,
                type="primary",
                disabled=not may_change(),
            )
        st.button("Skip", f"skip-{card}", on_click=desk.skip, args=(card,), shortcut="S")
        more()
        said = desk.undo_buttons()
        note_field(note_key)
    st.caption(said)


def note_field(key: str) -> None:
    hint = "A note, if you like"
    st.text_input("Note", key=key, placeholder=hint, label_visibility="collapsed", disabled=not may_change())


def nothing_here(desk: Desk, message: str) -> None:
    st.success(escaped(message))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(desk.undo_buttons())


def show_question() -> None:
    if asking := st.session_state.pop("asking", None):
        st.dialog(asking.title)(_ask)(asking)


def _ask(asking: Asking) -> None:
    st.write(escaped(asking.text))
    with st.container(horizontal=True), explained():
        if st.button("Leave it", type="primary"):
            st.rerun()
        if st.button(asking.yes):
            asking.then()
            st.rerun()
