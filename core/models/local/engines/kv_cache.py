"""The keys and values of rows that are being written. Each row has its own length, and stays in its own slot."""

import torch
from torch.nn.functional import pad, scaled_dot_product_attention

_GROWTH = 16


class KVCache:
    """Each layer's tensor has the axes: keys or values, row, head, place, feature."""

    def __init__(self) -> None:
        self.lengths: list[int] = []
        self.places = self.hidden = torch.empty(0)
        self._layers: dict[int, torch.Tensor] = {}

    def fill(self, layer: int, keys: torch.Tensor, values: torch.Tensor) -> None:
        """Store the prompts of the rows that were last added to `lengths`."""
        count, width = len(keys), keys.shape[2]
        stored = self._room(layer, keys, width)[:, len(self.lengths) - count : len(self.lengths), :, :width]
        stored[0], stored[1] = keys, values

    def advance(self, device: torch.device) -> None:
        """Give each row its next place, and work out what it may not see."""
        self.places = torch.tensor(self.lengths, device=device)
        self.lengths = [length + 1 for length in self.lengths]
        self.hidden = (torch.arange(max(self.lengths), device=device) > self.places[:, None])[:, None, None]

    def attend(
        self,
        layer: int,
        query: torch.Tensor,
        key: torch.Tensor,
        value: torch.Tensor,
        scale: float | None,
        bias: torch.Tensor | None = None,
    ) -> torch.Tensor:
        """One token of each row, with the axes row, head and feature, attends to its row so far."""
        count, width = len(query), self.hidden.shape[-1]
        stored = self._room(layer, key[:, :, None], width)[:, :count, :, :width]
        rows, places = torch.arange(count, device=key.device), self.places.to(key.device)
        stored[0, rows, :, places], stored[1, rows, :, places] = key, value
        # Heads that share their keys are treated as several queries of one head, so that no key is copied.
        grouped = query.reshape(count, key.shape[1], -1, query.shape[-1])
        mask = ~self.hidden.to(key.device) if bias is None else bias.masked_fill(self.hidden, -torch.inf)
        return scaled_dot_product_attention(grouped, stored[0], stored[1], mask, scale=scale).reshape(query.shape)

    def keep(self, order: list[int]) -> None:
        if moved := [row for row, old in enumerate(order) if row != old]:
            sources, targets = torch.tensor([order[row] for row in moved]), torch.tensor(moved)
            for stored in self._layers.values():
                stored[:, targets] = stored[:, sources]
        self.lengths = [self.lengths[old] for old in order]

    def _room(self, layer: int, like: torch.Tensor, width: int) -> torch.Tensor:
        stored = self._layers.get(layer)
        if stored is None:
            stored = like.new_zeros((2, 0, like.shape[1], 0, like.shape[3]))
        rows, places = max(len(self.lengths) - stored.shape[1], 0), width - stored.shape[3]
        if rows or places > 0:
            places = places + _GROWTH if places > 0 else 0
            stored = self._layers[layer] = pad(stored, (0, 0, 0, places, 0, 0, 0, rows))
        return stored
