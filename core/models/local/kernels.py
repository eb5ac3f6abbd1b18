"""Layers swapped for ones that compute the same, but faster or more exactly."""

import copy
from collections.abc import Sequence
from functools import cache
from typing import Any

import torch
from transformers.activations import NewGELUActivation
from transformers.pytorch_utils import Conv1D

_COLUMNS = 2048  # Of a 16-bit matrix, so many are held in float32 at a time.


class _PackedLinear(torch.nn.Module):
    """Weights laid out once for oneDNN, which is what torch's own compiler does to a frozen model."""

    def __init__(self, weight: torch.Tensor, bias: torch.Tensor | None) -> None:
        super().__init__()
        self.packed, self.bias = torch.ops.mkldnn._reorder_linear_weight(weight.detach().contiguous(), 64), bias
        self.weight = torch.empty(0)  # T5 looks at its type.

    def forward(self, inputs: torch.Tensor) -> Any:
        return torch.ops.mkldnn._linear_pointwise(inputs, self.packed, self.bias, "none", [], "")


class _NearAttention(torch.nn.Module):
    """DeBERTa projects all 512 distances between tokens on each pass, which for a short text is half of its work."""

    def __init__(self, attention: Any) -> None:
        super().__init__()
        self.attention = attention

    def forward(self, states: torch.Tensor, *arguments: Any, rel_embeddings: torch.Tensor, **keywords: Any) -> Any:
        middle, near = self.attention.pos_ebd_size, copy.copy(self.attention)
        near.pos_ebd_size = reach = min(states.size(1), middle)
        return near(states, *arguments, rel_embeddings=rel_embeddings[middle - reach : middle + reach], **keywords)


class _ExactHead(torch.nn.Module):
    def __init__(self, head: torch.nn.Linear) -> None:
        super().__init__()
        self.weight, self.bias = head.weight, head.bias

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        logits = exact_product(states.flatten(0, -2).to(self.weight), self.weight.T).view(*states.shape[:-1], -1)
        return logits if self.bias is None else logits + self.bias


def speed_up(model: Any, leave: Sequence[str] = ()) -> Any:
    """Only for architectures that are known to read no layer's weights directly, but for those in `leave`."""
    packs = (model.device.type, model.dtype) == ("cpu", torch.float32) and _can_pack()
    packs = packs and not hasattr(model, "peft_config")  # An adapter that is not merged reads weights directly.
    names = [name for name, _ in model.named_modules() if not name.endswith(tuple(leave))]
    for name in reversed(names):  # Inner layers first, since wrapping a layer renames them.
        layer = model.get_submodule(name)
        if isinstance(layer, NewGELUActivation):
            model.set_submodule(name, torch.nn.GELU("tanh"))
        elif packs and type(layer) in (torch.nn.Linear, Conv1D):
            weight = layer.weight.T if isinstance(layer, Conv1D) else layer.weight
            model.set_submodule(name, _PackedLinear(weight, layer.bias))
        elif hasattr(layer, "pos_ebd_size"):
            model.set_submodule(name, _NearAttention(layer))
    return model


def keep_logits_exact(model: Any) -> None:
    """In bfloat16, close logits round to the same value, and a choice between them would follow the batch."""
    head = model.get_output_embeddings()
    if type(head) is torch.nn.Linear and head.weight.dtype in (torch.bfloat16, torch.float16):
        model.set_output_embeddings(_ExactHead(head))


def exact_product(left: torch.Tensor, right: torch.Tensor) -> torch.Tensor:
    """Of two matrices or two stacks of them, in float32 whatever their own type."""
    if left.dtype != torch.float32 and _widens(left.device, left.dtype):
        return (torch.mm if left.dim() == 2 else torch.bmm)(left, right, out_dtype=torch.float32)
    wide = left.float()
    if right.dtype == torch.float32:
        return wide @ right
    return torch.cat([wide @ part.float() for part in right.split(_COLUMNS, -1)], -1)


@cache
def _widens(device: torch.device, dtype: torch.dtype) -> bool:
    """Whether the device can give a float32 product with no float32 copy of the factors. CUDA mostly can."""
    one = torch.ones((1, 8, 8), dtype=dtype, device=device)
    try:
        torch.mm(one[0], one[0], out_dtype=torch.float32)
        torch.bmm(one, one, out_dtype=torch.float32)
    except RuntimeError:
        return False
    return True


@cache
def _can_pack() -> bool:
    """The two operators are private, so they are trusted only once they have given a right answer."""
    if not torch.backends.cpu.get_cpu_capability().startswith("AVX"):
        return False
    weight, inputs = torch.arange(12.0).view(3, 4), torch.arange(8.0).view(2, 4)
    try:
        return torch.equal(_PackedLinear(weight, None)(inputs), inputs @ weight.T)
    except (AttributeError, RuntimeError, TypeError):
        return False
