"""The log-likelihoods of continuations, from any engine's logits."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, islice

from .decoding import BatchLimits, Engine, Tokens, batches, in_order, shared_length

_LOGITS_AS_TOKENS = 4  # A row of logits, with one for every word, takes the memory of so many tokens in a pass.


def likelihoods(
    engine: Engine, prompts: Mapping[int, Tokens], continuations: Sequence[Sequence[Tokens]], limits: BatchLimits
) -> Iterator[dict[int, tuple[float, ...]]]:
    """Continuations that differ only in their last token, as letters do, share one line."""
    leads = {at: list(dict.fromkeys(tuple(ending[:-1]) for ending in continuations[at])) for at in prompts}
    longest = {at: max(map(len, continuations[at])) for at in prompts}
    if engine.shares_prefixes:
        parts = _tree_batches(prompts, {at: _LOGITS_AS_TOKENS * len(leads[at]) * longest[at] for at in prompts}, limits)
    else:
        sizes = {at: len(leads[at]) * (len(prompts[at]) + longest[at]) for at in in_order(prompts, by_prefix=False)}
        parts = batches(sizes, limits.rows, limits.at_once)
    for batch in parts:
        lines = [(at, lead) for at in batch for lead in leads[at]]
        found = engine.logits([(prompts[at], list(lead)) for at, lead in lines]).log_softmax(-1)
        first_rows = dict(zip(lines, accumulate((len(lead) + 1 for _, lead in lines), initial=0), strict=False))
        endings = [(first_rows[at, tuple(ending[:-1])], ending) for at in batch for ending in continuations[at]]
        rows = [first + place for first, ending in endings for place in range(len(ending))]
        picked = iter(found[rows, [token for _, ending in endings for token in ending]].tolist())
        yield {at: tuple(sum(islice(picked, len(ending))) for ending in continuations[at]) for at in batch}


def _tree_batches(prompts: Mapping[int, Tokens], added: Mapping[int, int], limits: BatchLimits) -> Iterator[list[int]]:
    """As `batches`, where nothing is padded and a prompt costs only what it does not share with the one before.

    The first is not counted, since it is mostly a start that was kept, and must be read in any case.
    """
    batch: list[int] = []
    total = 0
    for at in in_order(prompts, by_prefix=True):
        own = len(prompts[at]) - shared_length([prompts[batch[-1]], prompts[at]]) if batch else 0
        if batch and (len(batch) == limits.rows or total + own + added[at] > limits.at_once):
            yield batch
            batch, total, own = [], 0, 0
        batch.append(at)
        total += own + added[at]
    if batch:
        yield batch
