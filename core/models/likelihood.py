"""The log-likelihoods of several continuations of each prompt."""

from typing import Any

import torch


def likelihoods(
    model: Any, inputs: dict[str, torch.Tensor], continuations: list[list[list[int]]], pad: int
) -> list[list[float]]:
    """Continuations that differ only in their last token, as letters do, share one row of the batch."""
    rows = {(at, tuple(each[:-1])): None for at, own in enumerate(continuations) for each in own}
    width = max(len(lead) for _, lead in rows)
    owners = torch.tensor([at for at, _ in rows], device=model.device)
    leads = torch.tensor([[*lead, *[pad] * (width - len(lead))] for _, lead in rows], dtype=torch.long).to(model.device)
    mask = inputs["attention_mask"][owners]
    if model.config.is_encoder_decoder:
        states = model.get_encoder()(**inputs).last_hidden_state[owners]
        start = leads.new_full((len(rows), 1), model.generation_config.decoder_start_token_id)
        given = {"encoder_outputs": (states,), "decoder_input_ids": torch.cat([start, leads], 1)}
    else:
        mask = torch.cat([mask, torch.ones_like(leads)], 1)
        tokens = torch.cat([inputs["input_ids"][owners], leads], 1)
        given = {"input_ids": tokens, "position_ids": (mask.cumsum(1) - 1).clamp_min(0), "logits_to_keep": width + 1}
    logits = model(**given, attention_mask=mask, use_cache=False).logits[:, -width - 1 :]
    odds = dict(zip(rows, logits.float().log_softmax(-1), strict=True))
    return [
        [float(odds[at, tuple(each[:-1])][range(len(each)), each].sum()) for each in own]
        for at, own in enumerate(continuations)
    ]
