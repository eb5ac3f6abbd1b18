"""The registry of back ends."""

from ..errors import InputError
from ..registry import Registry
from ..spec import ModelSpec, Spec
from .backend import Backend
from .http.backend import EXCHANGE_KEYS, CustomBackend, OpenAIBackend
from .local.backend import LocalBackend
from .offline import OfflineBackend

BACKENDS: Registry[type[Backend]] = Registry(Backend, of_classes=True)
BACKENDS.register(LocalBackend, OpenAIBackend, CustomBackend, OfflineBackend)


def backend_of(model: ModelSpec) -> Backend:
    backend = BACKENDS.named(model.backend, "api")
    if ("endpoint" in backend.keys) != bool(model.endpoint):
        fault = "takes no endpoint. Remove one of the two" if model.endpoint else "needs an endpoint. Give its address"
        raise InputError(f'The model "{model.title}" has api = "{backend.name}", which {fault}.')
    for key in (key for key in (*EXCHANGE_KEYS, "thinking") if getattr(model, key) and key not in backend.keys):
        others = " or ".join(f'"{other.name}"' for other in BACKENDS.values() if key in other.keys)
        raise InputError(f'The model "{model.title}" has {key}, which needs api = {others}. Say so, or remove {key}.')
    return backend(model)


def callable_models(spec: Spec) -> list[ModelSpec]:
    """The audited models, less those whose replies are brought in files."""
    return [model for model in spec.models if not backend_of(model).by_file]


def check_model(model: ModelSpec, elsewhere: bool = False, example: str | None = None) -> None:
    """Before launch, raise `InputError` with the remedy if the model cannot be used."""
    backend = backend_of(model)
    backend.check_allowed()
    backend.check(elsewhere, example)
