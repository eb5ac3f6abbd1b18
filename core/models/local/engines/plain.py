"""Padded batches through transformers' own forward pass and `generate`."""

from collections.abc import Mapping, Sequence
from typing import Any

import torch

from .decoding import BatchLimits, Decoding, Generated, Line, SeededSampler, Tokens, batches, in_order, mask_of, padded


class PlainEngine:
    shares_prefixes = False

    def __init__(self, model: Any) -> None:
        self.model, self.causal, self.tokens_done = model, not model.config.is_encoder_decoder, 0

    def logits(self, lines: Sequence[Line]) -> torch.Tensor:
        self.tokens_done += sum(len(prompt) + len(lead) for prompt, lead in lines)
        width = max(len(lead) for _, lead in lines) + 1
        if self.causal:
            inputs = self._inputs([prompt + lead for prompt, lead in lines])
            places = (inputs["attention_mask"].cumsum(1) - 1).clamp_min(0)
            found = self.model(**inputs, position_ids=places, logits_to_keep=width, use_cache=False).logits
            return torch.cat([own[-len(lead) - 1 :] for own, (_, lead) in zip(found, lines, strict=True)]).float()
        start = self.model.generation_config.decoder_start_token_id
        leads = padded([[start, *lead] for _, lead in lines], start, self.model.device)
        inputs = self._inputs([prompt for prompt, _ in lines])
        found = self.model(**inputs, decoder_input_ids=leads, use_cache=False).logits
        return torch.cat([own[: len(lead) + 1] for own, (_, lead) in zip(found, lines, strict=True)]).float()

    def generate(self, prompts: Mapping[int, Tokens], decoding: Decoding, limits: BatchLimits) -> Generated:
        sizes = {at: len(prompts[at]) + decoding.most for at in in_order(prompts, by_prefix=False)}
        for batch in batches(sizes, limits.rows, min(limits.held, 2 * limits.at_once)):
            inputs = self._inputs([prompts[at] for at in batch])
            sampler = SeededSampler(decoding.temperature, [decoding.seeds[at] for at in batch])
            output = self.model.generate(
                **inputs, max_new_tokens=decoding.most, do_sample=False, logits_processor=[sampler]
            )
            first_new = inputs["input_ids"].shape[1] if self.causal else 1
            written = [_to_end(row, decoding.ends) for row in output[:, first_new:].tolist()]
            self.tokens_done += sum(map(len, written)) + sum(len(prompts[at]) for at in batch)
            yield dict(zip(batch, written, strict=True))

    def _inputs(self, rows: list[Tokens]) -> dict[str, torch.Tensor]:
        pad, device = self.model.generation_config.pad_token_id, self.model.device
        side = "left" if self.causal else "right"
        return {"input_ids": padded(rows, pad, device, side), "attention_mask": mask_of(rows, device, side)}


def _to_end(tokens: Tokens, ends: frozenset[int]) -> Tokens:
    return tokens[: next((place + 1 for place, token in enumerate(tokens) if token in ends), None)]
