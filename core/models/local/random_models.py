"""Small models with random weights, on which the engines are checked with no download."""

import string
from pathlib import Path
from typing import Any

import torch
import transformers
from tokenizers import Regex, Tokenizer, decoders, models, pre_tokenizers

_TOKENS = ["<pad>", "<end>", "<unk>", *string.printable]
_CAUSAL = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 4, "initializer_range": 0.3}
_LLAMA = _CAUSAL | {"intermediate_size": 48, "num_key_value_heads": 2, "head_dim": 64}
_T5 = {"d_model": 32, "d_ff": 48, "d_kv": 64, "num_layers": 2, "num_heads": 4}
SHAPES: dict[str, dict[str, Any]] = {
    "llama": _LLAMA,
    "mistral": _LLAMA | {"sliding_window": 24},
    "qwen2": _LLAMA,
    "qwen3": _LLAMA,
    "gemma3_text": _LLAMA
    | {"sliding_window": 24, "layer_types": ["sliding_attention", "full_attention"], "tie_word_embeddings": False},
    "gpt2": _CAUSAL,
    "t5": _T5 | {"decoder_start_token_id": 0, "initializer_factor": 3.0},
}


def random_model(kind: str, **shape: Any) -> Any:
    """A tenth of the tokens end a reply, so that rows finish at different times."""
    marks = {"vocab_size": len(_TOKENS), "eos_token_id": list(range(1, 100, 9)), "pad_token_id": 0, "bos_token_id": 0}
    config = transformers.AutoConfig.for_model(kind, **(marks | SHAPES.get(kind, {}) | shape))
    auto_class = transformers.AutoModelForSeq2SeqLM if config.is_encoder_decoder else transformers.AutoModelForCausalLM
    torch.manual_seed(0)
    return auto_class.from_config(config).eval()


def save_model(folder: Path, kind: str = "llama", **shape: Any) -> Path:
    save_tokenizer(folder)
    random_model(kind, **shape).save_pretrained(folder)
    return folder


def save_tokenizer(folder: Path) -> None:
    """One token for each character."""
    tokenizer = Tokenizer(models.BPE({token: at for at, token in enumerate(_TOKENS)}, [], unk_token="<unk>"))
    tokenizer.pre_tokenizer, tokenizer.decoder = pre_tokenizers.Split(Regex("."), "isolated"), decoders.Fuse()
    marks = {"pad_token": "<pad>", "eos_token": "<end>", "unk_token": "<unk>"}
    transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, **marks).save_pretrained(folder)
