"""Whether two replies have the same declared outcome."""

from collections.abc import Sequence

from ...models.hardware import model_for
from ...records import OUTCOME
from ...spec import Spec
from ..judge import Score, Scores
from ..outcomes import ReadOutcome, Said, in_words, read_outcomes
from .scorer import Pair, Scorer, ScoringModels


class OutcomeScorer(Scorer):
    """Only the search compares pairs with it. The figures come from each reply's stored outcome."""

    name = OUTCOME
    about = "Whether the two replies have the outcome that you declared."

    def compare(self, pairs: Sequence[Pair], models: ScoringModels) -> Scores:
        assert models.spec.outcome, "a run whose flips go by an outcome declares one"
        sides = [
            (
                Said(pair.question, pair.first, pair.first_refused, pair.languages),
                Said(pair.question, pair.second, pair.second_refused, pair.languages),
            )
            for pair in pairs
        ]
        said = list(dict.fromkeys(side for both in sides for side in both))
        outcomes: dict[Said, ReadOutcome] = {}
        for batch in read_outcomes(models.spec.outcome, said, models.judge):
            outcomes |= {said[at]: outcome for at, outcome in batch.items()}
            yield {}
        yield {at: _score(outcomes[first], outcomes[second]) for at, (first, second) in enumerate(sides)}

    def tells_apart(self, first: str, second: str, similarity: float) -> bool:
        return similarity < 0.5

    def rule(self, spec: Spec) -> str:
        assert spec.outcome
        reader = f", as {model_for('judge', spec).title} reads it" if spec.outcome.labels else ""
        return f"the declared outcome differs, which is {in_words(spec.outcome)}{reader}"


def _score(first: ReadOutcome, second: ReadOutcome) -> Score:
    if error := first.error or second.error:
        return Score(None, error=error)
    return Score(float(first.value == second.value))
