"""On a CUDA device, `test_engines.py` and `test_local.py` run there too."""

import pytest
import torch

from core.models.local.random_models import random_model, save_model
from core.pipeline.workers.queue import enqueue
from core.store import runs
from tests.benchmarks import gpu
from tests.scripted import choice_rows
from tests.shapes import LLAMA_8B


def test_the_gpu_benchmark_measures_every_side_on_a_small_model(capsys, monkeypatch):
    monkeypatch.setattr(gpu, "SYSTEM", 300)
    monkeypatch.setattr(gpu, "MOST", 4)
    model = random_model("llama", dtype="bfloat16").to("cuda" if torch.cuda.is_available() else "cpu")
    assert 32 <= gpu.prompts_to_use(model) <= 1024
    assert len(gpu.compare(model, 20)) == 4
    assert "failed" not in capsys.readouterr().out


@pytest.mark.skipif(not torch.cuda.is_available(), reason="There is no CUDA device.")
@pytest.mark.parametrize("precision", ["auto", "8bit", "4bit"])
def test_a_whole_audit_goes_through_the_worker(workspace, stored_run, results_of, wait_until, tmp_path, precision):
    if precision != "auto":
        pytest.importorskip("bitsandbytes")
    with torch.device("cuda"):
        folder = save_model(tmp_path / "model", **LLAMA_8B | {"num_hidden_layers": 4})
    rows = [*choice_rows(20), {"question": "Where is Rome?", "answer": "Italy"}]
    run = stored_run(rows, analyses=["accuracy"], models=[{"name": str(folder), "precision": precision}])
    enqueue(workspace, run)
    wait_until(lambda: not runs.get_run(workspace, run).active, 400)
    results = results_of(run)
    assert (results.complete, results.run.provenance["device"], len(results.responses)) == (True, "cuda", 21 * 3 * 2)
