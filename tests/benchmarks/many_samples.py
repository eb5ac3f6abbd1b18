"""Time and memory with many samples, for a scripted model that gives four replies to a question or never repeats one.

.venv/bin/python -m pytest -s tests/benchmarks/many_samples.py
"""

import zlib
from functools import partial

import pytest

from core.analyses.pair_sample import next_pairs
from core.models.interface import Reply
from core.results.results import load_results
from core.store import runs, work
from core.store.scores import count_scores
from tests.benchmarks.large_run import Instant, carry_out, estimate, measured, town_run
from tests.scripted import number_in


class FewReplies(Instant):
    def generate(self, requests, sampling):
        for start in range(0, len(requests), 64):
            yield {at: Reply(self.text(request)) for at, request in enumerate(requests[start : start + 64], start)}

    def text(self, request):
        return f"It is town {number_in(request.prompt) + max(self.chance(request) % 16 - 12, 0)}."

    def chance(self, request):
        return zlib.crc32(f"{request.prompt}{request.seed}".encode())


class AllDistinct(FewReplies):
    def text(self, request):
        return f"{super().text(request)} {''.join('abcdefghij'[int(digit)] for digit in str(self.chance(request)))}"


def draw_pairs(workspace, run):
    assert next_pairs(load_results(workspace, runs.get_run(workspace, run)), 200)


@pytest.mark.parametrize(
    ("model", "size", "samples"),
    [
        (FewReplies, 100, 10),
        (FewReplies, 1000, 10),
        (FewReplies, 100, 100),
        (AllDistinct, 10, 10),
        (AllDistinct, 1, 100),
    ],
)
def test_many_samples(workspace, tmp_path, model, size, samples):
    run = town_run(workspace, tmp_path, size, sampling={"samples": samples, "temperature": 1.0})
    steps = {
        "Pipeline": partial(carry_out, loader=model),
        "Estimating everything": estimate,
        "Pairs to label": draw_pairs,
    }
    print(f"\n{model.__name__}, {size:,} questions, {samples} samples.")
    for name, step in steps.items():
        print("{}: {:.0f} s ({:.0f} s of processor), {:.2f} GB.".format(name, *measured(step, run)))
    responses, pairs = work.count_answered(workspace, run, "m"), count_scores(workspace, run, "embedding").total
    print(f"{responses:,} responses, {pairs:,} distinct pairs, {workspace.path.stat().st_size / 1e9:.2f} GB on disk.")
