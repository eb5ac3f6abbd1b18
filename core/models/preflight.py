"""Whether a model can be used, found out before a run is created."""

from ..spec import ModelSpec


def check_model(model: ModelSpec) -> None:
    """Raise `InputError` with the remedy if it cannot. Each client is slow to import, so only one is."""
    if model.endpoint:
        from .endpoint import EndpointModel

        EndpointModel(model).check()
    else:
        from .hub import check_local

        check_local(model)
