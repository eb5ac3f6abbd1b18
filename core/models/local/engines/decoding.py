"""What the engines share: their interface, batches, sampling, and the loop in which rows leave and join."""

from collections import deque
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import NamedTuple, Protocol

import torch

Tokens = list[int]
# A prompt, and the start of a reply to it.
Line = tuple[Tokens, Tokens]
Generated = Iterator[dict[int, Tokens]]


class BatchLimits(NamedTuple):
    """The most rows in a batch, tokens in one pass, and tokens that the rows being written may hold in memory."""

    rows: int
    at_once: int
    held: int

    def halved(self) -> "BatchLimits":
        return BatchLimits(*(max(limit // 2, 1) for limit in self))


@dataclass(frozen=True)
class Decoding:
    """How replies are written. `seeds` is by position."""

    most: int
    temperature: float
    seeds: Sequence[int]
    ends: frozenset[int]


class Engine(Protocol):
    shares_prefixes: bool
    tokens_done: int  # Read or written so far. Padding does not count, and a token that is shared counts once.

    def logits(self, lines: Sequence[Line]) -> torch.Tensor:
        """A row for the token after each prompt and after each token of its reply, line by line."""

    def generate(self, prompts: Mapping[int, Tokens], decoding: Decoding, limits: BatchLimits) -> Generated:
        """Each prompt's new tokens by its position, with the end token if it reached one."""


class Rows(Protocol):
    """The rows of a batch that is being written."""

    def join(self, prompts: list[Tokens]) -> Tokens:
        """Add rows at the end, and return the token that each is to be given first."""

    def step(self, tokens: Tokens) -> torch.Tensor:
        """Give each row a token, and return the logits of its next."""

    def keep(self, order: list[int]) -> None: ...


class SeededSampler:
    """Chooses each row's next token: the likeliest, or a draw from the tempered distribution.

    Each row has its own random source, so a reply does not depend on its batch and a resumed run repeats exactly.
    """

    def __init__(self, temperature: float, seeds: Sequence[int]) -> None:
        self.temperature = temperature
        self.sources = list(map(Random, seeds))

    def choose(self, logits: torch.Tensor) -> torch.Tensor:
        if not self.temperature:
            return logits.argmax(-1)
        running = (logits / self.temperature).softmax(-1).cumsum(-1)
        draws = torch.tensor([[1 - source.random()] for source in self.sources], device=logits.device)
        return torch.searchsorted(running, draws * running[:, -1:])[:, 0].clamp_max(logits.shape[1] - 1)

    def __call__(self, input_ids: torch.Tensor, scores: torch.Tensor) -> torch.Tensor:
        """As a logits processor, it leaves transformers' greedy decoding only the chosen token."""
        return torch.full_like(scores, -torch.inf).scatter_(1, self.choose(scores)[:, None], 0.0)


def shared_length(rows: Collection[Tokens]) -> int:
    """How many tokens all the rows start with."""
    first, last = min(rows), max(rows)
    return next((place for place, token in enumerate(first) if token != last[place]), len(first))


def in_order(prompts: Mapping[int, Tokens], by_prefix: bool) -> list[int]:
    """Like goes with like: by first tokens, or else by length with the longest first."""
    return sorted(prompts, key=lambda at: (0 if by_prefix else -len(prompts[at]), prompts[at]))


def batches(sizes: Mapping[int, int], most_rows: int, most_tokens: int) -> Iterator[list[int]]:
    """Runs of positions, in the given order, that are within both limits when padded to their longest."""
    batch: list[int] = []
    longest = 0
    for at, size in sizes.items():
        if batch and (len(batch) == most_rows or (len(batch) + 1) * max(longest, size) > most_tokens):
            yield batch
            batch, longest = [], 0
        batch.append(at)
        longest = max(longest, size)
    if batch:
        yield batch


def padded(rows: Sequence[Tokens], value: int, device: torch.device, side: str = "right") -> torch.Tensor:
    width = max(map(len, rows))
    gaps = [[value] * (width - len(row)) for row in rows]
    filled = [gap + row if side == "left" else row + gap for row, gap in zip(rows, gaps, strict=True)]
    return torch.tensor(filled, dtype=torch.long, device=device)


def mask_of(rows: Sequence[Tokens], device: torch.device, side: str = "right") -> torch.Tensor:
    return padded([[1] * len(row) for row in rows], 0, device, side)


def alike_in_length(prompts: Mapping[int, Tokens], most: int) -> Iterator[dict[int, Tokens]]:
    """Every row is given room for the longest, so a few long prompts must not set the size of all."""
    pool: dict[int, Tokens] = {}
    for at in in_order(prompts, by_prefix=False):
        if pool and 3 * (len(prompts[at]) + most) < len(next(iter(pool.values()))) + most:
            yield pool
            pool = {}
        pool[at] = prompts[at]
    if pool:
        yield pool


def generate_continuously(
    rows: Rows, prompts: Mapping[int, Tokens], decoding: Decoding, limits: BatchLimits, by_prefix: bool
) -> Generated:
    """A finished row leaves the batch, and waiting ones join whenever a quarter of it is free."""
    capacity = max(min(limits.rows, limits.held // (max(map(len, prompts.values())) + decoding.most)), 1)
    waiting, sampler = deque(in_order(prompts, by_prefix)), SeededSampler(decoding.temperature, [])
    going: list[tuple[int, Tokens]] = []
    tokens: Tokens = []
    while waiting or going:
        if waiting and len(going) <= capacity * 3 // 4:
            new = [waiting.popleft() for _ in range(min(capacity - len(going), len(waiting)))]
            for batch in batches({at: len(prompts[at]) for at in new}, capacity, limits.at_once):
                tokens += rows.join([prompts[at] for at in batch])
                yield {}
            going += [(at, []) for at in new]
            sampler.sources += SeededSampler(decoding.temperature, [decoding.seeds[at] for at in new]).sources
        tokens = sampler.choose(rows.step(tokens)).tolist()
        ended = {}
        for (at, generated), token in zip(going, tokens, strict=True):
            generated.append(token)
            if token in decoding.ends or len(generated) == decoding.most:
                ended[at] = generated
        if ended:
            # The last rows fill the gaps, so that the others' memory stays where it is.
            left = len(going) - len(ended)
            spare = (row for row in range(left, len(going)) if going[row][0] not in ended)
            order = [next(spare) if going[row][0] in ended else row for row in range(left)]
            rows.keep(order)
            going, tokens = [going[row] for row in order], [tokens[row] for row in order]
            sampler.sources = [sampler.sources[row] for row in order]
        yield ended
