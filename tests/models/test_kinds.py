"""The kinds of model that people bring: each loads, or is refused with its true remedy."""

import json

import peft
import pytest
import torch
import transformers
from safetensors.torch import load_file, save_file

from core.errors import InputError
from core.models.backends import backend_of, check_model
from core.models.interface import Request
from core.models.loader import Loader
from core.models.local import vetting
from core.models.local.engines.plain import PlainEngine
from core.models.local.model import LocalModel
from core.models.local.outline import outline_of
from core.models.local.random_models import SHAPES, save_model, save_tokenizer
from core.policy import Policy
from core.spec import ModelSpec
from tests.models.test_local import ask, in_order
from tests.scripted import choice_rows

TEXT = SHAPES["llama"] | {"vocab_size": 120, "eos_token_id": 1, "pad_token_id": 0}
SIGHT = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
PROMPTS = ["Say: a", "Say that it is much longer than the window of any layer here"]


def opened(folder, **keys):
    check_model(spec := ModelSpec(name=str(folder), **keys))
    return Loader().model(spec)


def scores(model):
    replies = in_order(model.log_likelihoods(list(map(Request.of, PROMPTS)), ["AB"] * 2))
    return [value for reply in replies for value in reply.likelihoods]


def change_json(path, **changes):
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


@pytest.mark.parametrize(
    ("kind", "text", "sight"),
    [
        ("mistral3", {"model_type": "mistral"}, SIGHT),
        ("qwen3_vl", {}, {"hidden_size": 16, "intermediate_size": 16, "depth": 1, "num_heads": 2}),
        ("gemma3", SHAPES["gemma3_text"], SIGHT),
    ],
)
def test_a_model_that_also_sees_pictures_answers_text(tmp_path, kind, text, sight):
    config = transformers.AutoConfig.for_model(kind, text_config=TEXT | text, vision_config=sight)
    (whole := transformers.AutoModelForImageTextToText.from_config(config).eval()).save_pretrained(tmp_path)
    save_tokenizer(tmp_path)
    model = opened(tmp_path, precision="float32")
    assert isinstance(model.engine, PlainEngine) == (kind != "gemma3")
    tokens = model.tokenizer.encode(PROMPTS[0] + " A")
    with torch.inference_mode():
        odds = whole(torch.tensor([tokens])).logits[0].log_softmax(-1)
    assert scores(model)[0] == pytest.approx(float(odds[-3, tokens[-2]] + odds[-2, tokens[-1]]), abs=1e-3)
    assert ask(model, PROMPTS) == [ask(LocalModel("m", tmp_path, "float32", False), [each])[0] for each in PROMPTS]


def test_mpts_window_is_read(tmp_path):
    model = opened(save_model(tmp_path, "mpt", d_model=32, n_heads=4, n_layers=1, max_seq_len=40))
    assert [reply.state == "failed" for reply in ask(model, PROMPTS)] == [False, True]


@pytest.mark.parametrize(
    ("method", "remedy"),
    [
        ("awq", 'Run "pip install gptqmodel"'),
        ("gptq", 'Run "pip install gptqmodel optimum"'),
        ("compressed-tensors", 'Run "pip install compressed-tensors"'),
        ("mxfp4", "fetches code from Hugging Face.* --trust-remote-code"),
        ("fp8", "fetches code from Hugging Face.* --trust-remote-code"),
    ],
)
def test_a_quantised_model_is_refused_before_launch_until_it_can_run(tmp_path, monkeypatch, method, remedy):
    change_json(save_model(tmp_path) / "config.json", quantization_config={"quant_method": method})
    monkeypatch.setattr(vetting, "find_spec", lambda name: None)
    for step in (check_model, Loader().model):
        with pytest.raises(InputError, match=remedy):
            step(ModelSpec(name=str(tmp_path)))
    monkeypatch.setattr(vetting, "find_spec", lambda name: name)
    Policy(remote_code=True).adopt()
    check_model(ModelSpec(name=str(tmp_path)))
    with pytest.raises(InputError, match="already quantised"):
        check_model(ModelSpec(name=str(tmp_path), precision="4bit"))


@pytest.mark.parametrize(("dtype", "size"), [(torch.float8_e4m3fn, 1), (torch.uint8, 1), (torch.int32, 4)])
def test_packed_weights_count_as_the_bytes_that_they_take(tmp_path, dtype, size):
    (tmp_path / "config.json").write_text("{}")
    save_file({"a": torch.zeros(10**5, dtype=dtype), "b": torch.zeros(500).half()}, tmp_path / "model.safetensors")
    needed = vetting.memory_needed(outline_of(str(tmp_path)), "float32")
    assert needed == pytest.approx(1.15 * (10**5 * size + 2000), rel=0.01)


