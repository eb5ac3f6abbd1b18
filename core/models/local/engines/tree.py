"""Prompts merged into a tree, whose nodes go through a causal model as one unpadded sequence."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np
import torch
from torch.nn.functional import scaled_dot_product_attention

from .decoding import Tokens, padded, shared_length

# How many nodes attend at once. Each is weighed against all of them, so fewer waste less, and more keep a GPU busy.
_AT_ONCE_ON_CPU, _AT_ONCE_ON_GPU = 128, 1024


@dataclass(frozen=True)
class Prefix:
    """Tokens that have been read. Each layer's tensor has the axes: keys or values, head, place, feature."""

    tokens: Tokens = field(default_factory=list)
    layers: dict[int, torch.Tensor] = field(default_factory=dict)

    def first(self, count: int) -> Self:
        return type(self)(self.tokens[:count], {layer: held[:, :, :count] for layer, held in self.layers.items()})

    def before(self, layer: int, keys_and_values: torch.Tensor) -> torch.Tensor:
        return torch.cat([self.layers[layer], keys_and_values], 2) if self.tokens else keys_and_values


class Tree:
    """Rows that follow a prefix. Nodes are numbered depth first, so those below a node come straight after it."""

    def __init__(self, rows: Sequence[Tokens], prefix_length: int, device: torch.device) -> None:
        self.tokens: Tokens = []
        self.paths: list[list[int]] = [[] for _ in rows]
        places: list[int] = []
        path: list[int] = []
        last_below: dict[int, int] = {}
        earlier: Tokens = []
        for number in sorted(range(len(rows)), key=rows.__getitem__):
            row = rows[number]
            shared = shared_length([earlier, row])
            last_below |= dict.fromkeys(path[shared:], len(self.tokens) - 1)
            path = path[:shared] + list(range(len(self.tokens), len(self.tokens) + len(row) - shared))
            self.tokens += row[shared:]
            places += range(prefix_length + shared, prefix_length + len(row))
            self.paths[number], earlier = path, row
        self.places, self._device = torch.tensor(places, device=device), device
        self._size = _AT_ONCE_ON_CPU if device.type == "cpu" else _AT_ONCE_ON_GPU
        # From here on, the prefix counts as nodes that are above all the others.
        lasts = [last_below.get(node, len(places) - 1) + prefix_length for node in range(len(places))]
        self._start, self._lasts = prefix_length, np.array([prefix_length + len(places)] * prefix_length + lasts)
        self._places = np.array([*range(prefix_length), *places])
        self._views: dict[int | None, list[tuple[torch.Tensor, torch.Tensor]]] = {}

    @cached_property
    def row_nodes(self) -> torch.Tensor:
        """Where each row's tokens are in what is held, padded on the right."""
        return padded(self.paths, 0, self._device) + self._start

    def attend(self, query: torch.Tensor, held: torch.Tensor, scale: float | None, window: int | None) -> torch.Tensor:
        """Each node's query (node, head, feature) attends to those above it. `held` covers the prefix and the nodes."""
        if window not in self._views:
            self._views[window] = [self._view(at, window) for at in range(self._start, len(self._lasts), self._size)]
        grouped = query.unflatten(1, (held.shape[1], -1)).permute(1, 2, 0, 3)
        outputs = []
        for queries, (nodes, mask) in zip(grouped.split(self._size, 2), self._views[window], strict=True):
            seen = held.index_select(2, nodes.to(held.device))
            # Heads that share their keys see one copy of them.
            keys, values = seen[:, :, None].expand(-1, -1, queries.shape[1], -1, -1)
            output = scaled_dot_product_attention(queries, keys, values, mask.to(held.device), scale=scale)
            outputs.append(output.permute(2, 0, 1, 3).flatten(1, 2))
        return torch.cat(outputs)

    def _view(self, start: int, window: int | None) -> tuple[torch.Tensor, torch.Tensor]:
        """The nodes that any of a run of nodes may see, and which of them each one sees."""
        end = min(start + self._size, len(self._lasts))
        wanted = self._lasts[:end] >= start
        if window:
            wanted &= self._places[:end] > self._places[start:end].min() - window
        known = np.stack([np.arange(end), self._lasts[:end], self._places[:end]])
        nodes, lasts, places = torch.tensor(known[:, wanted], device=self._device)
        own = torch.arange(start, end, device=self._device)[:, None]
        mask = (nodes <= own) & (own <= lasts)
        return nodes, mask & (places > self.places[own - self._start] - window) if window else mask
