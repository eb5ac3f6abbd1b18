"""The registry of scorers."""

from ...registry import Registry
from .embedding import EmbeddingScorer
from .judged import JudgeScorer
from .meaning import MeaningScorer
from .scorer import Scorer

SCORERS: Registry[Scorer] = Registry(Scorer)
SCORERS.register(EmbeddingScorer(), JudgeScorer(), MeaningScorer())
