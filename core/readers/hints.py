"""What a spec says of how its files are read."""

from ..spec import NAMED_SOURCE, Columns, Spec
from .grid import Hints


def hints_in(columns: Columns) -> Hints:
    return Hints(*(getattr(columns, name) for name in Hints._fields))


def hints_beside_questions(spec: Spec) -> Hints:
    """For a run's verdicts, answers or own variants. Where it has files of questions, the layout is of those alone."""
    if not all(map(NAMED_SOURCE.fullmatch, spec.questions)):
        return Hints(spec.columns.encoding)
    return Hints(spec.columns.encoding, spec.columns.separator, spec.columns.header_row)
