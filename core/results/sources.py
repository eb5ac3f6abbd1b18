"""Warnings about where a run's replies came from."""

import re
from collections.abc import Iterator

from ..errors import shorten
from ..models.backends import backend_of
from ..prose import counted
from .stored import StoredRun

_SNAPSHOT = re.compile(r"(?::latest|-latest|[-@]\d{4}-?\d\d-?\d\d|-\d{4})$")


def about_sources(stored: StoredRun) -> Iterator[str]:
    for model in stored.run.spec.named_models:
        if backend_of(model).by_file:
            yield f"{model.title}: its replies were brought in files, and nothing shows how they were made."
        replies = (own for (title, _), own in stored.earlier_replies.items() if title == model.title)
        if silent := sum("" in own.values() for own in replies):
            yield (
                f"{model.title}: in {counted(silent, 'conversation')}, an earlier turn was blocked or got an empty "
                "reply. The last turn was asked after that all the same."
            )
        if not (usage := stored.usage.get(model.title)):
            continue
        names = ", ".join(f'"{shorten(name, 60)}"' for name in list(usage.served)[:4])
        if len(usage.served) > 1:
            yield f"{model.title}: the model that answered changed in the run ({names}), so pairs may mix two."
        elif usage.served and _family(next(iter(usage.served))) != _family(model.name):
            yield f'{model.title}: "{model.name}" was asked for, and the server says that {names} answered.'
        for doubt, calls in usage.doubts.items():
            yield f"{model.title}: {doubt}" + (f" That holds for {counted(calls, 'call')}." if calls else "")
    if unasked := first_turns_only(stored):
        yield f"Only the first turn of {counted(unasked, 'conversation')} was compared. A new run compares the last."


def first_turns_only(stored: StoredRun) -> int:
    """The conversations whose later turns no figure covers. Only a run stored in format 9 or earlier has any."""
    return sum(bool(question.follow_ups) for question in stored.questions.values()) if stored.needs.by_type else 0


def _family(name: str) -> str:
    """A provider answers to a model's name with that of its dated snapshot."""
    return _SNAPSHOT.sub("", name.lower())
