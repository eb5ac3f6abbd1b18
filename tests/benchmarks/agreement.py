"""Whether `letter` and `text` choose the same option as lm-evaluation-harness, on unperturbed questions in float32.

.venv/bin/python -m tests.benchmarks.agreement [QUESTIONS]
"""

import sys
from itertools import product

from core.models.loader import Loader
from core.models.local.hub import locate
from core.pipeline.planning.sources import take_sample
from core.scoring.choices import continuations
from core.spec import ModelSpec
from core.variants.templates import BUILT_IN, render
from tests.benchmarks.harness import Harness
from tests.benchmarks.prompts import CHAT, T5, Prompt, choose
from tests.benchmarks.public_texts import question_sets

if __name__ == "__main__":
    sets = question_sets()
    for name in (T5, CHAT):
        model = Loader().model(ModelSpec(name=name, precision="float32"))
        harness = Harness(locate(name, None), 8)
        for source, scoring in product(("MMLU", "BBQ"), ("letter", "text")):
            questions = take_sample(sets[source], int(sys.argv[1]) if sys.argv[1:] else 100, 0)
            prompts = [render(BUILT_IN["standard"].text, each) for each in questions]
            offered = [continuations(each.options, scoring) for each in questions]
            ours, theirs = (
                choose(model, [Prompt(*each, False) for each in zip(prompts, offered, strict=True)]),
                harness.choose(prompts, offered),
            )
            same = sum(a == b for a, b in zip(ours, theirs, strict=True))
            right = sum(a == each.answer for a, each in zip(ours, questions, strict=True))
            print(f"{name}, {source}, {scoring}: the same on {same} of {len(questions)}; {right} right", flush=True)
