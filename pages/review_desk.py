"""One tab's place in a queue, and all that it writes to the log."""

import secrets
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple, TypeVar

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
from pages.widgets.text import escaped

_CLAIMS = Claims()
_RECENT_SECONDS = 10 * 60
_Card = TypeVar("_Card")


class Asking(NamedTuple):
    """What is done only once the reviewer has said yes."""

    title: str
    text: str
    yes: str
    then: Callable[[], object]


class OnScreen(NamedTuple):
    """A card, with the list that it came from and the length that the log had when it came up."""

    id: str
    card: Any
    listing: object
    seen: int


@dataclass
class Bookmark:
    """What a tab keeps of a queue. It is one object, because Streamlit can end a callback at any use of the session's
    state, and what follows a write must not be lost."""

    shown: OnScreen | None = None
    passed: list[str] = field(default_factory=list)
    actions: list[str] = field(default_factory=list)
    edit_answer: dict[str, Any] = field(default_factory=dict)


@st.cache_resource(scope="session", on_release=_CLAIMS.release, show_spinner=False)
def _tab_id() -> str:
    """A tab that is closed gives its card up."""
    return secrets.token_hex(8)


class Desk:
    """One drawing of the page. It acts once at most, since a second key was pressed at a screen that was out of date.

    Every action names what it is about, and never a position, which a colleague's decision could shift.
    """

    def __init__(self, results: Results, queue: str) -> None:
        self.results, self.queue, self.run, self.log = results, queue, results.run.id, results.review.log
        self.bookmark: Bookmark = st.session_state.setdefault(f"desk-{self.run}-{queue}", Bookmark())
        self.drawing, self.seen = secrets.token_hex(8), len(self.log)
        self._acting, self._has_acted = threading.Lock(), False

    def card_among(self, cards: Mapping[str, _Card], listing: object) -> _Card | None:
        """The card on the screen, even if a colleague has decided it meanwhile; or else the next that no colleague
        has. Those that this tab has passed go to the back."""
        shown = self.bookmark.shown
        if (wanted := st.session_state.pop("first-in-review", None)) in cards:
            shown = OnScreen(wanted, cards[wanted], listing, self.seen)
        passed = {id_: place for place, id_ in enumerate(self.bookmark.passed)}
        stays = shown if shown and shown.listing == listing else None
        if not (order := [stays.id] if stays else sorted(cards, key=lambda id_: passed.get(id_, -1))):
            return None
        place, rival = 0, None
        if may_change() and self.queue != "opinion":
            place, rival = _CLAIMS.take(_tab_id(), reviewer(), [(self.run, id_) for id_ in order])
        if rival:
            st.caption(f":material/group: {escaped(rival)} has this card open too.")
        shown = stays or OnScreen(order[place], cards[order[place]], listing, self.seen)
        self.bookmark.shown, self.seen = shown, shown.seen
        return shown.card  # type: ignore[no-any-return]

    def once(self, act: Callable[..., object], *arguments: object) -> Callable[[], None]:
        """As a button's callback."""

        def callback() -> None:
            with self._acting:
                if not self._has_acted:
                    act(*arguments)
                    self._has_acted = True

        return callback

    def skip(self, *ids: str) -> None:
        moved = set(ids)
        self.bookmark.passed = [*(id_ for id_ in self.bookmark.passed if id_ not in moved), *ids]
        self.bookmark.shown = None

    def note_key(self, about: str) -> str:
        """It is another after each action, so that a note serves one."""
        return f"note-{about}-{len(self.bookmark.actions)}"

    def record(
        self, lines: Callable[[str], Sequence[Decision]], note_key: str, then: Callable[[], None] = lambda: None
    ) -> None:
        """`lines` takes the note. `then` follows if they are written."""
        made = lines(st.session_state.get(note_key, ""))

        def act(seen: int) -> str:
            action = write(Workspace(), self.run, made, reviewer(), seen)
            then()
            return action

        attempt = partial(self._attempt, act, self.seen)
        # A card says who decided it, but a selection can reach beyond the page.
        if size_of(self.results.review, made) > 1 and (theirs := colleagues_overturned(self.log, made, reviewer())):
            st.session_state["asking"] = Asking("Overturn a colleague?", f"This overturns {theirs}.", "Go on", attempt)
        else:
            attempt()
        self.skip(*(entry.subject for entry in made))

    @property
    def undoable(self) -> list[Decision]:
        return undoing.undoable(self.log, reviewer(), self.bookmark.actions)

    def undo(self, lines: list[Decision]) -> None:
        first, what = lines[0], in_words(self.results.review, lines)

        def undo() -> None:
            st.session_state["first-in-review"] = first.subject
            undoing.undo(Workspace(), self.run, reviewer(), first.action)
            self.bookmark.shown = None

        is_recent = first.action in self.bookmark.actions and time.time() - first.at < _RECENT_SECONDS
        if is_recent and size_of(self.results.review, lines) == 1:
            undo()
        else:
            when = time.strftime("%d %b %Y at %H:%M", time.localtime(first.at))
            st.session_state["asking"] = Asking("Undo this?", f"By {first.who}, on {when}: {what}.", "Undo it", undo)

    def redo(self, lines: list[Decision]) -> None:
        self._attempt(partial(undoing.redo, Workspace(), self.run, reviewer(), lines[0].action), 0)
        self.skip(*(entry.subject for entry in lines))

    def _attempt(self, act: Callable[[int], str], seen: int) -> None:
        """`act` takes the length of the log that the reviewer has seen."""
        try:
            self.bookmark.actions.append(act(seen))
        except ClashError as clash:
            again = partial(self._attempt, act, len(load_log(Workspace(), self.run)))
            st.session_state["asking"] = Asking("Someone was there first", str(clash), "Overturn it", again)
