"""The back end for any server that speaks OpenAI's chat completions."""

from ...policy import policy
from ...spec import RaySpec
from ..backend import Backend, Facts, Report
from ..interface import Model
from .endpoint import EndpointModel


class OpenAIBackend(Backend):
    name, title = "openai", "An endpoint"
    keys = ("endpoint", "api_key_env", "in_flight", "timeout")

    @property
    def place(self) -> str:
        return str(self.model.endpoint)

    def check_allowed(self) -> None:
        policy().check_endpoint(self.place)

    def check(self, elsewhere: bool) -> None:
        EndpointModel(self.model).check()

    def fetch(self, known: Facts, report: Report) -> Facts:
        return {"endpoint": self.place}

    def identity(self, facts: Facts) -> object:
        return self.model.name, self.place, self.model.api_key_env  # Some servers choose the assistant by the key.

    def open(self, facts: Facts, ray: RaySpec | None) -> Model:
        return EndpointModel(self.model)
