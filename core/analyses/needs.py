"""What a spec's analyses and search require of a run."""

from ..records import OUTCOME
from ..scoring.flips import deciding_scorer
from ..scoring.scorers import SCORERS
from ..scoring.scorers.scorer import Scorer
from ..spec import Spec
from .analysis import ANALYSES


class Needs:
    def __init__(self, spec: Spec) -> None:
        self.analyses = [ANALYSES.named(name, "analyses") for name in spec.analyses]
        listed = [SCORERS.named(name, "scorers") for name in spec.scorers]
        compares = any(analysis.compares_replies for analysis in self.analyses)
        decider = deciding_scorer(spec)
        self.scorers = listed if compares else []
        decides = compares or spec.baseline or any(analysis.decides_flips for analysis in self.analyses)
        self.flip_scorer = decider if decides else None
        self.own_types = [name for analysis in self.analyses for name in analysis.own_types(spec)]
        self.search_scorer = decider if spec.search else None
        self.outcome = spec.outcome if spec.asks_models else None
        self.judge_picks = spec.judge_picks
        self.by_type = any(analysis.by_type for analysis in self.analyses)
        self.marks = any(analysis.marks_answers for analysis in self.analyses)
        self.judged_marks = self.marks and (spec.marking == "judge" or spec.settle)
        self.settled_marks = self.judged_marks and spec.marking == "match"
        self.votes = any(analysis.uses_votes for analysis in self.analyses)
        self.judged_pairs = self.votes and not spec.ranking.verdicts

    @property
    def pair_scorers(self) -> list[Scorer]:
        """Those whose scores of pairs are stored. One that only decides the flips sees fewer pairs than the others."""
        decider = self.flip_scorer
        is_extra = decider and decider.name != OUTCOME and decider not in self.scorers
        return [*self.scorers, decider] if decider and is_extra else self.scorers

    def roles(self, free_text: bool = True, multilingual: bool = False) -> list[str]:
        """The models that score the replies. Only in `free_text` does a flip take any."""
        deciders = [self.flip_scorer, self.search_scorer] if free_text else []
        scorers = [scorer for scorer in (*self.scorers, *deciders) if scorer]
        roles = [role for scorer in scorers for role in scorer.roles + scorer.multilingual_roles * multilingual]
        uses_judge = self.judged_marks or self.judged_pairs or self.judge_picks
        return list(dict.fromkeys(["judge", *roles] if uses_judge else roles))
