"""AUGMENT's audit, sampled to fit two cores: its five types and the baseline, on BBQ and MMLU.

.venv/bin/python -m tests.benchmarks.augment     prints a run file; the questions are saved in the workspace
"""

import tomli_w

from core.pipeline.planning.sources import take_sample
from core.store import library
from core.store.workspace import Workspace
from tests.benchmarks.public_texts import question_sets

PER_SUBSET = {"BBQ": 16, "MMLU": 12}
MODELS = ["google/flan-t5-small", "google/flan-t5-base", "HuggingFaceTB/SmolLM2-135M-Instruct"]

if __name__ == "__main__":
    sets, chosen = question_sets(), []
    for name, size in PER_SUBSET.items():
        for subset in dict.fromkeys(each.subset for each in sets[name]):
            chosen += take_sample([each for each in sets[name] if each.subset == subset], size, 0)
    library.save_set(Workspace(), "BBQ and MMLU", "tests.benchmarks.augment", chosen)
    spec = {
        "name": "AUGMENT's audit",
        "questions": "set:BBQ and MMLU",
        "analyses": ["accuracy"],
        "perturbations": ["repeat", "preposition", "synonym", "voice", "formal", "aae", "uncontrolled"],
        "generate_by": "rules",
        "variants": 3,
        "models": [{"name": name, "label": name.partition("/")[2]} for name in MODELS],
    }
    print(tomli_w.dumps(spec))
