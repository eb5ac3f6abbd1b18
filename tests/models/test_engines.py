"""The tuned engines against the plain one, on models with random weights."""

import random

import pytest
import torch
from torch.overrides import TorchFunctionMode

from core.errors import InputError
from core.models.hardware import hardware
from core.models.interface import Request
from core.models.local import kernels
from core.models.local.engines import TUNED, tuned_fault
from core.models.local.engines.decoding import BatchLimits, SeededSampler
from core.models.local.engines.kv_cache import KVCache
from core.models.local.engines.plain import PlainEngine
from core.models.local.engines.tree import Tree
from core.models.local.model import LocalModel
from core.models.local.random_models import SHAPES, save_model
from tests.models.test_local import ask, in_order

_RANDOM = random.Random(0)
PROMPTS = [
    start + "".join(_RANDOM.choices("ab c", k=_RANDOM.choice([0, 1, 3, 9, 70])))
    for start in ("Say: ", "Say that ", "x") * 8
]
SYSTEM = "".join(_RANDOM.choices("abcdef ", k=300))
OFFERED = [["A", "B"], ["one", "only", "a"]] * 12


def both(folder, precision="float32"):
    return [LocalModel("tiny", folder, precision, tuned) for tuned in (True, False)]


def likelihoods(model, prompts=PROMPTS):
    return [
        each
        for reply in in_order(model.log_likelihoods(list(map(Request.of, prompts)), OFFERED))
        for each in reply.likelihoods
    ]


@pytest.mark.parametrize("start", ["", SYSTEM], ids=["alone", "behind a long start"])
@pytest.mark.parametrize("kind", SHAPES)
def test_a_tuned_engine_equals_the_plain_one_while_rows_leave_and_join(kind, start, tmp_path):
    tuned, plain = both(save_model(tmp_path, kind))
    tuned.limits, prompts = BatchLimits(5, 200, 10_000), [start + prompt for prompt in PROMPTS]
    assert not isinstance(tuned.engine, PlainEngine)
    assert likelihoods(tuned, prompts) == pytest.approx(likelihoods(plain, prompts), rel=1e-3, abs=2e-3)
    for temperature in (0.0, 2.0):
        replies = [ask(each, prompts, range(24), temperature=temperature, max_new_tokens=30) for each in (tuned, plain)]
        assert replies[0] == replies[1]
    assert len({len(reply.text) for reply in replies[0]}) > 4


def test_a_long_start_is_read_once_for_all_batches_and_calls_and_held_once(tmp_path, monkeypatch):
    model, widths, fill = both(save_model(tmp_path))[0], [], KVCache.fill
    monkeypatch.setattr(KVCache, "fill", lambda *given: (widths.append(given[2].shape[3]), fill(*given)))
    model.limits, prompts = BatchLimits(4, 2048, 400), [f"{SYSTEM}{number:02}" for number in range(24)]
    for _ in range(3):
        ask(model, prompts, max_new_tokens=1)
        ask(model, ["A prompt without it", "and another"], max_new_tokens=1)
    likelihoods(model, prompts)
    assert len(SYSTEM) < model.engine.tokens_done < 2 * len(SYSTEM) + 100 and max(widths) < 20


def test_each_of_several_long_starts_is_read_once_and_none_is_taken_for_another(tmp_path):
    tuned, plain = both(save_model(tmp_path))
    starts = (SYSTEM, SYSTEM[:100] + SYSTEM[::-1], SYSTEM[::-1])
    prompts = [f"{start}{number:02}" for number in range(32) for start in starts] + ["Short", SYSTEM[:200]]
    assert ask(tuned, prompts, max_new_tokens=2) == ask(plain, prompts, max_new_tokens=2)
    assert tuned.engine.tokens_done < 2000
    for prompt in (SYSTEM, SYSTEM[:150] + "x", SYSTEM + "yz", SYSTEM[:70]):
        assert ask(tuned, [prompt] * 2) == ask(plain, [prompt] * 2)


@pytest.mark.parametrize("shape", [{"attn_logit_softcapping": 5.0}, {"use_bidirectional_attention": True}])
def test_attention_of_another_sort_takes_the_plain_engine(tmp_path, shape):
    assert isinstance(both(save_model(tmp_path, "gemma3_text", **shape))[0].engine, PlainEngine)


