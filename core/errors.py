"""The faults that a user can mend, and the ways in which a run ends early."""

import re
from collections.abc import Iterable
from difflib import get_close_matches


class InputError(Exception):
    """Bad input. The message gives the place, the value and the remedy, and is shown without a traceback."""


class SettingsError(InputError):
    """Bad values in a run file. `faults` says what is wrong under each key, for a form to show by its control."""

    def __init__(self, message: str, faults: dict[str, str]) -> None:
        super().__init__(message)
        self.faults = faults


class StoppedError(Exception):
    """The run was asked to stop, or must, for the reason that its message gives."""


def suggest(value: str, known: Iterable[str]) -> str:
    """The remedy for an unknown name: the nearest known one, or else all of them."""
    names = list(known)
    if nearest := get_close_matches(value.lower(), names, n=1):
        return f'Did you mean "{nearest[0]}"?'
    return f"Choose from: {', '.join(names)}." if names else "There are none yet."


def shorten(value: object, limit: int = 80) -> str:
    """A value as it is quoted in a message: on one line, and cut if long."""
    text = " ".join(str(value).split())
    return text if len(text) <= limit else text[: limit - 1] + "…"


def check_name(name: str, kind: str) -> None:
    """Refuse a name that an analyst may not give to a template or a type."""
    if not re.fullmatch(r"\w[\w -]{0,39}", name):
        raise InputError(f'"{shorten(name)}" cannot name a {kind}. Use up to 40 letters, digits, spaces and dashes.')
