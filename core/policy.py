"""What the operator has allowed at the command line. It reaches the dashboard and the workers in their environment."""

import json
import os
from dataclasses import asdict, dataclass, field
from pathlib import Path

from .errors import InputError, shorten
from .http_settings import base_address

PASSWORD_VARIABLE = "PROMPTSWAY_PASSWORD"
_VARIABLE = "PROMPTSWAY_POLICY"


@dataclass(frozen=True)
class Policy:
    """A `shared` dashboard reaches only the listed `endpoints` and model `folders`, and no other file."""

    remote_code: bool = False
    pickles: bool = False
    read_only: bool = False
    shared: bool = False
    endpoints: list[str] = field(default_factory=list)
    folders: list[str] = field(default_factory=list)

    def adopt(self) -> None:
        os.environ[_VARIABLE] = json.dumps(asdict(self))

    def check_endpoint(self, endpoint: str) -> None:
        if self.shared and base_address(endpoint) not in self.endpoints:
            remedy = _remedy(self.endpoints, "--allow-endpoint")
            raise InputError(f"{endpoint} is not an endpoint that this dashboard may call. {remedy}")

    def check_folder(self, name: str) -> None:
        path = Path(name)
        is_folder = path.is_absolute() or name.startswith((".", "~"))
        if self.shared and is_folder and not any(path.resolve().is_relative_to(folder) for folder in self.folders):
            remedy = _remedy(self.folders, "--allow-folder")
            raise InputError(f'"{shorten(name)}" is not a folder that this dashboard may use. {remedy}')

    def check_unshared(self, what: str, remedy: str = "Upload what the run needs, or use the command line.") -> None:
        if self.shared:
            raise InputError(f"A shared dashboard may not use {what}. {remedy}")


def policy() -> Policy:
    return Policy(**json.loads(os.environ.get(_VARIABLE, "{}")))


def is_loopback(host: str | None) -> bool:
    return host in ("127.0.0.1", "::1", "localhost")


def _remedy(allowed: list[str], flag: str) -> str:
    start = f"Use {', '.join(allowed)}, or ask" if allowed else "Ask"
    return f"{start} its operator to add it with {flag}."
