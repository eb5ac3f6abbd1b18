"""The columns that hold data and have no role. None is left out without a word."""

from collections.abc import Collection

from ..errors import shorten
from ..spec import Columns
from . import published
from .conversations import conversation_columns
from .fields import Fields, find_fields
from .roles import ROLES, columns_of
from .table import Table, is_own_export

_NAMED = 60


def unused_columns(table: Table, used: Collection[str]) -> list[str]:
    return [column for column in table.columns if column not in used and table.holds_data(column)]


def unused_by_questions(table: Table, columns: Columns) -> list[str]:
    # A question with options is marked by its key alone.
    all_have_options = all(any(row[name] for name in columns.options or []) for _, row in table.rows)
    roles = [role for role in ROLES if role != "references" or not all_have_options]
    used = {column for role in roles for column in columns_of(columns, role)}
    used |= published.read_columns(table, columns) | conversation_columns(table, columns.text or "")
    return unused_columns(table, used)


def about_unused_fields(table: Table, fields: Fields) -> list[str]:
    """For a file whose columns are known by their names alone. A lone column needs no name."""
    used = find_fields(table, fields, fields).values() if len(table.columns) > 1 else table.columns
    return about_unused(table, unused_columns(table, used), f"Rename any that is one of: {', '.join(fields)}.")


def about_unused(table: Table, unused: list[str], remedy: str) -> list[str]:
    """The warning, if one is due. What promptsway's own exports hold beyond their inputs is no loss."""
    if not unused or is_own_export(table.columns):
        return []
    names = ", ".join(f'"{shorten(column)}"' for column in unused[:_NAMED])
    more = f" and {len(unused) - _NAMED:,} more" if len(unused) > _NAMED else ""
    verbs = "holds data, and is" if len(unused) == 1 else "hold data, and are"
    return [f"{table.name}: {names}{more} {verbs} not used. {remedy}"]
