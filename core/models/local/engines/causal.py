"""Causal models, with each shared prefix computed once.

Within a batch, prompts are merged into a tree. A long start that all of them have, such as a system prompt, is kept
from one batch to the next, and every row attends to the one copy.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Any

import torch
from transformers import AttentionInterface

from ..kernels import speed_up
from .decoding import (
    BatchLimits,
    Decoding,
    Generated,
    Line,
    Tokens,
    alike_in_length,
    generate_continuously,
    shared_length,
)
from .kv_cache import KVCache
from .tree import Prefix, Tree

# From the layer, its queries, keys and values (token, head, feature), the scale and any window, to its output.
Attend = Callable[[int, torch.Tensor, torch.Tensor, torch.Tensor, float | None, int | None], torch.Tensor]
_SHORTEST_KEPT = 64
# So many prompts with a start so long are written apart from the rest, as under each of several system prompts.
_MANY, _LONG_START = 32, 256


def _attention(module: Any, *tensors: torch.Tensor, attend: Attend, **options: Any) -> tuple[torch.Tensor, None]:
    query, key, value = (tensor[0].transpose(0, 1) for tensor in tensors[:3])
    scale, window = options.get("scaling"), options.get("sliding_window")
    return attend(module.layer_idx, query, key, value, scale, window)[None], None


AttentionInterface.register("promptsway", _attention)


class CausalEngine:
    shares_prefixes = True

    def __init__(self, model: Any) -> None:
        self.model, self.tokens_done, self._prefix = speed_up(model), 0, Prefix()
        self._decoder = model.get_decoder()
        model.set_attn_implementation("promptsway")

    @staticmethod
    def suits(model: Any) -> bool:
        """Not where scores are capped, tokens see ahead, or positions are scaled by the longest prompt in the batch."""
        config = model.config.get_text_config()
        rope = getattr(config, "rope_parameters", None) or {}
        scalings = {each.get("rope_type") for each in (rope, *rope.values()) if isinstance(each, dict)}
        unusual = ("attn_logit_softcapping", "final_logit_softcapping", "use_bidirectional_attention")
        return not scalings & {"dynamic", "longrope"} and not any(getattr(config, key, None) for key in unusual)

    def logits(self, lines: Sequence[Line]) -> torch.Tensor:
        prefix = self._prefix_of([prompt for prompt, _ in lines])
        states, tree = self.read(prefix, [prompt[len(prefix.tokens) :] + lead for prompt, lead in lines])
        wanted = [node for path, (_, lead) in zip(tree.paths, lines, strict=True) for node in path[-len(lead) - 1 :]]
        distinct = {node: row for row, node in enumerate(dict.fromkeys(wanted))}
        return torch.as_tensor(self.model.lm_head(states[list(distinct)])[[distinct[node] for node in wanted]])

    def generate(self, prompts: Mapping[int, Tokens], decoding: Decoding, limits: BatchLimits) -> Generated:
        for group in _by_start(prompts):
            prefix = self._prefix_of(group.values())
            rests = {at: prompt[len(prefix.tokens) :] for at, prompt in group.items()}
            for pool in alike_in_length(rests, decoding.most):
                yield from generate_continuously(_Rows(self, prefix), pool, decoding, limits, by_prefix=True)

    def read(
        self, prefix: Prefix, rows: list[Tokens], keep: Callable[[int, torch.Tensor, Tree], None] | None = None
    ) -> tuple[torch.Tensor, Tree]:
        """The last hidden state of each node. `keep` is given each layer's keys and values, with the prefix's."""
        tree = Tree(rows, len(prefix.tokens), self.model.device)

        def attend(layer: int, query: Any, key: Any, value: Any, scale: float | None, window: int | None) -> Any:
            held = prefix.before(layer, torch.stack([key.transpose(0, 1), value.transpose(0, 1)]))
            if keep:
                keep(layer, held, tree)
            return tree.attend(query, held, scale, window)

        return self.states(tree.tokens, tree.places, attend), tree

    def states(self, tokens: Tokens, places: torch.Tensor, attend: Attend) -> torch.Tensor:
        self.tokens_done += len(tokens)
        given = torch.tensor([tokens], device=self.model.device)
        output = self._decoder(input_ids=given, position_ids=places[None], use_cache=False, attend=attend)
        return torch.as_tensor(output.last_hidden_state[0])

    def _prefix_of(self, prompts: Collection[Tokens]) -> Prefix:
        """What all the prompts start with, short of any one's last token. Only what was not kept is read."""
        length = min(shared_length(prompts), min(map(len, prompts)) - 1)
        if length < _SHORTEST_KEPT:
            return Prefix()
        tokens = next(iter(prompts))[:length]
        known = self._prefix.first(shared_length([tokens, self._prefix.tokens]))
        if len(known.tokens) == length:
            return known
        layers: dict[int, torch.Tensor] = {}
        self.read(known, [tokens[len(known.tokens) :]], lambda layer, held, _: layers.update({layer: held}))
        self._prefix = Prefix(tokens, layers)
        return self._prefix


class _Rows:
    def __init__(self, engine: CausalEngine, prefix: Prefix) -> None:
        self.engine, self.prefix, self.kv_cache = engine, prefix, KVCache(prefix.layers)
        self.keep = self.kv_cache.keep

    def join(self, prompts: list[Tokens]) -> Tokens:
        def fill(layer: int, held: torch.Tensor, tree: Tree) -> None:
            self.kv_cache.fill(layer, held[:, :, tree.row_nodes.to(held.device)].transpose(1, 2))

        self.kv_cache.lengths += [len(prompt) - 1 for prompt in prompts]
        self.engine.read(self.prefix, [prompt[:-1] or prompt for prompt in prompts], fill)
        return [prompt[-1] for prompt in prompts]

    def step(self, tokens: Tokens) -> torch.Tensor:
        model = self.engine.model
        self.kv_cache.advance(model.device)
        states = self.engine.states(tokens, self.kv_cache.places + len(self.prefix.tokens), self.kv_cache.attend)
        return torch.as_tensor(model.lm_head(states))


def _by_start(prompts: Mapping[int, Tokens]) -> Iterator[dict[int, Tokens]]:
    groups: dict[tuple[int, ...], dict[int, Tokens]] = defaultdict(dict)
    for at, prompt in prompts.items():
        groups[tuple(prompt[:_LONG_START]) if len(prompt) > _LONG_START else ()][at] = prompt
    rest: dict[int, Tokens] = {}
    for start, group in groups.items():
        if start and len(group) >= _MANY:
            yield group
        else:
            rest |= group
    if rest:
        yield rest
