"""A scorer to which two replies are the same if they start with the same letter."""

from core.scoring.judge import Score
from core.scoring.scorers.scorer import Scorer


class Initials(Scorer):
    name, about = "initials", "Whether two replies start alike."

    def compare(self, pairs, models):
        yield {at: Score(0.75 if pair.first[0] == pair.second[0] else 0.25) for at, pair in enumerate(pairs)}

    def tells_apart(self, first, second, similarity):
        return similarity < 0.5