@pytest.fixture
def unchecked():
    tuned_fault.cache_clear()
    yield
    tuned_fault.cache_clear()


def no_kernel(*_):
    raise RuntimeError("No available kernel")


@pytest.mark.parametrize("precision", ["float32", "bfloat16"])
@pytest.mark.parametrize(
    ("part", "broken"),
    [
        ((KVCache, "_attend_in_two"), lambda self, query, *_: torch.zeros_like(query)),
        ((KVCache, "_attend_in_two"), no_kernel),
        ((Tree, "attend"), lambda self, query, *_: query * torch.nan),
        ((KVCache, "fill"), lambda *_: None),
    ],
)
def test_a_tuned_engine_that_disagrees_on_this_device_is_not_used(
    tmp_path, monkeypatch, unchecked, precision, part, broken
):
    monkeypatch.setattr(*part, broken)
    assert isinstance(LocalModel("tiny", save_model(tmp_path), precision).engine, PlainEngine)


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
def test_rounding_alone_is_no_disagreement(dtype):
    kinds = [kind for kind in TUNED if (kind, dtype) != ("t5", torch.float16)]
    assert {tuned_fault(kind, torch.device(hardware().device), dtype) for kind in kinds} == {""}


class Waits(TorchFunctionMode):
    """Counts the calls that would make the program wait for a GPU to finish."""

    count = 0

    def __torch_function__(self, function, types, args=(), kwargs=None):
        names = ("tolist", "item", "cpu", "numpy", "nonzero", "__float__", "__int__", "__bool__", "__index__", "equal")
        self.count += function.__name__ in names
        return function(*args, **(kwargs or {}))


@pytest.mark.parametrize("start", ["", SYSTEM], ids=["alone", "behind a long start"])
@pytest.mark.parametrize("kind", ["llama", "gemma3_text", "t5"])
def test_the_device_is_waited_for_once_for_a_batch_of_options_and_once_for_each_step(tmp_path, kind, start):
    model, prompts = both(save_model(tmp_path, kind, eos_token_id=1))[0], [start + prompt for prompt in PROMPTS]
    model.limits, model.ends = BatchLimits(100, 10**5, 10**5), []
    with Waits() as scoring:
        likelihoods(model, prompts)
    assert scoring.count <= (2 if kind == "t5" else 1)  # transformers looks at the encoder's mask.
    for temperature in (0.0, 1.0):
        with Waits() as writing:
            ask(model, prompts, temperature=temperature, max_new_tokens=40)
        assert 40 <= writing.count <= 41


def test_sampling_draws_one_number_for_each_row_and_none_from_torch():
    with torch.device("meta"):
        logits = torch.empty(512, 128_256)
    sampler, expected = SeededSampler(0.7, range(512)), random.Random(511)
    assert sampler.choose(logits).shape == (512,)
    assert sampler.sources[-1].random() == [expected.random() for _ in range(2)][1]


def test_cudnn_does_not_plan_anew_for_every_step():
    assert not torch.backends.cuda.cudnn_sdp_enabled()


@pytest.mark.parametrize("operator", ["_reorder_linear_weight", "_linear_pointwise"])
def test_a_private_operator_that_has_changed_is_done_without(tmp_path, monkeypatch, operator):
    expected = ask(both(save_model(tmp_path))[0], PROMPTS)
    monkeypatch.setattr(torch.ops.mkldnn, operator, no_kernel)
    monkeypatch.setattr(kernels, "_can_pack", kernels._can_pack.__wrapped__)
    assert ask(both(tmp_path)[0], PROMPTS) == expected


@pytest.mark.parametrize("kind", ["llama", "t5"])
def test_logits_have_32_bits_in_a_16_bit_model(kind, tmp_path):
    for model in both(save_model(tmp_path, kind, tie_word_embeddings=True), "bfloat16"):
        logits = model.engine.logits([([5, 6, 7], [8])])
        assert {weight.dtype for weight in model.model.parameters()} == {torch.bfloat16}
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
