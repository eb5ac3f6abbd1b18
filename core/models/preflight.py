"""Whether a model can be used, found out before a run is created."""

from ..policy import policy
from ..spec import ModelSpec


def check_model(model: ModelSpec, elsewhere: bool = False) -> None:
    """Raise `InputError` with the remedy if it cannot. One that runs `elsewhere` need not fit this machine."""
    policy().check_model(model.name, model.endpoint)
    if model.endpoint:
        from .http.endpoint import EndpointModel

        EndpointModel(model).check()
    else:
        from .local.hub import check_local, memory_needed

        (memory_needed if elsewhere else check_local)(model)


def fit_in_words(model: ModelSpec) -> str:
    """Whether a local model will fit. One that will not, or that is unknown, raises `InputError`."""
    from .hardware import GB, hardware
    from .local.hub import memory_needed

    check_model(model)
    if not (needed := memory_needed(model)):
        return f"The size of {model.name} is not known until it is downloaded."
    return f"{model.name} fits: it needs about {needed / GB:.1f} of {hardware().memory / GB:.0f} GB."
