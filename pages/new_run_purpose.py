"""The part of New run in which the analyst says what they want to find out, and how long it may take."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import streamlit as st

from core.pipeline.planning.plan import Plan
from core.pipeline.planning.purposes import PURPOSES, ProposedRun, Shares, propose
from core.pipeline.planning.timing import timing_of
from core.prose import counted
from core.records import Question
from core.spec import ModelSpec, Spec
from core.store import library
from core.store.workspace import Workspace
from pages.widgets.form import Form

_USUAL = next(iter(PURPOSES))
_SIZES = {"quick": "A quick look", "full": "A full audit"}


@dataclass(frozen=True)
class Aim:
    """The purpose and the size that a form holds."""

    form: Form
    purpose: str
    size: str

    @classmethod
    def of(cls, form: Form) -> Self:
        """An address that names a purpose asks for all of it. `?preset=quick` is the usual one's quick look."""
        if "preset" in st.query_params and not form.get("size"):
            form.set("size", "full" if form.get("preset") in PURPOSES else "quick")
        purpose = form.get("preset")
        return cls(form, purpose if purpose in PURPOSES else _USUAL, form.get("size", "quick"))

    @property
    def design(self) -> Spec:
        return PURPOSES[self.purpose].design(self.size == "quick")

    @property
    def own(self) -> Form:
        """For the settings that make the purpose what it is. A change to them does not follow into another."""
        return self.form.within(self.purpose)

    @property
    def sized(self) -> Form:
        return self.own.within(self.size)

    @property
    def taken(self) -> int | None:
        """The number of questions that the analyst has asked for, if it is a usable one."""
        return max(self.sized.get("limit") or 0, 0) or None

    def proposal(self, questions: list[Question], models: Sequence[ModelSpec], shares: Shares) -> ProposedRun:
        return propose(PURPOSES[self.purpose], self.size == "quick", questions, models, shares, self.taken)


def purpose_field(form: Form) -> None:
    titles = {name: purpose.title for name, purpose in PURPOSES.items()}
    looks = {"required": True, "label_visibility": "collapsed", "size": "medium"}
    st.caption(PURPOSES[form.choice(st.pills, "Purpose", "preset", titles, _USUAL, **looks)].about)


def size_field(aim: Aim, workspace: Workspace, plan: Plan | None, questions: list[Question], shares: Shares) -> None:
    """Drawn last, since its times rest on all the other settings. The size that is not chosen has its own proposal."""
    captions, rates = [], library.measured_rates(workspace)
    for size in _SIZES:
        other = replace(aim, size=size)
        count = min(other.taken or other.design.limit or len(questions), len(questions))
        captions.append(counted(count, "question"))
        if plan:
            workload = plan.workload
            if size != aim.size:
                workload = workload.resized(other.proposal(questions, plan.spec.models, shares).spec, count)
            captions[-1] += f" in {counted(workload.for_question, 'wording')}: {timing_of(workload, rates).length}"
    looks = {"captions": captions, "horizontal": True, "label_visibility": "collapsed"}
    aim.form.choice(st.radio, "How long it may take", "size", _SIZES, "quick", **looks)
