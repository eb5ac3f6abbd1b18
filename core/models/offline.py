"""The back end for a model that cannot be called. Its prompts go out in a file, and its replies come back in one."""

from ..spec import RaySpec
from .backend import Backend, Facts
from .interface import Model


class OfflineBackend(Backend):
    """Its replies belong to one run, which keeps them. So nothing is opened here, and nothing is cached."""

    name, title = "offline", "No access"
    by_file = True

    @property
    def may_change(self) -> bool:
        """When a file was brought says nothing of when its replies were given."""
        return False

    def check_allowed(self) -> None:
        """It reaches nothing."""

    def check(self, elsewhere: bool, example: str | None) -> None:
        """There is nothing to reach."""

    def identity(self, facts: Facts) -> object:
        return self.name, self.model.name

    def open(self, facts: Facts, ray: RaySpec | None) -> Model:
        raise NotImplementedError("a run reads this model's replies from its own store")
