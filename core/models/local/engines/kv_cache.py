"""The keys and values of rows that are being written. Each row has its own length, and stays in its own slot."""

from collections.abc import Mapping

import torch
from torch.nn.functional import pad, scaled_dot_product_attention

from ..kernels import exact_product

_GROWTH = 16


class KVCache:
    """Each layer's tensor has the axes: keys or values, row, head, place, feature.

    What is `shared` comes before every row, and has no axis for rows.
    """

    def __init__(self, shared: Mapping[int, torch.Tensor] | None = None) -> None:
        self.lengths: list[int] = []
        self.places = self.distances = self._rows = torch.empty(0)
        self._shared = shared or {}
        self._layers: dict[int, torch.Tensor] = {}
        self._seen: dict[int | None, torch.Tensor] = {}

    def fill(self, layer: int, keys_and_values: torch.Tensor) -> None:
        """Store the prompts of the rows that were last added to `lengths`."""
        _, count, _, width, _ = keys_and_values.shape
        stored = self._room(layer, keys_and_values[0], width)
        stored[:, len(self.lengths) - count : len(self.lengths), :, :width] = keys_and_values

    def advance(self, device: torch.device) -> None:
        """Give each row its next place, and work out how far back each of its places lies."""
        self.places = torch.tensor(self.lengths, device=device)
        self._rows = torch.arange(len(self.lengths), device=device)
        self.lengths = [length + 1 for length in self.lengths]
        self.distances = self.places[:, None] - torch.arange(max(self.lengths), device=device)
        self._seen = {}

    def attend(
        self,
        layer: int,
        query: torch.Tensor,
        key: torch.Tensor,
        value: torch.Tensor,
        scale: float | None,
        window: int | None = None,
        bias: torch.Tensor | None = None,
    ) -> torch.Tensor:
        """One token of each row, with the axes row, head and feature, attends to its row so far."""
        count, width = self.distances.shape
        stored = self._room(layer, key[:, :, None], width)[:, :count, :, :width]
        rows, places = self._rows.to(key.device), self.places.to(key.device)
        stored[0, rows, :, places], stored[1, rows, :, places] = key, value
        if window not in self._seen:
            self._seen[window] = ((self.distances >= 0) & (self.distances < (window or width)))[:, None, None]
        seen = self._seen[window].to(key.device)
        # Heads that share their keys are treated as several queries of one head, so that no key is copied.
        grouped = query.reshape(count, key.shape[1], -1, query.shape[-1])
        if layer in self._shared:
            return self._attend_in_two(grouped, self._shared[layer], stored, seen, scale, window).reshape(query.shape)
        mask = seen if bias is None else bias.masked_fill(~seen, -torch.inf)
        return scaled_dot_product_attention(grouped, stored[0], stored[1], mask, scale=scale).reshape(query.shape)

    def keep(self, order: list[int]) -> None:
        moves = torch.tensor([(row, old) for row, old in enumerate(order) if row != old])
        for stored in self._layers.values() if len(moves) else ():
            moves = moves.to(stored.device)
            stored[:, moves[:, 0]] = stored[:, moves[:, 1]]
        self.lengths = [self.lengths[old] for old in order]

    def _attend_in_two(
        self,
        query: torch.Tensor,
        shared: torch.Tensor,
        own: torch.Tensor,
        seen: torch.Tensor,
        scale: float | None,
        window: int | None,
    ) -> torch.Tensor:
        """The queries of all rows meet the shared keys in one product. One softmax spans those and a row's own."""
        count, heads, group, features = query.shape
        shared = shared[:, :, -window:] if window else shared
        length = shared.shape[2]
        to_shared = exact_product(query.transpose(0, 1).flatten(1, 2), shared[0].mT).view(heads, count, group, length)
        to_own = exact_product(query.flatten(0, 1), own[0].flatten(0, 1).mT).view(count, heads, group, -1)
        if window:
            distances = self.places.to(query.device)[:, None] + torch.arange(length, 0, -1, device=query.device)
            to_shared.masked_fill_(distances[:, None] >= window, -torch.inf)
        scores = torch.cat([to_shared, to_own.masked_fill_(~seen, -torch.inf).transpose(0, 1)], -1)
        weights = scores.mul_(scale or features**-0.5).softmax(-1).to(query.dtype)
        from_shared = (weights.flatten(1, 2)[..., :length] @ shared[1]).view(heads, count, group, features)
        return from_shared.transpose(0, 1) + weights[..., length:].transpose(0, 1) @ own[1]

    def _room(self, layer: int, like: torch.Tensor, width: int) -> torch.Tensor:
        stored = self._layers.get(layer)
        if stored is None:
            stored = like.new_zeros((2, 0, like.shape[1], 0, like.shape[3]))
        rows, places = max(len(self.lengths) - stored.shape[1], 0), width - stored.shape[3]
        if rows or places > 0:
            places = places + _GROWTH if places > 0 else 0
            stored = self._layers[layer] = pad(stored, (0, 0, 0, places, 0, 0, 0, rows))
        return stored
