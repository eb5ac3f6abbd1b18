"""Writing replies token by token. A row leaves the batch when it ends, where `generate` would carry it to the last."""

from typing import Any

import torch

# The architectures on which this loop is known to equal `generate`. Any other goes through `generate` itself.
TUNED = frozenset({"t5", "llama", "gpt2"})
# Dropping rows copies the whole cache, so it waits until this share of them has ended.
_WORTH_DROPPING = 0.2


class SeededSampler:
    """Makes greedy decoding draw from the tempered distribution (the Gumbel-max trick).

    Each row has its own random source, so a reply does not depend on its batch and a resumed run repeats exactly.
    """

    def __init__(self, temperature: float, seeds: list[int]) -> None:
        self.temperature = temperature
        self.sources = [torch.Generator().manual_seed(seed) for seed in seeds]

    def __call__(self, input_ids: torch.Tensor | None, scores: torch.Tensor) -> torch.Tensor:
        if not self.temperature:
            return scores
        noise = torch.stack([torch.empty(scores.shape[1]).exponential_(generator=each) for each in self.sources])
        return scores / self.temperature - noise.clamp_min(1e-30).log().to(scores.device)


def decode_plainly(model: Any, inputs: dict[str, torch.Tensor], most: int, sampler: SeededSampler) -> list[list[int]]:
    output = model.generate(**inputs, max_new_tokens=most, do_sample=False, logits_processor=[sampler])
    return list(output[:, 1 if model.config.is_encoder_decoder else inputs["input_ids"].shape[1] :].tolist())


def decode(model: Any, inputs: dict[str, torch.Tensor], most: int, sampler: SeededSampler) -> list[list[int]]:
    """Each row's new tokens, with its end token if it reached one."""
    ends, mask = set(model.generation_config.eos_token_id or ()), inputs["attention_mask"]
    tokens, states, cache = inputs["input_ids"], None, None
    if model.config.is_encoder_decoder:
        # Samples of one prompt share its pass through the encoder.
        distinct, copies = torch.stack([tokens, mask], 1).unique(dim=0, return_inverse=True)
        states = model.get_encoder()(input_ids=distinct[:, 0], attention_mask=distinct[:, 1]).last_hidden_state[copies]
        tokens = tokens.new_full((len(tokens), 1), model.generation_config.decoder_start_token_id)
    written: list[list[int]] = [[] for _ in tokens]
    rows = list(written)
    for _ in range(most):
        if states is None:
            places = (mask.cumsum(1) - 1).clamp_min(0)[:, -tokens.shape[1] :]
            given = {"input_ids": tokens, "position_ids": places, "logits_to_keep": 1}
        else:
            given = {"decoder_input_ids": tokens, "encoder_outputs": (states,)}
        output = model(**given, attention_mask=mask, past_key_values=cache, use_cache=True)
        cache, tokens = output.past_key_values, sampler(None, output.logits[:, -1].float()).argmax(-1, keepdim=True)
        for row, token in zip(rows, tokens[:, 0].tolist(), strict=True):
            if not row or row[-1] not in ends:
                row.append(token)
        going = [at for at, row in enumerate(rows) if row[-1] not in ends]
        if not going:
            break
        if states is None:
            mask = torch.cat([mask, torch.ones_like(tokens)], 1)
        if len(going) <= len(rows) * (1 - _WORTH_DROPPING):
            kept = torch.tensor(going, device=tokens.device)
            cache.batch_select_indices(kept)
            tokens, mask, states = tokens[kept], mask[kept], None if states is None else states[kept]
            rows, sampler.sources = [rows[at] for at in going], [sampler.sources[at] for at in going]
    return written
