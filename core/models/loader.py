"""Opens models, and keeps them open."""

import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar, cast

from ..records import Progress, digest
from ..spec import ModelSpec, RaySpec
from .backend import Facts, Report
from .backends import backend_of
from .hardware import HELPERS
from .interface import (
    AnswerExtractor,
    Embedder,
    EntailmentModel,
    MaskedModel,
    Model,
    PerplexityModel,
    RemoteModel,
    TimedModel,
)
from .local.vetting import ready_to_load

_Opened = TypeVar("_Opened")


class Loader:
    """Holds at most one large model, beside the small helpers, and drops them all before loading another large one.

    One that `stays_warm` keeps the helpers throughout, and the large model between runs. Callers must keep no model.
    """

    def __init__(self, stays_warm: bool = False) -> None:
        self.stays_warm, self.runs_finished = stays_warm, 0
        self.load_seconds: list[float] = []
        self._facts: dict[tuple[str, str], Facts] = {}
        self._clients: dict[ModelSpec, Model] = {}
        self._large: dict[tuple[str, RaySpec | None], Model] = {}
        self._small: dict[tuple[object, ...], Any] = {}

    def fetch(self, model: ModelSpec, known: Facts, report: Report) -> Facts:
        backend = backend_of(model)
        facts = self._facts[backend.place, model.name] = backend.fetch(known, report)
        return facts

    def verify(self, model: ModelSpec) -> None:
        if (self._identity(model), None) not in self._large:
            backend_of(model).verify(self._facts_of(model))

    def model(self, model: ModelSpec, ray: RaySpec | None = None) -> Model:
        backend, facts = backend_of(model), self._facts_of(model)
        if not backend.in_process:  # One client serves a whole run, so that it can count its failures in a row.
            if model not in self._clients:
                self._clients[model] = backend.open(facts, ray)
            return self._clients[model]
        if (key := (self._identity(model), ray)) not in self._large:
            self.release(keep_small=self.stays_warm)
            self._large[key] = self._timed(lambda: backend.open(facts, ray))
        return self._large[key]

    def embedder(self, model: ModelSpec) -> Embedder:
        return cast(Embedder, self._helper(model, "SentenceEmbedder"))

    def masked_model(self) -> MaskedModel:
        return cast(MaskedModel, self._helper(HELPERS["masked"], "MaskedLanguageModel"))

    def perplexity_model(self) -> PerplexityModel:
        return cast(PerplexityModel, self._helper(HELPERS["perplexity"], "Perplexity"))

    def entailment_model(self, model: ModelSpec = HELPERS["entailment"]) -> EntailmentModel:
        return cast(EntailmentModel, self._helper(model, "Entailment"))

    def answer_extractor(self) -> AnswerExtractor:
        return cast(AnswerExtractor, self._helper(HELPERS["extractor"], "SpanExtractor"))

    def with_device(self, progress: Progress) -> Progress:
        """With what the models that this process holds are doing on its device."""
        own = [model for model in self._large.values() if isinstance(model, TimedModel)]
        if not own and not self._small:
            return progress
        from .local.placement import device_in_use

        device, memory = device_in_use()
        rate = own[0].tokens_per_second if own else None
        return replace(progress, device=device, memory=memory, tokens_per_second=rate)

    def wind_down(self) -> bool:
        """Have every endpoint send no more calls. Returns whether any are still in flight."""
        in_flight = [client.wind_down() for client in self._clients.values() if isinstance(client, RemoteModel)]
        return any(in_flight)

    def finish(self) -> None:
        """A run has ended."""
        self.runs_finished += 1
        self._clients.clear()
        if not self.stays_warm:
            self.release()

    def release(self, keep_small: bool = False) -> None:
        if self._large or self._small:
            from .local.weights import release_memory

            self._large, self._small = {}, self._small if keep_small else {}
            release_memory()

    def _facts_of(self, model: ModelSpec) -> Facts:
        known = self._facts.get((backend_of(model).place, model.name))
        return known or self.fetch(model, {}, lambda done, total: None)

    def _identity(self, model: ModelSpec) -> str:
        return digest(backend_of(model).identity(self._facts_of(model)))

    def _helper(self, model: ModelSpec, kind: str) -> Any:
        def load() -> Any:
            from .local import encoders

            return getattr(encoders, kind)(model.name, ready_to_load(model, self._facts_of(model)["revision"]))

        if (key := (self._identity(model), kind)) not in self._small:
            self._small[key] = self._timed(load)
        return self._small[key]

    def _timed(self, load: Callable[[], _Opened]) -> _Opened:
        began = time.monotonic()
        opened = load()
        self.load_seconds.append(time.monotonic() - began)
        return opened
