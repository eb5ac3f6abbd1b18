"""What the report's first page says."""

from collections import Counter
from functools import cached_property
from pathlib import PurePath
from typing import Any

from ..analyses.analysis import Block
from ..analyses.wording import type_name
from ..prose import counted
from ..results.results import Results
from ..results.scorecard import SYMBOLS, scorecard
from ..results.verdict import verdict_in_words, verdict_reasons
from ..spec import NAMED_SOURCE, ModelSpec
from .changes import rule_in_brief
from .review_record import review_in_brief

_MOST_NAMED = 16
_SOURCES = {"sample": "the sample “{}”", "set": "“{}”", "run": "run {}", "hf": "{} on Hugging Face"}
_TALLIED = {"fail": "Figures that fail", "inconclusive": "Inconclusive", "pass": "Figures that pass"}


class Summary:
    """The `reasons` are those that decide the verdict, so under a failure they leave out what is only inconclusive."""

    def __init__(self, results: Results) -> None:
        self._results, self.scorecard = results, scorecard(results)
        self.verdict = verdict_in_words(results)
        failures = sum(gate.verdict == "fail" for gate in results.gates)
        self.reasons = verdict_reasons(results)[: failures or None]
        self.caveats = [warning for warning in results.warnings if warning not in self.reasons]

    @property
    def facts(self) -> dict[str, str]:
        """What was audited, and how."""
        results, spec, design = self._results, self._results.spec, self._results.design
        facts = {"Audited": _first_named(list(map(_model, spec.models)))}
        if results.questions:
            size = "Still being asked" if results.run.active else f"{len(results.questions):,}"
            sources = f", from {_first_named(list(map(_source, spec.questions)))}" if spec.questions else ""
            framed = f"; each in {len(design.templates)} prompt templates" if design.templates[1:] else ""
            facts["Questions"] = f"{size}{sources}{framed}"
        facts["Ways of asking"] = _first_named([type_name(name, spec.custom_types) for name in design.types])
        for analysis in results.analyses:
            facts |= analysis.facts()
        facts |= {"Changes": rule_in_brief(results), "Review": review_in_brief(results)}
        return {name: fact for name, fact in facts.items() if fact}

    @cached_property
    def first_table(self) -> Block | None:
        """For a run that has no scorecard: a ranking's leaderboard, say."""
        for analysis in self._results.analyses:
            if block := next((block for block in analysis.blocks() if block.rows), None):
                return block._replace(title=analysis.name.capitalize())
        return None

    @property
    def basis(self) -> str:
        """How many questions the scorecard's figures rest on."""
        cells = (cell.estimate for table in self.scorecard for cell in table.cells)
        if not (sizes := {cell.questions for cell in cells if cell.value is not None}):
            return ""
        fewest = f"{min(sizes):,} to " if len(sizes) > 1 else ""
        return f"Each figure rests on {fewest}{counted(max(sizes), 'question')}."

    @property
    def tally(self) -> list[dict[str, Any]]:
        """What stands in for a scorecard that is too large for the page."""
        found = Counter((gate.estimate.model, str(gate.verdict)) for gate in self._results.gates)
        return [
            {"Model": model, "Verdict": f"{SYMBOLS[verdict]} {verdict}"}
            | {title: found[model, state] for state, title in _TALLIED.items()}
            for model, verdict in self._results.model_verdicts.items()
        ]


def _first_named(names: list[str]) -> str:
    others = len(names) - _MOST_NAMED
    return ", ".join(names[:_MOST_NAMED]) + (f" and {others:,} more" if others > 0 else "")


def _model(model: ModelSpec) -> str:
    details = [model.version and f"version {model.version}", model.system and "with a system prompt"]
    return f"{model.title} ({', '.join(filter(None, details))})" if any(details) else model.title


def _source(source: str) -> str:
    named = NAMED_SOURCE.fullmatch(source)
    return _SOURCES[named[1]].format(named[2]) if named else PurePath(source).name
