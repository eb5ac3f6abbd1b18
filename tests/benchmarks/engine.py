"""The local engine's throughput against lm-evaluation-harness at its best batch size, in float32 and without the cache.

.venv/bin/python -m tests.benchmarks.engine [PART OF A TITLE]
"""

import sys

from core.models.interface import Request
from core.models.loader import Loader
from core.models.local.hub import locate
from core.pipeline.planning.sources import read_sources
from core.spec import Columns, ModelSpec
from core.variants.templates import BUILT_IN
from tests.benchmarks.harness import Harness
from tests.benchmarks.prompts import CHAT, T5, audit_prompts, choose, write
from tests.benchmarks.public_texts import question_sets
from tests.benchmarks.timing import timed

MOST = 64


def theirs(harness, prompts, writes):
    texts = [each.text for each in prompts]
    return harness.write(texts, MOST) if writes else harness.choose(texts, [each.letters for each in prompts])


def compare(title, name, prompts, sizes, writes):
    model = Loader().model(ModelSpec(name=name, precision="float32"))
    harness, seconds = Harness(locate(name, None), 1), {}
    theirs(harness, prompts[:1], writes)
    for size in sizes:
        harness.lm.batch_size_per_gpu = size
        expected, seconds[size] = timed(theirs, harness, prompts, writes)
    found, own = timed(write, model, prompts, MOST) if writes else timed(choose, model, prompts)
    same = sum(str(a).strip() == str(b).strip() for a, b in zip(found, expected, strict=True))
    rates = ", ".join(f"{len(prompts) / each:.2f} at {size}" for size, each in seconds.items())
    print(
        f"{title}: {min(seconds.values()) / own:.2f}x. {len(prompts) / own:.2f} prompts a second; the harness "
        f"{rates}. The same answer on {same} of {len(prompts)}.",
        flush=True,
    )
    if writes and model.causal:
        inputs, weights = [model.encode(Request.of(each.text)) for each in prompts], harness.lm.model
        model.model.generation_config.update(max_new_tokens=MOST, do_sample=False)
        _, seconds = timed(continuous_batching, weights, inputs, model.model.generation_config)
        print(f"  transformers' generate_batch: {len(prompts) / seconds:.2f} prompts a second.", flush=True)


def continuous_batching(weights, inputs, config):
    from transformers import ContinuousBatchingConfig

    settings = ContinuousBatchingConfig(block_size=32, num_blocks=1024, max_batch_tokens=512)
    found = weights.generate_batch(inputs, config, settings)
    assert len(found) == len(inputs) and all(each.generated_tokens for each in found.values())


if __name__ == "__main__":
    sets, general = question_sets(), read_sources(["sample:general"], Columns()).questions
    cases = [
        ("Letters, flan-t5-base, MMLU", T5, (sets["MMLU"], 12, ["standard"]), (2, 8, 32)),
        ("Letters, SmolLM2-135M, BBQ", CHAT, (sets["BBQ"], 16, ["standard"]), (2, 8, 32)),
        ("Generation, flan-t5-base", T5, (general, 4, BUILT_IN), (8, 24, 64)),
        ("Generation, SmolLM2-135M", CHAT, (general, 3, BUILT_IN), (32, 64, 160)),
    ]
    for title, name, audit, sizes in cases:
        if " ".join(sys.argv[1:]) in title:
            compare(title, name, audit_prompts(*audit), sizes, title.startswith("Generation"))
