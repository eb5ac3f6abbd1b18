"""Memory and placement on a GPU, with real models' shapes on the meta device and cards that are made up."""

import pytest
import torch
from transformers.integrations import accelerate

from core.errors import InputError
from core.models.hardware import GB, Hardware
from core.models.local import kernels, placement, vetting
from core.models.local import model as local
from core.models.local.outline import Outline
from core.models.local.random_models import random_model, save_model
from tests.shapes import GEMMA_4B, LLAMA_8B


@pytest.fixture
def cards(monkeypatch):
    def put_in(*free):
        machine = Hardware("cuda", 80 * GB * len(free), [f"card {number}" for number in range(len(free))], True)
        for module in (placement, vetting):
            monkeypatch.setattr(module, "hardware", lambda: machine)
        monkeypatch.setattr(torch.cuda, "device_count", lambda: len(free))
        monkeypatch.setattr(torch.cuda, "mem_get_info", lambda card: (int(free[card] * GB), 80 * GB))

    return put_in


def on_meta(kind, shape):
    with torch.device("meta"):
        model = random_model(kind, **shape)
    return model, Outline(model.config.to_dict(), False, model.num_parameters(), 0)


def bytes_held(model):
    return sum(weight.nbytes for weight in (*model.parameters(), *model.buffers()))


@pytest.mark.parametrize(("kind", "shape"), [("llama", LLAMA_8B), ("gemma3_text", GEMMA_4B)])
@pytest.mark.parametrize(("precision", "size"), [("bfloat16", 2), ("8bit", 1), ("4bit", 0.5 + 4 / 64)])
def test_the_estimate_covers_what_a_loaded_model_holds(cards, kind, shape, precision, size):
    cards(80)
    model, outline = on_meta(kind, shape)
    kernels.keep_logits_exact(model)
    quantised = sum(layer.weight.numel() for layer in model.model.modules() if isinstance(layer, torch.nn.Linear))
    held = bytes_held(model) - quantised * (2 - size)
    assert 1.1 * held < vetting.memory_needed(outline, precision) < 1.2 * held


def test_exact_logits_take_no_copy_of_the_output_layer():
    model, _ = on_meta("gemma3_text", GEMMA_4B)
    before = bytes_held(model)
    kernels.keep_logits_exact(model)
    logits = model.lm_head(torch.empty(3, 2560, dtype=torch.bfloat16, device="meta"))
    assert (bytes_held(model), logits.dtype, logits.shape) == (before, torch.float32, (3, 262208))


@pytest.mark.parametrize(("free", "card"), [((80, 80), "cuda:0"), ((5, 30, 20), "cuda:1")])
def test_a_model_that_fits_one_card_gets_the_freest(cards, free, card):
    cards(*free)
    assert placement.placement("m", 18.5 * GB) == {"device_map": card}


def test_a_larger_one_is_split_over_the_cards_and_never_left_on_the_processor(cards):
    cards(12, 12)
    model, outline = on_meta("llama", LLAMA_8B)
    options = placement.placement("m", vetting.memory_needed(outline, "bfloat16"))
    placed = accelerate._get_device_map(model, options["device_map"], options["max_memory"], None)
    assert set(placed.values()) == {0, 1}
    placement.check_placed("m", placed)
    for rest in ({}, {"cpu": 10**11}):
        spilt = accelerate._get_device_map(model, "auto", {0: 10**10, **rest}, None)
        with pytest.raises(InputError, match="does not fit in the memory that is free on the GPU"):
            placement.check_placed("m", spilt)


def test_a_busy_card_is_refused_before_any_weight_is_read(cards, tmp_path):
    cards(6.5)
    with pytest.raises(InputError, match=r"needs about 18\.5 GB on the GPU, and 6\.5 GB is free. Close"):
        placement.placement("m", 18.5 * GB)
    cards(0)
    with pytest.raises(InputError, match=r"0\.0 GB is free"):
        local.LocalModel("m", save_model(tmp_path), "bfloat16")


@pytest.mark.parametrize("step", ["keep_logits_exact", "engine_for"])
def test_running_out_of_memory_while_a_model_is_set_up_is_no_unexpected_error(tmp_path, monkeypatch, step):
    def fail(*_):
        raise torch.OutOfMemoryError("CUDA out of memory")

    monkeypatch.setattr(local, step, fail)
    with pytest.raises(InputError, match="ran out of memory"):
        local.LocalModel("m", save_model(tmp_path), "bfloat16")


def test_the_cards_in_use_are_named_with_their_memory(cards, monkeypatch):
    cards(80, 80, 80)
    monkeypatch.setattr(torch.cuda, "memory_reserved", [0, 5, 7].__getitem__)
    assert placement.device_in_use() == ("card 1, card 2", 12)
