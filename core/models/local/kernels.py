"""Layers swapped for ones that compute the same, but faster or more exactly."""

import copy
from collections.abc import Sequence
from typing import Any

import torch
from transformers.activations import NewGELUActivation
from transformers.pytorch_utils import Conv1D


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


def speed_up(model: Any, leave: Sequence[str] = ()) -> Any:
    """Only for architectures that are known to read no layer's weights directly, but for those in `leave`."""
    packs = (
        (model.device.type, model.dtype) == ("cpu", torch.float32)
        and torch.backends.cpu.get_cpu_capability().startswith("AVX")
        and hasattr(torch.ops.mkldnn, "_linear_pointwise")
    )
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
    if type(head) is torch.nn.Linear and head.weight.dtype != torch.float32 and not head.weight.is_meta:
        for name, parameter in list(head.named_parameters()):  # New ones, since the embeddings may share the old.
            setattr(head, name, torch.nn.Parameter(parameter.float(), requires_grad=False))
        head.register_forward_pre_hook(lambda _, inputs: (inputs[0].float(),))
