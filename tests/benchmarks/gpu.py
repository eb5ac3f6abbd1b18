"""The tuned engine beside transformers' `generate` and continuous batching, on random weights in Llama-3.1-8B's shape.

It downloads nothing, needs a card with 24 GB, and ends within 8 minutes.

.venv/bin/python -m tests.benchmarks.gpu
"""

import faulthandler
import math
import re
import sys
from contextlib import suppress
from functools import partial
from importlib.util import find_spec
from typing import NamedTuple
from zlib import crc32

import torch
from transformers import ContinuousBatchingConfig, GenerationConfig

from core.models.local.engines import engine_for, tuned_fault
from core.models.local.engines.decoding import Decoding, mask_of, padded
from core.models.local.engines.likelihoods import likelihoods
from core.models.local.kernels import keep_logits_exact
from core.models.local.random_models import random_model
from core.models.local.weights import batch_limits, release_memory
from core.pipeline.planning.sources import read_sources
from core.spec import Columns
from tests.benchmarks.prompts import audit_prompts
from tests.benchmarks.timing import timed
from tests.shapes import LLAMA_8B

SECONDS, MOST, HEADER, SYSTEM = 460, 64, 30, 1500
TEMPLATES = ["standard", "direct", "role", "word_limit"]  # With five wordings, a question has 20 prompts.


class Case(NamedTuple):
    title: str
    prompts: list
    most: int
    temperature: float = 0.0


def cases(count, vocabulary):
    """An audit's prompts behind a chat template's header. Each word or mark stands for a token."""

    def tokens(sample, start, count):
        questions = read_sources([f"sample:{sample}"], Columns()).questions
        prompts = audit_prompts(questions, math.ceil(count / 20), TEMPLATES, ("typo", "keyboard"))
        pieces = (re.findall(r"\w+|\S", each.text) for each in prompts)
        return [[token % vocabulary for token in (*range(start), *map(crc32, map(str.encode, own)))] for own in pieces]

    return [
        Case("Letters", tokens("choices", HEADER, count), 1),
        Case("Greedy", tokens("general", HEADER, count), MOST),
        Case("Sampled", tokens("general", HEADER, count), MOST, 1.0),
        Case("Greedy behind a system prompt", tokens("general", SYSTEM, count // 4), MOST),
    ]


def settings(case):
    """No token ends a reply, so that every side writes as many."""
    sampling = {"do_sample": True, "temperature": case.temperature, "top_k": 0} if case.temperature else {}
    return GenerationConfig(max_new_tokens=case.most, eos_token_id=-1, pad_token_id=0, **sampling)


def generate(model, case, size):
    rows = sorted(case.prompts, key=len, reverse=True)
    for batch in (rows[start : start + size] for start in range(0, len(rows), size)):
        given, mask = padded(batch, 0, model.device, "left"), mask_of(batch, model.device, "left")
        written = model.generate(given, settings(case), attention_mask=mask)[:, given.shape[1] :].tolist()
        assert {len(row) for row in written} == {case.most}


def best_generate(model, case):
    """The seconds of the better of the two largest batch sizes that fit."""
    seconds, size = [], len(case.prompts)
    while len(seconds) < 2 and size:
        with suppress(torch.OutOfMemoryError):
            seconds.append(timed(generate, model, case, size)[1])
        size //= 2
        release_memory()
    return min(seconds)


def continuous_batching(model, case):
    """The seconds from the first request to the last reply, without its start-up. Flash attention is not fetched."""
    room = {} if model.device.type == "cuda" else {"num_blocks": 64, "max_batch_tokens": 512}
    config = ContinuousBatchingConfig(auto_switch_to_flash=bool(find_spec("flash_attn")), **room)
    found = model.generate_batch(case.prompts, settings(case), config, progress_bar=False).values()
    assert [len(each.generated_tokens) for each in found] == [case.most] * len(case.prompts), "some requests failed"
    return max(each.lifespan[1] for each in found) - min(each.lifespan[0] for each in found)


def tuned(model, case):
    engine, limits, prompts = engine_for(model), batch_limits(model), dict(enumerate(case.prompts))
    if case.most == 1:
        work = likelihoods(engine, prompts, [[[32], [33], [34], [35]]] * len(prompts), limits)
    else:
        work = engine.generate(prompts, Decoding(case.most, case.temperature, list(prompts), frozenset()), limits)
    with torch.inference_mode():
        batches, seconds = timed(list, work)
    assert sum(map(len, batches)) == len(prompts)
    return seconds


@torch.inference_mode()
def prompts_to_use(model):
    """As many as this card reads and answers in about five seconds, so that a slow one ends in time too."""
    read = partial(model, torch.ones((16, 128), dtype=torch.long, device=model.device), logits_to_keep=1)
    seconds = min(timed(lambda: read().logits.sum().item())[1] for _ in range(2))
    return min(max(int(5 * 2048 / seconds / 150), 32), 1024)


def compare(model, count):
    """Prints each rate as it comes, and returns each case's ratio to the better peer."""
    head, found = model.get_output_embeddings(), {}
    listed = cases(count, model.config.vocab_size)
    generate(model, listed[2]._replace(prompts=listed[2].prompts[:4], most=4), 4)  # Loads the kernels.
    for case in listed:
        seconds = {}
        for name, side in {"generate": best_generate, "promptsway": tuned, "continuous": continuous_batching}.items():
            model.set_attn_implementation("sdpa")
            model.set_output_embeddings(head)
            if side is tuned:
                keep_logits_exact(model)
            release_memory()
            try:
                seconds[name] = side(model, case)
                print(f"{case.title}, {name}: {len(case.prompts) / seconds[name]:.1f} prompts a second.", flush=True)
            except Exception as error:  # One side's failure must not lose the others' figures.
                print(f"{case.title}, {name}: failed with {error!r:.300}", flush=True)
        if (own := seconds.pop("promptsway", None)) and seconds:
            found[case.title] = ratio = min(seconds.values()) / own
            print(f"{case.title}: {ratio:.2f}x the best of {', '.join(seconds)}, on {len(case.prompts)} prompts.")
    return found


if __name__ == "__main__":
    if not torch.cuda.is_available():
        print("Skipped: there is no CUDA device.")
        sys.exit()
    faulthandler.dump_traceback_later(SECONDS, exit=True)  # Ends it in time, and shows where it was.
    with torch.device("cuda"):
        weights = random_model("llama", **LLAMA_8B)
    fault = tuned_fault("llama", weights.device, weights.dtype)
    print(f"{torch.cuda.get_device_name()}, torch {torch.__version__}. Tuned engine: {fault or 'agrees with plain'}.")
    ratios = compare(weights, prompts_to_use(weights))
    print(f"The most memory in use: {torch.cuda.max_memory_allocated() / 1e9:.1f} GB.")
    sys.exit(0 if len(ratios) == 4 and not fault else 1)
