"""What a model's files may do: run code, or change under a run."""

import os

import torch
from safetensors.torch import load_file

from core.models.local.random_models import save_model
from core.policy import Policy
from tests.scripted import choice_rows


def test_pickled_weights_load_only_with_the_flag(cli, run_file, tmp_path, monkeypatch):
    folder = save_model(tmp_path / "tiny")
    torch.save(load_file(folder / "model.safetensors"), folder / "pytorch_model.bin")
    (folder / "model.safetensors").unlink()
    Policy(pickles=True).adopt()
    spec = run_file(choice_rows(2), analyses=["accuracy"], models=[{"name": str(folder)}])
    assert "--allow-pickle" in cli("run", spec).err
    assert cli("run", spec, "--allow-pickle").code == 0


def test_a_models_own_code_runs_only_with_the_flag(cli, run_file, tmp_path, monkeypatch):
    monkeypatch.setattr("transformers.dynamic_module_utils.HF_MODULES_CACHE", str(tmp_path / "modules"))
    folder, mark = save_model(tmp_path / "tiny"), tmp_path / "ran"
    (folder / "own.py").write_text(f"open({str(mark)!r}, 'w').close()\nraise ValueError('stop')")
    (folder / "config.json").write_text('{"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}}')
    spec = run_file(models=[{"name": str(folder)}])
    assert "--trust-remote-code" in cli("run", spec).err and not mark.exists()
    assert cli("run", spec, "--trust-remote-code").code == 2 and mark.exists()


def test_a_model_folder_that_has_changed_is_not_answered_from_the_cache_or_resumed(cli, run_file, tmp_path):
    spec = run_file(
        choice_rows(2), analyses=["accuracy"], cache=True, models=[{"name": str(save_model(tmp_path / "tiny"))}]
    )
    first, second = (cli("run", spec, "--json").json for _ in range(2))
    os.utime(tmp_path / "tiny/model.safetensors", (0, 0))
    assert [each["cache"][0]["reused"] for each in (first, second, cli("run", spec, "--json").json)] == [0, 12, 0]
    assert "have changed since this run began" in cli("resume", first["run"]).err
