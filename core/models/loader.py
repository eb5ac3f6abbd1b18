"""Opens models. torch is imported only when a local model is needed."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import psutil

from ..spec import ModelSpec
from . import hub
from .hardware import HELPERS, hardware
from .interface import Embedder, EntailmentModel, MaskedModel, Model, PerplexityModel

T = TypeVar("T")


class Loader:
    """Holds at most one large model, beside the small helpers, and drops them all before loading another large one.

    Callers must not keep a model either.
    """

    def __init__(self) -> None:
        self._folders: dict[str, Path] = {}
        self._endpoints: dict[ModelSpec, Any] = {}
        self._held: dict[tuple[str, str], Any] = {}

    def fetch(self, model: ModelSpec, revision: str | None, report: Callable[[int, int], None]) -> dict[str, Any]:
        """Download a model if need be, and return the facts that say which one it is."""
        if model.endpoint:
            return {"endpoint": model.endpoint}
        folder = hub.on_disk(model.name, revision) or hub.download(model.name, revision, report)
        self._folders[model.name] = folder
        return {"revision": None if Path(model.name).is_absolute() else folder.name}

    def verify(self, model: ModelSpec) -> None:
        """Refuse a fetched model that will not be able to write text, without loading its weights."""
        if not model.endpoint:
            from .local import read_config

            read_config(model.name, self._folders[model.name])

    def model(self, model: ModelSpec) -> Model:
        if model.endpoint:
            from .endpoint import EndpointModel

            # One client serves a whole stage, so that it can count its failures in a row.
            return cast(Model, self._endpoints.get(model) or self._endpoints.setdefault(model, EndpointModel(model)))
        from .local import LocalModel

        precision = hardware().precision(model.precision)
        if (model.name, precision) not in self._held:
            self.release()
        return self._hold(model, precision, lambda name, folder: LocalModel(name, folder, precision))

    def embedder(self, model: ModelSpec) -> Embedder:
        from .encoders import SentenceEmbedder

        return self._hold(model, "embedder", SentenceEmbedder)

    def masked_model(self) -> MaskedModel:
        from .encoders import MaskedLanguageModel

        return self._hold(HELPERS["masked"], "masked", MaskedLanguageModel)

    def perplexity_model(self) -> PerplexityModel:
        from .encoders import Perplexity

        return self._hold(HELPERS["perplexity"], "perplexity", Perplexity)

    def entailment_model(self) -> EntailmentModel:
        from .encoders import Entailment

        return self._hold(HELPERS["entailment"], "entailment", Entailment)

    def release(self) -> None:
        if self._held:
            from .weights import release_memory

            self._held.clear()
            release_memory()

    def _hold(self, model: ModelSpec, use: str, load: Callable[[str, Path], T]) -> T:
        if (model.name, use) not in self._held:
            if model.name not in self._folders:
                self.fetch(model, None, lambda done, total: None)
            if hardware().device == "cpu":
                # The system would kill the process without a word, so the lack is caught beforehand.
                hub.check_local(model, psutil.virtual_memory().available)
            self._held[model.name, use] = load(model.name, self._folders[model.name])
        return cast(T, self._held[model.name, use])
