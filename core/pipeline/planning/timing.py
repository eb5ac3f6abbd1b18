"""How long a planned run will take, in words."""

from collections.abc import Mapping
from typing import NamedTuple

from ...models.backends import backend_of, callable_models
from ...models.http.client import IN_FLIGHT
from ..progress import duration
from .needed import count_local
from .workload import Workload, shipped_rates

ASSUMED_REPLY = 3  # In seconds, for an endpoint that has not been timed.


class Timing(NamedTuple):
    length: str
    basis: str


def timing_of(workload: Workload, measured: Mapping[str, float]) -> Timing:
    """A local model that was timed only with another length of reply is taken at that speed."""
    rates, assumed, is_blind = {**shipped_rates(), **measured}, {}, False
    for model in (model for model in callable_models(workload.spec) if workload.asking(model) not in rates):
        if not backend_of(model).in_process:
            assumed[workload.asking(model)] = ASSUMED_REPLY / (model.in_flight or IN_FLIGHT)
        elif alike := [rate for name, rate in rates.items() if name.startswith(f"asking {model.name} ")]:
            measured = {**measured, workload.asking(model): max(alike)}
        else:
            is_blind = True
    if is_blind:  # The audited models take most of the time, so the rest would mislead.
        return Timing("not timed yet", "A first run will measure how fast this machine is with such a model.")
    seconds, borrowed, unmeasured = workload.forecast({**assumed, **measured}, count_local(workload))
    machine = "a two-core machine, until this one has its own" if borrowed else "this machine"
    basis = f"That is by speeds measured on {machine}, without downloads or reused replies."
    if assumed:
        basis += f" The endpoint is taken to need {ASSUMED_REPLY} s for a reply, until a run has timed it."
    if unmeasured:
        basis += " Some of this work has never been timed here, and is not counted."
    return Timing(f"{'at least' if unmeasured else 'about'} {duration(seconds)}", basis)
