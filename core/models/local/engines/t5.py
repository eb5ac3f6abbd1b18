"""T5, with one unpadded encoder pass for each distinct prompt, and a decoder that holds no keys or values of it.

A query's product with a key is q · (W h) = (Wᵀ q) · h. Projecting the one query in place of the prompt's many tokens
saves a seventh of the work for a short reply, and leaves only the encoder's output to keep for each row.
"""

from collections.abc import Mapping, Sequence
from itertools import accumulate, pairwise
from typing import Any

import torch
from torch.nn.functional import pad, scaled_dot_product_attention

from ..kernels import speed_up
from .decoding import (
    BatchLimits,
    Decoding,
    Generated,
    Line,
    Tokens,
    alike_in_length,
    generate_continuously,
    mask_of,
    padded,
)
from .kv_cache import KVCache


class T5Engine:
    shares_prefixes = False

    def __init__(self, model: Any) -> None:
        self.model = speed_up(model, leave=("EncDecAttention.k", "EncDecAttention.v"))
        self.tokens_done = 0

    @staticmethod
    def suits(model: Any) -> bool:
        """The decoder below reads weights directly, and does not guard against float16's overflow."""
        one_device = len({parameter.device for parameter in model.parameters()}) == 1
        wrapped = getattr(model, "is_quantized", False) or hasattr(model, "peft_config")
        return one_device and not wrapped and model.dtype != torch.float16

    def logits(self, lines: Sequence[Line]) -> torch.Tensor:
        rows, going = _Rows(self), list(range(len(lines)))
        tokens = rows.join([prompt for prompt, _ in lines])
        found: list[list[torch.Tensor]] = [[] for _ in lines]
        while going:
            for at, logits in zip(going, rows.step(tokens), strict=True):
                found[at].append(logits)
            order = [row for row, at in enumerate(going) if len(found[at]) <= len(lines[at][1])]
            rows.keep(order)
            going = [going[row] for row in order]
            tokens = [lines[at][1][len(found[at]) - 1] for at in going]
        return torch.stack([logits for own in found for logits in own])

    def generate(self, prompts: Mapping[int, Tokens], decoding: Decoding, limits: BatchLimits) -> Generated:
        for pool in alike_in_length(prompts, decoding.most):
            yield from generate_continuously(_Rows(self), pool, decoding, limits, by_prefix=False)


def _encoded(model: Any, prompts: list[Tokens]) -> torch.Tensor:
    """The prompts go through the encoder end to end. Only attention sees them padded, and so does the caller."""
    encoder, device, width = model.encoder, model.device, max(map(len, prompts))
    spans = pairwise(accumulate(map(len, prompts), initial=0))
    gather = padded([list(range(*span)) for span in spans], 0, device)
    places = [(number, place) for number, row in enumerate(prompts) for place in range(len(row))]
    rows, columns = torch.tensor(places, device=device).T
    bias = encoder.block[0].layer[0].SelfAttention.compute_bias(width, width).contiguous()
    bias = bias.masked_fill(mask_of(prompts, device)[:, None, None] == 0, -torch.inf)

    hidden = encoder.embed_tokens(torch.tensor([token for row in prompts for token in row], device=device))
    for first, feed_forward in (block.layer for block in encoder.block):
        own, normed = first.SelfAttention, first.layer_norm(hidden)
        parts = (project(normed)[gather] for project in (own.q, own.k, own.v))
        query, key, value = (part.unflatten(2, (own.n_heads, -1)).transpose(1, 2) for part in parts)
        mixed = scaled_dot_product_attention(query, key, value, bias, scale=1.0)
        hidden = feed_forward(hidden + own.o(mixed[rows, :, columns].flatten(1)))
    return torch.as_tensor(encoder.final_layer_norm(hidden)[gather])


class _Rows:
    def __init__(self, engine: T5Engine) -> None:
        self.engine, self.model, self.kv_cache = engine, (model := engine.model), KVCache()
        self.states = torch.zeros((0, 0, model.config.d_model), dtype=model.dtype, device=model.device)
        self.sizes: list[int] = []

    def join(self, prompts: list[Tokens]) -> Tokens:
        distinct = list(map(list, dict.fromkeys(map(tuple, prompts))))
        self.engine.tokens_done += sum(map(len, distinct))
        self.sizes += map(len, prompts)
        encoded = _encoded(self.model, distinct)[list(map(distinct.index, prompts))]
        width, parts = max(self.sizes), (self.states, encoded)
        self.states = torch.cat([pad(part, (0, 0, 0, width - part.shape[1])) for part in parts])
        self.kv_cache.lengths += [0] * len(prompts)
        return [self.model.generation_config.decoder_start_token_id] * len(prompts)

    def keep(self, order: list[int]) -> None:
        self.kv_cache.keep(order)
        self.sizes = [self.sizes[row] for row in order]
        self.states = self.states[order, : max(self.sizes, default=0)]

    def step(self, tokens: Tokens) -> torch.Tensor:
        config, decoder, device = self.model.config, self.model.decoder, self.model.device
        self.kv_cache.advance(device)
        self.engine.tokens_done += len(tokens)
        width, heads = self.kv_cache.distances.shape[1], (len(tokens), config.num_heads, config.d_kv)
        by_distance = decoder.block[0].layer[0].SelfAttention.compute_bias(width, 1)[0, :, :, 0]
        bias = by_distance[:, self.kv_cache.distances.clamp_min(0)].transpose(0, 1)[:, :, None]
        sizes, prompts = torch.tensor(self.sizes, device=device), self.states[:, None]
        seen = (torch.arange(prompts.shape[2], device=device) < sizes[:, None])[:, None, None]

        hidden = decoder.embed_tokens(torch.tensor(tokens, device=device))
        for number, (first, second, feed_forward) in enumerate(block.layer for block in decoder.block):
            own, normed = first.SelfAttention, first.layer_norm(hidden)
            query, key, value = (project(normed).view(heads) for project in (own.q, own.k, own.v))
            hidden = hidden + own.o(self.kv_cache.attend(number, query, key, value, 1.0, bias=bias).flatten(1))

            cross = second.EncDecAttention
            to_keys, to_values = (projection.weight.view(*heads[1:], -1) for projection in (cross.k, cross.v))
            query = (cross.q(second.layer_norm(hidden)).view(heads).transpose(0, 1) @ to_keys).transpose(0, 1)
            mixed = scaled_dot_product_attention(query[:, None], prompts, prompts, seen, scale=1.0)[:, 0]
            hidden = feed_forward(hidden + cross.o((mixed.transpose(0, 1) @ to_values.mT).transpose(0, 1).flatten(1)))
        scale = config.d_model**-0.5 if getattr(config, "scale_decoder_outputs", config.tie_word_embeddings) else 1
        return torch.as_tensor(self.model.lm_head(decoder.final_layer_norm(hidden) * scale))
