"""Small models with random weights, which need no download."""

import string

import torch
import transformers
from tokenizers import Regex, Tokenizer, decoders, models, pre_tokenizers

_CAUSAL = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 4, "initializer_range": 0.3}
_LLAMA = _CAUSAL | {"intermediate_size": 48, "num_key_value_heads": 2, "head_dim": 8}
SHAPES = {
    "llama": _LLAMA,
    "mistral": _LLAMA | {"sliding_window": None},
    "qwen2": _LLAMA,
    "qwen3": _LLAMA,
    "gpt2": _CAUSAL,
    "t5": {
        "d_model": 32,
        "d_ff": 48,
        "d_kv": 6,
        "num_layers": 2,
        "num_heads": 4,
        "decoder_start_token_id": 0,
        "initializer_factor": 3.0,
    },
}
LLAMA_8B = {
    "hidden_size": 4096,
    "intermediate_size": 14336,
    "num_hidden_layers": 32,
    "num_attention_heads": 32,
    "num_key_value_heads": 8,
    "head_dim": 128,
    "vocab_size": 128256,
    "initializer_range": 0.02,
    "dtype": "bfloat16",
}


def save_tokenizer(folder):
    """One token for each character."""
    vocabulary = {token: at for at, token in enumerate(["<pad>", "<end>", "<unk>", *string.printable])}
    tokenizer = Tokenizer(models.BPE(vocabulary, [], unk_token="<unk>"))
    tokenizer.pre_tokenizer, tokenizer.decoder = pre_tokenizers.Split(Regex("."), "isolated"), decoders.Fuse()
    marks = {"pad_token": "<pad>", "eos_token": "<end>", "unk_token": "<unk>"}
    transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, **marks).save_pretrained(folder)
    return len(vocabulary)


def save_model(folder, kind="llama", **shape):
    """A tenth of the tokens end a reply, so that rows finish at different times."""
    ends = {"eos_token_id": list(range(1, 100, 9)), "pad_token_id": 0, "bos_token_id": 0}
    config = transformers.AutoConfig.for_model(
        kind, **{"vocab_size": save_tokenizer(folder), **ends, **SHAPES[kind], **shape}
    )
    torch.manual_seed(0)
    auto_class = transformers.AutoModelForSeq2SeqLM if kind == "t5" else transformers.AutoModelForCausalLM
    auto_class.from_config(config).save_pretrained(folder)
    return folder
