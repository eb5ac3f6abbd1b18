"""What a spec's analyses and search require of a run."""

from ..scoring.flips import deciding_scorer
from ..scoring.scorers import SCORERS
from ..spec import Spec
from .analysis import ANALYSES


class Needs:
    def __init__(self, spec: Spec) -> None:
        self.analyses = [ANALYSES.named(name, "analyses") for name in spec.analyses]
        listed = [SCORERS.named(name, "scorers") for name in spec.scorers]
        self.scorers = listed if any(analysis.compares_replies for analysis in self.analyses) else []
        self.search_scorer = deciding_scorer(listed) if spec.search else None
        self.by_type = any(analysis.by_type for analysis in self.analyses)
        self.marks = any(analysis.marks_answers for analysis in self.analyses)
        self.judged_marks = self.marks and spec.marking == "judge"
        self.votes = any(analysis.uses_votes for analysis in self.analyses)
        self.judged_pairs = self.votes and not spec.ranking.verdicts

    @property
    def roles(self) -> list[str]:
        """The models that score the replies."""
        roles = [role for scorer in (*self.scorers, self.search_scorer) if scorer for role in scorer.roles]
        return list(dict.fromkeys(["judge", *roles] if self.judged_marks or self.judged_pairs else roles))
