"""Which card each open desk has before it, so that two reviewers get different ones."""

import threading
import time
from collections.abc import Hashable, Sequence
from typing import NamedTuple

_SECONDS = 15 * 60  # A desk that has been left gives its card up.


class Claim(NamedTuple):
    card: Hashable
    who: str
    until: float


class Claims:
    """They only spare people double work. What keeps one from overturning another is the log's own check."""

    def __init__(self) -> None:
        self._lock, self._by_desk = threading.Lock(), dict[str, Claim]()

    def take(self, desk: str, who: str, cards: Sequence[Hashable]) -> tuple[int, str | None]:
        """The place of the first card that no other desk has. Failing that, the very first, and who has it."""
        with self._lock:
            now = time.time()
            others = {own.card: own.who for key, own in self._by_desk.items() if key != desk and own.until > now}
            place = next((place for place, card in enumerate(cards) if card not in others), 0)
            self._by_desk[desk] = Claim(cards[place], who, now + _SECONDS)
            return place, others.get(cards[place])

    def release(self, desk: str) -> None:
        with self._lock:
            self._by_desk.pop(desk, None)
