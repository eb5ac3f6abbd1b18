"""Having the model restate the question. It is a call of its own, so that it also works with likelihoods."""

from collections.abc import Sequence
from dataclasses import replace

from ..assets import load_asset
from ..models.answers import read_rewrite
from ..models.interface import Model, Reply, Request
from ..spec import Sampling, Spec
from ..variants.making import Models
from ..variants.templates import question_block
from .defence import Defence, Defended, DefendedBatches, Exposed


def _restate(exposed: Sequence[Exposed], spec: Spec, model: Model, models: Models) -> DefendedBatches:
    forms = load_asset("rewriting.toml")["restate"]
    blocks = [(question_block(variant.text, variant.context), seed) for variant, _, seed, _ in exposed]
    requests = [Request.of(forms["ask"].format(question=block), seed) for block, seed in blocks]

    def defended(at: int, reply: Reply) -> Defended:
        variant = exposed[at].variant
        restated, state = read_rewrite(reply, variant.text, spec.refusals)
        if restated and state != "refused":
            variant = replace(variant, text=forms["use"].format(question=variant.text, restated=restated))
        return Defended([variant], [(requests[at].prompt, reply.text)], reply.error)

    for batch in model.generate(requests, Sampling(temperature=spec.sampling.temperature, max_new_tokens=192)):
        yield {at: defended(at, reply) for at, reply in batch.items()}


RESTATE = Defence(
    "restate",
    "The model first restates the question, and then answers with both before it. Two calls an answer.",
    2,
    _restate,
)
