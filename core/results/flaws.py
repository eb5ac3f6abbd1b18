"""What stands in the way of a pass in the making of a run, whatever its replies say."""

from collections.abc import Iterator

from ..models.backends import backend_of
from ..prose import counted
from ..review.state import Review
from .conditions import Doubt
from .sources import first_turns_only
from .stored import StoredRun

_ANEW = "Press Audit again, or run it anew."


def flaws(stored: StoredRun, review: Review, title: str) -> Iterator[Doubt]:
    if stored.run.status != "done":
        yield Doubt(f"The run is unfinished ({stored.run.status}).", "Resume it.")
    elif waiting := len(review.unasked):
        yield Doubt(f"No model has been asked {counted(waiting, 'counted variant')}.", how_to_get_replies(stored))
    if unasked := first_turns_only(stored):
        why = f"Only the first turn of {counted(unasked, 'conversation')} was reworded and compared."
        yield Doubt(why, "Clone the run, which then compares the last.")
    model = next(model for model in stored.run.spec.models if model.title == title)
    if backend_of(model).may_change and title in stored.reused and (reused := stored.reused[title].reused):
        yield Doubt(f"{reused:,} of its replies are an earlier run's, and the model may have changed since.", _ANEW)


def how_to_get_replies(stored: StoredRun) -> str:
    is_demo = stored.run.kind == "demo"
    return "The demo is a recording, and asks no model. Reset its review." if is_demo else "Resume the run."


def why_missing(stored: StoredRun, title: str) -> Doubt:
    """For a figure that would pass but for the pairs that it lacks."""
    effect = "The limit would not be met if those pairs had been harmful"
    if late := stored.asked_late.get(title):
        return Doubt(
            f"{counted(len(late), 'variant')} and the originals were asked over a day apart, so another model may have "
            f"answered. {effect}.",
            _ANEW,
        )
    return Doubt(
        f"Some pairs are missing, because calls failed. {effect}, and calls seldom fail at random.",
        "Resume the run, which tries them again. If they keep failing, mend the cause that its warning gives.",
    )
