"""Whether a model can be used, found out before a run is created."""

from ..spec import ModelSpec


def check_model(model: ModelSpec, elsewhere: bool = False) -> None:
    """Raise `InputError` with the remedy if it cannot. One that runs `elsewhere` need not fit this machine."""
    # Each client is slow to import, so only one is.
    if model.endpoint:
        from .endpoint import EndpointModel

        EndpointModel(model).check()
    else:
        from .hub import check_local, memory_needed

        (memory_needed if elsewhere else check_local)(model)
