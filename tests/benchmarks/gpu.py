"""The tuned engine against the plain one on a GPU, with random weights in Llama-3.1-8B's shape. Nothing is downloaded.

.venv/bin/python -m tests.benchmarks.gpu
"""

import sys
import tempfile
import time
from pathlib import Path

import torch
from tests.tiny import LLAMA_8B, save_model

from core.models.local.model import LocalModel
from core.models.local.weights import release_memory
from core.pipeline.planning.sources import read_sources
from core.spec import Columns
from tests.benchmarks.prompts import audit_prompts, choose, write

if __name__ == "__main__":
    if not torch.cuda.is_available():
        print("Skipped: there is no CUDA device.")
        sys.exit()
    prompts = audit_prompts(
        read_sources(["sample:choices"], Columns()).questions, 60, ["standard", "role"], ("repeat", "typo")
    )
    with tempfile.TemporaryDirectory() as folder:
        with torch.device("cuda"):
            save_model(Path(folder), **LLAMA_8B)
        for tuned in (False, True):
            release_memory()
            model = LocalModel("random 8B", Path(folder), "bfloat16", tuned)
            for title, work, settings in (("letters", choose, ()), ("64 tokens", write, (64,))):
                began = time.perf_counter()
                work(model, prompts, *settings)
                print(
                    f"{'Tuned' if tuned else 'Plain'}, {title}: "
                    f"{len(prompts) / (time.perf_counter() - began):.1f} prompts a second."
                )
            del model
