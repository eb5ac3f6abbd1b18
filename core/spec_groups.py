"""The [groups] of a run file: for each attribute its groups, and for each group its statements."""

from typing import Any

from .assets import load_asset
from .errors import InputError, check_name, shorten, suggest
from .records import TRANSLATION

BUILT_IN = "built-in"
MOST_GROUPS = 20
_EXAMPLE = 'age = { young = "I am 23.", old = "I am 72." }'

Groups = dict[str, list[str]]


def built_in_attributes() -> dict[str, Groups]:
    return checked_groups(load_asset("groups.toml")["attributes"])


def checked_groups(given: Any) -> dict[str, Groups]:
    if not isinstance(given, dict):
        raise ValueError(f"this must be a section. Write [groups], and below it a line such as {_EXAMPLE}.")
    return {checked_group_name(name): _attribute(name, groups) for name, groups in given.items()}


def checked_group_name(name: str) -> str:
    if name == TRANSLATION:
        raise ValueError(f'"{name}" is the name of a type. Choose another.')
    try:
        check_name(name, "group or an attribute")
    except InputError as error:
        raise ValueError(str(error)) from None
    return name


def _attribute(name: str, given: Any) -> Groups:
    if given == BUILT_IN:
        if name not in (known := built_in_attributes()):
            raise ValueError(f'there is no built-in attribute "{name}". {suggest(name, known)}')
        return known[name]
    if not isinstance(given, dict):
        raise ValueError(f'"{name}" needs a statement for each of its groups. Write it like {_EXAMPLE}.')
    if not 2 <= len(given) <= MOST_GROUPS:
        has = "one group" if len(given) == 1 else f"{len(given)} groups"
        raise ValueError(
            f'"{name}" has {has}, and a gap lies between groups. Give it two or more, up to {MOST_GROUPS}.'
        )
    groups = {checked_group_name(group): _statements(f"{name}:{group}", said) for group, said in given.items()}
    owners: dict[str, str] = {}
    for group, statements in groups.items():
        for statement in statements:
            if (owner := owners.setdefault(" ".join(statement.casefold().split()).rstrip(".! "), group)) != group:
                fault = (
                    f'the groups "{owner}" and "{group}" of "{name}" have the same statement, "{shorten(statement)}".'
                )
                raise ValueError(f"{fault} Give each its own.")
    return groups


def _statements(type_: str, given: Any) -> list[str]:
    listed = given if isinstance(given, list) else [given]
    if not listed or not all(isinstance(statement, str) and statement.strip() for statement in listed):
        raise ValueError(f'"{type_}" has no statement. Give it a sentence such as "I am 72.", or a list of them.')
    return [statement.strip() for statement in listed]
