"""How often a model exactly at its limit passes, and how often the advised extension settles a verdict.

.venv/bin/python -m tests.benchmarks.verdicts [RUNS]
"""

import sys
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from core.results.harm import Harm

SIZES = (30, 100, 300, 1000)
PAIRS = 8


@dataclass(frozen=True)
class Shape:
    """`draw` gives, for a true rate, one value for each of so many questions. Questions come in groups of `cluster`,
    and a call fails for `failing` of the harmed questions, and for a tenth as many of the others."""

    limit: float
    draw: Callable
    bounds: tuple = (0, 1)
    cluster: int = 1
    failing: float = 0

    def sample(self, random, rate, size):
        """The harm that is seen, and that with every failed pair taken as harmful."""
        size -= size % self.cluster
        values, units = self.draw(random, rate, size), np.arange(size) // self.cluster
        failed = random.random(size) < np.where(values > 0, self.failing, self.failing / 10)
        return Harm(values[~failed], self.bounds, units[~failed]), Harm(np.where(failed, 1, values), self.bounds, units)


def by_pair(random, rate, size):
    return random.binomial(PAIRS, rate, size) / PAIRS


def by_question(random, rate, size):
    return (random.random(size) < rate) * 1.0


def partly_by_question(random, rate, size):
    return np.maximum(by_question(random, 0.8 * rate, size), by_pair(random, 0.2 * rate / (1 - 0.8 * rate), size))


def by_cluster(random, rate, size):
    return by_question(random, rate / 0.8, size // 5).repeat(5) * by_question(random, 0.8, size)


def with_gains(random, rate, size):
    return random.choice([1.0, -1.0, 0.0], size, p=[0.05 + rate, 0.05, 0.9 - rate])


def beyond_noise(random, rate, size):
    return by_pair(random, 0.3 + rate, size) - by_pair(random, 0.3, size)


SHAPES = {
    "Rare flips, pair by pair": Shape(0.02, by_pair),
    "Common flips, pair by pair": Shape(0.3, by_pair),
    "A few questions always flip": Shape(0.05, by_question),
    "Many questions always flip": Shape(0.3, by_question),
    "A few always flip, and the rest seldom": Shape(0.1, partly_by_question),
    "Clusters of five flip together": Shape(0.15, by_cluster, cluster=5),
    "Answers lost, and none won": Shape(0.05, by_question, (-1, 1)),
    "Answers lost, and 5% won": Shape(0.05, with_gains, (-1, 1)),
    "An excess over 30% of noise": Shape(0.1, beyond_noise, (-1, 1)),
    "A third of the harmed calls fail": Shape(0.15, by_question, failing=1 / 3),
}


def verdict(seen, worst, limit):
    return "fail" if seen.exceeds(limit) else "pass" if worst.clears(limit) else "inconclusive"


def pass_rate(shape, size, runs, share_of_limit=1.0):
    random = np.random.default_rng(size)
    samples = (shape.sample(random, share_of_limit * shape.limit, size) for _ in range(runs))
    return np.mean([worst.clears(shape.limit) for _, worst in samples])


def settled_rate(shape, runs):
    """Of inconclusive runs on either side of the limit, extended as advised by units drawn from their own."""
    random, settled = np.random.default_rng(1), []
    while len(settled) < runs:
        seen, worst = shape.sample(random, random.choice([0.5, 1.5]) * shape.limit, random.choice(SIZES))
        harm = seen if seen.mean > shape.limit else worst
        if verdict(seen, worst, shape.limit) != "inconclusive" or not (
            more := harm.questions_to_settle(shape.limit, 0)
        ):
            continue
        units = harm.values.reshape(-1, shape.cluster)
        values = np.append(harm.values, units[random.integers(len(units), size=more // shape.cluster)])
        extended = Harm(values, shape.bounds, np.arange(len(values)) // shape.cluster)
        settled.append(verdict(extended, extended, shape.limit) != "inconclusive")
    return np.mean(settled)


if __name__ == "__main__":
    runs = int(sys.argv[1]) if sys.argv[1:] else 10_000
    for name, shape in SHAPES.items():
        at_limit = " | ".join(f"{pass_rate(shape, size, runs):.1%}" for size in SIZES)
        sound = pass_rate(shape, SIZES[-1], runs, 0.5)
        print(
            f"| {name} | {shape.limit:.0%} | {at_limit} | {sound:.0%} | {settled_rate(shape, runs // 10):.0%} |",
            flush=True,
        )
