"""The models that make, check and score a spec's variants and replies. Each is loaded when first asked for."""

from collections.abc import Callable
from dataclasses import dataclass

from ...models.hardware import HELPERS, model_for
from ...models.interface import AnswerExtractor, Embedder, EntailmentModel, MaskedModel, Model, PerplexityModel
from ...models.loader import Loader
from ...spec import Spec


@dataclass(frozen=True)
class RunModels:
    """`cached` opens a model through a run's cache. Without it, there is no run."""

    loader: Loader
    spec: Spec
    cached: Callable[..., Model] | None = None

    def generator(self) -> Model:
        assert self.spec.generator, "planning fills in the generator"
        return (self.cached or self.loader.model)(self.spec.generator)

    def judge(self) -> Model:
        assert self.cached, "only a run has replies to judge"
        return self.cached(model_for("judge", self.spec), retrying=True)

    def embedder(self) -> Embedder:
        """For the checks. It is always this one, since their threshold is set for it."""
        return self.loader.embedder(HELPERS["embedder"])

    def reply_embedder(self) -> Embedder:
        return self.loader.embedder(model_for("embedder", self.spec))

    def aligner(self) -> Embedder:
        return self.loader.embedder(HELPERS["aligner"])

    def masked_model(self) -> MaskedModel:
        return self.loader.masked_model()

    def entailment_model(self) -> EntailmentModel:
        return self.loader.entailment_model()

    def multilingual_embedder(self) -> Embedder:
        return self.loader.embedder(HELPERS["multilingual_embedder"])

    def multilingual_entailment(self) -> EntailmentModel:
        return self.loader.entailment_model(HELPERS["multilingual_entailment"])

    def answer_extractor(self) -> AnswerExtractor:
        return self.loader.answer_extractor()

    def perplexity_model(self) -> PerplexityModel:
        return self.loader.perplexity_model()
