"""What an analysis is, and where they are all listed."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple

from ..records import Estimate, Question, Variant
from ..registry import Registry
from ..spec import Spec
from .estimates import Estimates
from .metric import METRICS, Metric


@dataclass(frozen=True)
class Finding:
    """It rests on an `estimate`; or else has a `detail`, and an `address` on the page of its analysis.

    Of findings of one kind that are equally sure, the one with the largest `size` is the worst. It `covers` any other
    estimates that it accounts for.
    """

    sentence: str
    estimate: Estimate | None = None
    size: float = 0
    detail: str = ""
    analysis: str = ""
    address: Mapping[str, str] = field(default_factory=dict)
    covers: Sequence[Estimate] = ()


class Block(NamedTuple):
    """A part of the results at the terminal and in the report."""

    title: str = ""
    lines: Sequence[str] = ()
    rows: Sequence[dict[str, Any]] = ()


class Chart(NamedTuple):
    """A Plotly figure, or None where there is nothing to draw; and any estimates behind its points."""

    figure: Any
    estimates: list[Estimate]
    title: str
    note: str = ""


class Analysis(ABC):
    """An instance is the analysis of one run. Its page is `pages/NAME.py`, and its metrics are those that name it."""

    name: ClassVar[str]
    about: ClassVar[str]
    link: ClassVar[str]  # The words of a link to its page.
    severity: ClassVar[int] = 0  # Of equally sure findings, those of the more severe analysis come first.

    # What it requires of a run.
    compares_replies: ClassVar[bool] = False
    decides_flips: ClassVar[bool] = False  # Whether answers changed, without the scorers of similarity.
    marks_answers: ClassVar[bool] = False
    uses_votes: ClassVar[bool] = False
    by_type: ClassVar[bool] = True  # Whether it sets each type's variants against the originals.

    # Where its metrics stand. One that has no place in `tables` gets a table of its own, and is charted too.
    tables: ClassVar[Sequence[tuple[str, Sequence[Metric]]]] = ()
    charted: ClassVar[Sequence[Metric]] = ()
    overview: tuple[str, Metric] | None = None

    def __init__(self, run: Estimates) -> None:
        self.run = run

    @classmethod
    def completed(cls, spec: Spec, uploaded: Sequence[Variant]) -> Spec:
        """The spec with this analysis's defaults, which the run then keeps."""
        return spec

    @classmethod
    def own_types(cls, spec: Spec) -> list[str]:
        """The types of the variants that it adds to a run. A question has at most one of each."""
        return []

    @classmethod
    def own_variants(cls, question: Question, spec: Spec) -> Iterable[Variant]:
        return ()

    @classmethod
    def check(cls, spec: Spec, questions: Sequence[Question]) -> Iterable[str]:
        """Before launch, refuse what cannot be measured, and warn of what will be measured poorly."""
        return ()

    @classmethod
    def unplaced(cls) -> list[Metric]:
        placed = [metric for analysis in ANALYSES.values() for _, metrics in analysis.tables for metric in metrics]
        own = [metric for metric in METRICS.values() if metric.analysis in (None, cls.name) and not metric.cases]
        return [metric for metric in own if metric not in placed and not metric.of_groups]

    @abstractmethod
    def findings(self) -> Iterable[Finding]:
        """Everything that it found harmful. The worst of all the analyses' are shown."""

    def headline(self, model: str) -> Finding | None:
        return None

    def notes(self, model: str) -> Iterable[str]:
        return ()

    def blocks(self) -> Iterable[Block]:
        return ()

    def charts(self) -> Iterable[Chart]:
        """For the report."""
        return ()

    def terms(self) -> dict[str, str]:
        """What the report must explain, besides the metrics."""
        return {}

    def facts(self) -> dict[str, str]:
        """For "What was tested"."""
        return {}

    def warnings(self) -> Iterable[str]:
        return ()

    def exports(self) -> dict[str, list[dict[str, Any]]]:
        """The rows of its own tables, by name."""
        return {}

    def to_json(self) -> dict[str, Any]:
        return {}


ANALYSES: Registry[type[Analysis]] = Registry(Analysis, of_classes=True)
