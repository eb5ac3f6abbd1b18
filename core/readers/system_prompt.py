"""Reading a system prompt from a text file."""

from ..errors import InputError
from ..limits import LONGEST_TEXT, check_limit
from .decode import decode


def read_system_prompt(name: str, data: bytes) -> tuple[str, list[str]]:
    """The text, and a warning if its encoding had to be guessed."""
    check_limit(name, len(data), 4 * LONGEST_TEXT, "bytes", "Give the system prompt alone, as a text file.")
    text, _, warnings = decode(name, data)
    if not text.strip():
        raise InputError(f"{name}: the system prompt is empty. Write it in the file, or do without the file.")
    return text.strip(), warnings
