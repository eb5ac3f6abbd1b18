"""Finding what is wrong with a value in a run file, and putting it into words."""

import jmespath
import regex
from jmespath.exceptions import JMESPathError, JMESPathTypeError
from pydantic import ValidationError
from pydantic_core import ErrorDetails

from .errors import SettingsError, shorten

REQUIRED = 'A run needs questions = "FILE" and a [[models]] section with a name.'


def checked_json_path(path: str) -> str:
    try:
        jmespath.search(path, {})
    except JMESPathTypeError:  # The path is sound, and only lacks its data.
        pass
    except JMESPathError as error:
        fault = str(error).splitlines()[0].rstrip(": ").removesuffix(", for expression")
        remedy = 'Write it like decision or result.status, with a name that has spaces or hyphens in "double quotes".'
        raise ValueError(f'"{shorten(path)}" is not a path into JSON ({fault}). {remedy}') from None
    return path


def checked_pattern(pattern: str) -> str:
    try:
        matches_nothing = regex.compile(pattern).fullmatch("")
    except regex.error as error:
        remedy = "Write it like (approved|denied), with a backslash before a bracket that is meant as itself."
        raise ValueError(f'"{shorten(pattern)}" is not a regular expression ({error}). {remedy}') from None
    if matches_nothing:
        raise ValueError(f'"{shorten(pattern)}" matches an empty text. Make it need a word, like (approved|denied).')
    return pattern


def explained(error: ValidationError, place: str) -> SettingsError:
    """Its message gives the first fault."""
    faults = error.errors()
    return SettingsError(_in_file(faults[0], place), {_key(fault): _in_form(fault) for fault in reversed(faults)})


def _key(fault: ErrorDetails) -> str:
    return "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in fault["loc"]).lstrip(".")


def _in_form(fault: ErrorDetails) -> str:
    if fault["type"] == "value_error":
        return str(fault["ctx"]["error"])
    if fault["type"] in ("missing", "too_short", "string_pattern_mismatch"):
        return "it cannot be left empty."
    return f"{fault['msg'].replace('Input', 'it')}."


def _in_file(fault: ErrorDetails, place: str) -> str:
    key = _key(fault)
    start = f"{place}, {key}" if key else place
    if fault["type"] == "value_error":
        return f"{start}: {fault['ctx']['error']}"
    if fault["type"] == "missing" and key.endswith("rules"):
        return f'{place}: "{key}" is missing. Say in a sentence or two how a text is to be rewritten.'
    if fault["type"] == "missing":
        return f'{place}: "{key}" is missing. {REQUIRED if key.endswith("name") else "Give it a value."}'
    if "examples" in fault["loc"] and fault["type"] != "string_pattern_mismatch":
        return f'{start}: an example is a text and its rewrite. Write examples = [["before", "after"]].'
    if fault["type"] in ("too_short", "string_pattern_mismatch"):
        return f"{start}: it is empty. Give at least one value."
    if fault["type"] == "model_type" or key == "models":
        header = "[[models]]" if key.startswith("models") else f"[{key}]"
        return f"{start}: this must be a section. Write {header} on a line of its own, and its keys below it."
    return f"{start}: {shorten(repr(fault['input']))} is not allowed. {fault['msg'].replace('Input', 'It')}."
