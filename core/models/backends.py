"""The registry of back ends."""

from ..errors import InputError
from ..registry import Registry
from ..spec import ModelSpec
from .backend import Backend
from .http.backend import OpenAIBackend
from .local.backend import LocalBackend

BACKENDS: Registry[type[Backend]] = Registry(Backend, of_classes=True)
BACKENDS.register(LocalBackend, OpenAIBackend)


def backend_of(model: ModelSpec) -> Backend:
    backend = BACKENDS.named(model.backend, "api")
    if ("endpoint" in backend.keys) != bool(model.endpoint):
        fault = "takes no endpoint. Remove one of the two" if model.endpoint else "needs an endpoint. Give its address"
        raise InputError(f'The model "{model.title}" has api = "{backend.name}", which {fault}.')
    return backend(model)


def check_model(model: ModelSpec, elsewhere: bool = False) -> None:
    """Before launch, raise `InputError` with the remedy if the model cannot be used."""
    backend = backend_of(model)
    backend.check_allowed()
    backend.check(elsewhere)
