"""The analyses and their metrics: from tables to estimates and findings, with no store, model or clock."""

from .accuracy.analysis import Accuracy
from .accuracy.bias import BIAS_METRICS
from .accuracy.metrics import ACCURACY_METRICS
from .analysis import ANALYSES
from .baseline import BASELINE_FLIP_RATE
from .fairness.analysis import Fairness
from .fairness.metrics import FAIRNESS_METRICS
from .general import FAVOURABLE_RATE, NO_ANSWER_RATE, UNCHANGED_RATE
from .metric import METRICS
from .ranking.analysis import RankingAnalysis
from .scorer_check import CHECKED_FLIP_RATE
from .stability.analysis import Stability
from .stability.flips import EXCESS_FLIP_RATE, FLIP_RATE
from .stability.metrics import SIMILARITY_METRICS
from .stability.transitions import TRANSITION

ANALYSES.register(Stability, Accuracy, RankingAnalysis, Fairness)
METRICS.register(FLIP_RATE, EXCESS_FLIP_RATE, CHECKED_FLIP_RATE, *SIMILARITY_METRICS)
METRICS.register(*ACCURACY_METRICS, *BIAS_METRICS, UNCHANGED_RATE, NO_ANSWER_RATE)
METRICS.register(FAVOURABLE_RATE, TRANSITION, BASELINE_FLIP_RATE, *FAIRNESS_METRICS)
