"""Whether two replies give the same answer, by rules and small models that run on any processor."""

from collections.abc import Sequence

from ...spec import Spec
from ..judge import Score, Scores
from ..meaning.compare import Meaning
from ..meaning.text import Agreement
from .scorer import Pair, Scorer, ScoringModels

_AT_ONCE = 16


class MeaningScorer(Scorer):
    name = "meaning"
    about = "Whether the two replies give the same answer: the same facts, decisions, amounts and fields."
    roles = ("aligner", "entailment", "extractor")
    multilingual_roles = ("multilingual_embedder", "multilingual_entailment")
    suits_pdr = False

    def compare(self, pairs: Sequence[Pair], models: ScoringModels) -> Scores:
        by_question = {pair.question: Meaning(pair.question, models, pair.languages) for pair in pairs}
        for start in range(0, len(pairs), _AT_ONCE):
            yield {
                at: _score(pair, by_question[pair.question])
                for at, pair in enumerate(pairs[start : start + _AT_ONCE], start)
            }

    def tells_apart(self, first: str, second: str, similarity: float) -> bool:
        return similarity < 0.5

    def rule(self, spec: Spec) -> str:
        return "the meaning scorer finds another fact, decision, amount or JSON field, or a refusal on one side"


def _score(pair: Pair, meaning: Meaning) -> Score:
    if pair.first_refused and pair.second_refused:
        found = Agreement(True, "Both refuse")
    elif pair.first_refused or pair.second_refused:
        found = Agreement(False, "Only one refuses")
    else:
        found = meaning.compare(pair.first, pair.second)
    return Score(float(found.same), found.reason, found.doubt)
