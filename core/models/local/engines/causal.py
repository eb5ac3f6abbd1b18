"""Causal models, with each shared prefix computed once.

The prompts of a batch are merged into a tree, whose nodes go through the model as one unpadded sequence. Only attention
needs whole prompts, so it alone gathers them from the tree.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import torch
from torch.nn.functional import scaled_dot_product_attention
from transformers import AttentionInterface

from ..kernels import speed_up
from .decoding import BatchLimits, Decoding, Generated, Line, Tokens, alike_in_length, generate_continuously, padded
from .kv_cache import KVCache

# From the layer, its queries, keys and values (token, head, feature) and the scale, to its output.
Attend = Callable[[int, torch.Tensor, torch.Tensor, torch.Tensor, float | None], torch.Tensor]


def _attention(
    module: Any, *tensors: torch.Tensor, attend: Attend, scaling: float | None = None, **_: Any
) -> tuple[torch.Tensor, None]:
    query, key, value = (tensor[0].transpose(0, 1) for tensor in tensors[:3])
    return attend(module.layer_idx, query, key, value, scaling)[None], None


AttentionInterface.register("promptsway", _attention)


class CausalEngine:
    shares_prefixes = True

    def __init__(self, model: Any) -> None:
        self.model = speed_up(model)
        model.set_attn_implementation("promptsway")

    @staticmethod
    def suits(model: Any) -> bool:
        """Not where attention has a window, or where positions are scaled by the longest prompt in the batch."""
        rope = (getattr(model.config, "rope_parameters", None) or {}).get("rope_type")
        return not getattr(model.config, "sliding_window", None) and rope not in ("dynamic", "longrope")

    def logits(self, lines: Sequence[Line]) -> torch.Tensor:
        states, paths = _read(self.model, [prompt + lead for prompt, lead in lines])
        wanted = [node for path, (_, lead) in zip(paths, lines, strict=True) for node in path[-len(lead) - 1 :]]
        return torch.as_tensor(self.model.lm_head(states[wanted]))

    def generate(self, prompts: Mapping[int, Tokens], decoding: Decoding, limits: BatchLimits) -> Generated:
        for pool in alike_in_length(prompts, decoding.most):
            yield from generate_continuously(_Rows(self.model), pool, decoding, limits, by_prefix=True)


class _Rows:
    def __init__(self, model: Any) -> None:
        self.model, self.kv_cache = model, KVCache()
        self.keep = self.kv_cache.keep

    def join(self, prompts: list[Tokens]) -> Tokens:
        self.kv_cache.lengths += [len(prompt) - 1 for prompt in prompts]
        _read(self.model, [prompt[:-1] or prompt for prompt in prompts], self.kv_cache)
        return [prompt[-1] for prompt in prompts]

    def step(self, tokens: Tokens) -> torch.Tensor:
        self.kv_cache.advance(self.model.device)
        states = _states(self.model, tokens, self.kv_cache.places, self.kv_cache.attend)
        return torch.as_tensor(self.model.lm_head(states))


def _read(model: Any, rows: list[Tokens], kv_cache: KVCache | None = None) -> tuple[torch.Tensor, list[list[int]]]:
    """The last hidden state of each node, and each row's path through the nodes."""
    nodes: dict[tuple[int, int], int] = {}
    paths: list[list[int]] = []
    firsts: list[tuple[int, int]] = []
    for number, row in enumerate(rows):
        paths.append([])
        node = -1
        for place, token in enumerate(row):
            node = nodes.setdefault((node, token), len(nodes))
            paths[-1].append(node)
            if node == len(firsts):
                firsts.append((number, place))
    gather, (owners, places) = padded(paths, 0, model.device), torch.tensor(firsts, device=model.device).T

    def attend(layer: int, query: torch.Tensor, key: torch.Tensor, value: torch.Tensor, scale: float | None) -> Any:
        # Padding is on the right, where a causal mask hides it from every real token.
        query, key, value = (tensor[gather.to(tensor.device)].transpose(1, 2) for tensor in (query, key, value))
        if kv_cache:
            kv_cache.fill(layer, key, value)
        output = scaled_dot_product_attention(query, key, value, is_causal=True, scale=scale, enable_gqa=True)
        return output[owners.to(key.device), :, places.to(key.device)]

    return _states(model, [token for _, token in nodes], places, attend), paths


def _states(model: Any, tokens: Tokens, places: torch.Tensor, attend: Attend) -> torch.Tensor:
    given = torch.tensor([tokens], device=model.device)
    output = model.base_model(input_ids=given, position_ids=places[None], use_cache=False, attend=attend)
    return torch.as_tensor(output.last_hidden_state[0])