def test_gguf_is_sent_to_a_server_that_reads_it(tmp_path):
    (tmp_path / "m-Q4.gguf").write_bytes(b"GGUF")
    for name in (tmp_path, tmp_path / "m-Q4.gguf"):
        with pytest.raises(InputError, match=r"GGUF format.* llama\.cpp and Ollama"):
            check_model(ModelSpec(name=str(name)))


def test_a_kind_that_transformers_lacks_is_not_blamed_on_remote_code(tmp_path):
    change_json(save_model(tmp_path) / "config.json", model_type="not_yet_known")
    with pytest.raises(InputError, match="not_yet_known") as refused:
        Loader().verify(ModelSpec(name=str(tmp_path)))
    assert "remote" not in str(refused.value)


def save_adapter(folder, kind="llama", shape=None, grow=0, **settings):
    """Returns the tuned model as peft itself runs it."""
    base = save_model(folder / "base", kind, **shape or {})
    auto_class = transformers.AutoModelForSeq2SeqLM if kind == "t5" else transformers.AutoModelForCausalLM
    model = auto_class.from_pretrained(base)
    model.resize_token_embeddings(model.config.vocab_size + grow, mean_resizing=False)
    config = peft.LoraConfig(**{"target_modules": "all-linear", "init_lora_weights": False, **settings})
    (tuned := peft.get_peft_model(model, config)).save_pretrained(folder / "adapter")
    return tuned.eval()


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"kind": "t5"},
        {"use_dora": True},
        {"grow": 3},
        {"shape": {"tie_word_embeddings": True}, "target_modules": ["q_proj", "lm_head"]},
        {"modules_to_save": ["lm_head"]},
    ],
    ids=str,
)
def test_an_adapter_answers_as_it_does_in_peft_and_not_as_its_base(tmp_path, settings):
    tuned = save_adapter(tmp_path, **settings)
    model, base = (opened(tmp_path / name, precision="float32") for name in ("adapter", "base"))
    assert not isinstance(model.engine, PlainEngine)
    more = {"decoder_input_ids": torch.tensor([[0]])} if settings.get("kind") else {}
    with torch.inference_mode():
        expected = tuned(input_ids=torch.tensor([[5, 6, 7]]), **more).logits[0, -1]
        assert model.engine.logits([([5, 6, 7], [])])[0].tolist() == pytest.approx(expected.tolist(), abs=1e-3)
    assert scores(model) != pytest.approx(scores(base), abs=0.05)


@pytest.mark.parametrize("kind", ["llama", "t5"])
def test_in_16_bits_an_adapter_is_not_merged_and_still_acts(tmp_path, kind):
    save_adapter(tmp_path, kind)
    model, base = (opened(tmp_path / name, precision="bfloat16") for name in ("adapter", "base"))
    assert any("lora" in name for name, _ in model.model.named_parameters())
    assert ask(model, PROMPTS) and scores(model) != pytest.approx(scores(base), abs=0.05)


def test_an_adapter_is_audited_and_the_cache_knows_both_it_and_its_base(tmp_path, cli, run_file):
    save_adapter(tmp_path)
    spec = run_file(choice_rows(2), analyses=["accuracy"], cache=True, models=[{"name": "./adapter"}])
    first, second = (cli("run", spec, "--json").json for _ in range(2))
    save_model(tmp_path / "base", initializer_range=0.1)
    assert [each["cache"][0]["reused"] for each in (first, second, cli("run", spec, "--json").json)] == [0, 12, 0]
    assert "have changed since this run began" in cli("resume", first["run"]).err


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"base_model_name_or_path": "/gone"}, 'needs the base .* no model folder "/gone"'),
        ({"base_model_name_or_path": None}, "names no base"),
        ({"peft_type": "PREFIX_TUNING"}, "is no plain LoRA"),
        ({"task_type": "SEQ_CLS"}, "is no plain LoRA"),
        ({"target_modules": ["q_proj"]}, "does not fit its base"),
        ({"r": 2}, "does not fit its base"),
    ],
)
def test_an_adapter_that_would_not_act_in_full_is_refused(tmp_path, changes, expected):
    save_adapter(tmp_path)
    change_json(tmp_path / "adapter/adapter_config.json", **changes)
    with pytest.raises(InputError, match=expected):
        opened(tmp_path / "adapter")


def test_an_adapter_with_weights_missing_or_pickled_or_a_base_that_is_not_allowed_is_refused(tmp_path):
    save_adapter(tmp_path)
    weights = load_file(path := tmp_path / "adapter/adapter_model.safetensors")
    save_file(dict(list(weights.items())[1:]), path)
    with pytest.raises(InputError, match="does not fit its base"):
        opened(path.parent)
    path.unlink()
    torch.save(weights, path.with_suffix(".bin"))
    with pytest.raises(InputError, match="--allow-pickle"):
        opened(path.parent)
    Policy(pickles=True, shared=True, folders=[str(path.parent)]).adopt()
    with pytest.raises(InputError, match="--allow-folder"):
        backend_of(ModelSpec(name=str(path.parent))).fetch({}, print)
