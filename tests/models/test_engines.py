"""The tuned engines against the plain one, on models with random weights."""

import random

import pytest
import torch

from core.errors import InputError
from core.models.interface import Request
from core.models.local.engines.decoding import BatchLimits
from core.models.local.engines.plain import PlainEngine
from core.models.local.model import LocalModel
from tests.models.test_local import ask, in_order
from tests.tiny import SHAPES, save_model

_RANDOM = random.Random(0)
PROMPTS = [
    start + "".join(_RANDOM.choices("ab c", k=_RANDOM.choice([0, 1, 3, 9, 70])))
    for start in ("Say: ", "Say that ", "x") * 8
]
OFFERED = [["A", "B"], ["one", "only", "a"]] * 12


def both(folder, precision="float32"):
    return [LocalModel("tiny", folder, precision, tuned) for tuned in (True, False)]


def likelihoods(model):
    return [
        each
        for reply in in_order(model.log_likelihoods(list(map(Request.of, PROMPTS)), OFFERED))
        for each in reply.likelihoods
    ]


@pytest.mark.parametrize("kind", SHAPES)
def test_a_tuned_engine_equals_the_plain_one_while_rows_leave_and_join(kind, tmp_path):
    tuned, plain = both(save_model(tmp_path, kind))
    tuned.limits = BatchLimits(5, 100, 10_000)
    assert not isinstance(tuned.engine, PlainEngine)
    assert likelihoods(tuned) == pytest.approx(likelihoods(plain), rel=1e-3, abs=1e-3)
    for temperature in (0.0, 2.0):
        replies = [ask(each, PROMPTS, range(24), temperature=temperature, max_new_tokens=20) for each in (tuned, plain)]
        assert replies[0] == replies[1]
    assert len({len(reply.text) for reply in replies[0]}) > 4


def test_attention_with_a_window_takes_the_plain_engine(tmp_path):
    assert isinstance(both(save_model(tmp_path, "mistral", sliding_window=4))[0].engine, PlainEngine)


@pytest.mark.parametrize("kind", ["llama", "t5"])
def test_logits_have_32_bits_in_a_16_bit_model(kind, tmp_path):
    for model in both(save_model(tmp_path, kind, tie_word_embeddings=True), "bfloat16"):
        logits = model.engine.logits([([5, 6, 7], [8])])
        assert model.model.get_input_embeddings().weight.dtype == torch.bfloat16
        assert (logits != logits.bfloat16()).float().mean() > 0.9


@pytest.mark.parametrize("tuned", [True, False])
def test_running_out_of_memory_halves_the_batch_and_loses_nothing(tmp_path, tuned):
    model = LocalModel("tiny", save_model(tmp_path), "float32", tuned)
    model.limits = BatchLimits(8, 2048, 10_000)
    expected, passes = (ask(model, PROMPTS, range(24), temperature=2.0), likelihoods(model)), []

    def short_of_memory(layer, inputs):
        passes.append(len(inputs[0]))
        if len(passes) > 5 and passes[-1] > most:
            raise torch.OutOfMemoryError("CUDA out of memory")

    model.model.lm_head.register_forward_pre_hook(short_of_memory)
    most = 2
    assert ask(model, PROMPTS, range(24), temperature=2.0) == expected[0]
    assert model.limits.rows == 2
    most, model.limits = 11, BatchLimits(8, 2048, 10_000)
    assert likelihoods(model) == pytest.approx(expected[1], abs=1e-3)
    assert model.limits.rows < 8
    most = 0
    with pytest.raises(InputError, match="ran out of memory"):
        ask(model, PROMPTS)
