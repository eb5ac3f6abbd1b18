"""What the scorers and the judge wrote about pairs of answers."""

from collections.abc import Sequence

from ..store.scores import PairKey
from ..store.work import answer_id
from .stored import StoredRun


def pair_key(question: str, first: str, second: str) -> PairKey:
    low, high = sorted([answer_id(first), answer_id(second)])
    return question, low, high


def reasons_of(stored: StoredRun, question: str, answers: Sequence[tuple[str, str]]) -> list[dict[str, str]]:
    keys = [pair_key(question, first, second) for first, second in answers]
    by_scorer = {name: stored.reasons(name, keys) for name in stored.pair_scorers}
    labelled = stored.outcome_reasons(question) if stored.run.spec.outcome else {}
    found = []
    for key, (first, second) in zip(keys, answers, strict=True):
        reasons = {name: written.get(key) for name, written in by_scorer.items()}
        reasons["label of the original"] = labelled.get(answer_id(first))
        reasons["label of the variant"] = labelled.get(answer_id(second))
        found.append({name: reason for name, reason in reasons.items() if reason})
    return found
