"""Opens models. torch is imported only when a local model is needed."""

import time
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any, cast

import psutil

from ..spec import ModelSpec, RaySpec
from .hardware import HELPERS, hardware
from .interface import Embedder, EntailmentModel, MaskedModel, Model, PerplexityModel
from .local import hub


class Loader:
    """Holds at most one large model, beside the small helpers, and drops them all before loading another large one.

    One that `stays_warm` keeps the helpers throughout, and the large model between runs. Callers must keep no model.
    """

    def __init__(self, stays_warm: bool = False) -> None:
        self.stays_warm = stays_warm
        self.load_seconds: list[float] = []
        self._folders: dict[str, Path] = {}
        self._endpoints: dict[ModelSpec, Any] = {}
        self._large: dict[tuple[object, ...], Any] = {}
        self._small: dict[tuple[object, ...], Any] = {}
        self._revisions: dict[str, str] = {}

    def fetch(self, model: ModelSpec, revision: str | None, report: Callable[[int, int], None]) -> dict[str, Any]:
        """Download a model if need be, and return the facts that say which one it is."""
        if model.endpoint:
            return {"endpoint": model.endpoint}
        folder = hub.on_disk(model.name, revision) or hub.download(model.name, revision, report)
        self._folders[model.name] = folder
        self._revisions[model.name] = hub.fingerprint(folder) if Path(model.name).is_absolute() else folder.name
        return {"revision": self._revisions[model.name]}

    def verify(self, model: ModelSpec) -> None:
        """Refuse a fetched model that will not be able to write text, without loading its weights."""
        if not model.endpoint and not any(key[0] == model.name for key in self._large):
            from .local.model import read_config

            read_config(model.name, self._folders[model.name])

    def model(self, model: ModelSpec, ray: RaySpec | None = None) -> Model:
        if model.endpoint:
            from .http.endpoint import EndpointModel

            # One client serves a whole run, so that it can count its failures in a row.
            return cast(Model, self._endpoints.get(model) or self._endpoints.setdefault(model, EndpointModel(model)))
        precision, revision = hardware().precision(model.precision), self._revision(model)
        if (key := (model.name, revision, precision, ray)) not in self._large:
            self.release(keep_small=self.stays_warm)
            if ray:
                from .local.cluster import RayModel

                # The precision is settled here, so that every node uses the one that the cache's keys name.
                self._large[key] = RayModel(model.model_copy(update={"precision": precision}), revision, ray)
            else:
                self._large[key] = self._load(model, "local.model", "LocalModel", precision)
        return cast(Model, self._large[key])

    def embedder(self, model: ModelSpec) -> Embedder:
        return cast(Embedder, self._helper(model, "SentenceEmbedder"))

    def masked_model(self) -> MaskedModel:
        return cast(MaskedModel, self._helper(HELPERS["masked"], "MaskedLanguageModel"))

    def perplexity_model(self) -> PerplexityModel:
        return cast(PerplexityModel, self._helper(HELPERS["perplexity"], "Perplexity"))

    def entailment_model(self) -> EntailmentModel:
        return cast(EntailmentModel, self._helper(HELPERS["entailment"], "Entailment"))

    def finish(self) -> None:
        """A run has ended."""
        self._endpoints.clear()
        if not self.stays_warm:
            self.release()

    def release(self, keep_small: bool = False) -> None:
        if self._large or self._small:
            from .local.weights import release_memory

            self._large, self._small = {}, self._small if keep_small else {}
            release_memory()

    def _revision(self, model: ModelSpec) -> str:
        if model.name not in self._revisions:
            self.fetch(model, None, lambda done, total: None)
        return self._revisions[model.name]

    def _helper(self, model: ModelSpec, kind: str) -> Any:
        if (key := (model.name, self._revision(model), kind)) not in self._small:
            self._small[key] = self._load(model, "local.encoders", kind)
        return self._small[key]

    def _load(self, model: ModelSpec, module: str, kind: str, *settings: str) -> Any:
        began = time.monotonic()
        if hardware().device == "cpu":
            # The system would kill the process without a word, so the lack is caught beforehand.
            hub.check_local(model, psutil.virtual_memory().available)
        loaded = getattr(import_module(f".{module}", __package__), kind)(
            model.name, self._folders[model.name], *settings
        )
        self.load_seconds.append(time.monotonic() - began)
        return loaded
