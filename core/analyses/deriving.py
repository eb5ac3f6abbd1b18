"""Working things out only once."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

_Derived = TypeVar("_Derived")


class Deriving:
    """For an object that never changes."""

    def __init__(self) -> None:
        self._derived: dict[tuple[object, ...], Any] = {}

    def derived(self, work_out: Callable[..., _Derived], *arguments: object) -> _Derived:
        """What a function makes of it, and of these arguments."""
        if (key := (work_out, *arguments)) not in self._derived:
            self._derived[key] = work_out(self, *arguments)
        return cast(_Derived, self._derived[key])
