"""A local model on Ray: one replica in each actor. The actors only compute, and their caller alone writes the store."""

import math
import os
import shutil
import socket
import tempfile
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

from ...assets import ROOT
from ...errors import InputError, shorten
from ...spec import ModelSpec, RaySpec, Sampling
from ..backend import Facts
from ..interface import Batches, Model, Reply, Request

_SMALLEST_SHARE, _LARGEST_SHARE = 4, 256
_RESTARTS = 5
_CLOSED: list[socket.socket] = []


class _Replica:
    def __init__(self, model: ModelSpec, facts: Facts) -> None:
        self.spec, self.facts = model, facts

    def call(self, method: str, *arguments: Any) -> dict[int, Reply]:
        return {at: reply for batch in getattr(self._model, method)(*arguments) for at, reply in batch.items()}

    def generates_lists(self) -> bool:
        return self._model.generates_lists

    @cached_property
    def _model(self) -> Model:
        from .model import load_model  # Only the actors need torch.

        return load_model(self.spec, self.facts)


class RayModel:
    """An actor that dies is started again, and its share is sent anew. Each reply follows its own seed."""

    def __init__(self, model: ModelSpec, facts: Facts, settings: RaySpec) -> None:
        self.name, self.ray = model.name, _connected(settings)
        found = self.ray.cluster_resources()
        gpus = float(bool(found.get("GPU"))) if settings.gpus is None else settings.gpus
        if gpus * settings.actors > found.get("GPU", 0):
            raise InputError(
                f"ray: {settings.actors} actors of {gpus:g} GPU need more than the {found.get('GPU', 0):g} that Ray "
                "has. Lower ray.actors, or share a GPU with ray.gpus = 0.5."
            )
        cores = min(found["CPU"] / settings.actors, *(node["Resources"].get("CPU") or 1 for node in self.ray.nodes()))
        needs = {"num_cpus": int(cores) or int(cores * 1000) / 1000, "num_gpus": gpus}
        replica = self.ray.remote(**needs, max_restarts=_RESTARTS, max_task_retries=_RESTARTS)(_Replica)
        self.actors = [replica.remote(model, facts) for _ in range(settings.actors)]

    @property
    def generates_lists(self) -> bool:
        return bool(self._result(self.actors[0].generates_lists.remote()))

    def generate(self, requests: Sequence[Request], sampling: Sampling) -> Batches:
        return self._spread("generate", [requests], sampling)

    def log_likelihoods(self, requests: Sequence[Request], continuations: Sequence[Sequence[str]]) -> Batches:
        return self._spread("log_likelihoods", [requests, continuations])

    def first_word(self, requests: Sequence[Request], words: Sequence[str]) -> Batches:
        return self._spread("first_word", [requests], words)

    def _spread(self, method: str, lists: list[Sequence[Any]], *settings: Any) -> Batches:
        size = min(max(math.ceil(len(lists[0]) / (2 * len(self.actors))), _SMALLEST_SHARE), _LARGEST_SHARE)
        starts, idle = deque(range(0, len(lists[0]), size)), list(self.actors)
        busy: dict[Any, tuple[Any, int]] = {}
        while starts or busy:
            while starts and idle:
                actor, start = idle.pop(), starts.popleft()
                share = [items[start : start + size] for items in lists]
                busy[actor.call.remote(method, *share, *settings)] = actor, start
            replies = {}
            for task in self.ray.wait(list(busy), timeout=0.5)[0]:
                actor, start = busy.pop(task)
                idle.append(actor)
                replies = {start + at: reply for at, reply in self._result(task).items()}
            yield replies

    def _result(self, task: Any) -> Any:
        try:
            return self.ray.get(task)
        except self.ray.exceptions.RayError as error:
            if isinstance(cause := getattr(error, "cause", None), InputError):
                raise cause from None
            detail = shorten(str(error)[-300:], 300)
            raise InputError(f'Ray could not run "{self.name}": {detail} Resume tries again.') from error


def _connected(settings: RaySpec) -> Any:
    # Ray reads these on import. The second keeps an instance of our own on loopback.
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    os.environ.setdefault("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "1" if settings.address else "0")
    import ray

    if ray.is_initialized():
        return ray
    with tempfile.TemporaryDirectory() as folder:
        # The nodes get this very code, under the package name that it has here.
        package = Path(folder, *__name__.split(".")[:-4])
        for name in ("core", "assets"):
            shutil.copytree(ROOT / name, package / name, ignore=shutil.ignore_patterns("__pycache__", "*.psrun"))
        options = {"runtime_env": {"working_dir": folder}, "log_to_driver": False, "logging_level": "error"}
        own = {} if settings.address else {"include_dashboard": False, "object_store_memory": 10**8}
        try:
            with _without_http():
                ray.init(settings.address or "local", **options, **own)
        except (ConnectionError, RuntimeError, ValueError) as error:
            detail = shorten(error, 160)
            raise InputError(f"ray.address: Ray cannot be reached ({detail}). Check the address.") from None
    return ray


@contextmanager
def _without_http() -> Iterator[None]:
    """Even with its statistics off, Ray asks the clouds' metadata services where it runs. So the processes that it
    starts here get a proxy that refuses them. Local actors lose nothing, since their models are already on disk."""
    _CLOSED.append(closed := socket.socket())
    closed.bind(("127.0.0.1", 0))
    wanted = {"http_proxy": f"http://127.0.0.1:{closed.getsockname()[1]}", "no_proxy": "127.0.0.1,localhost"}
    before = {name: os.environ.pop(name) for name in wanted if name in os.environ}
    os.environ.update(wanted)
    try:
        yield
    finally:
        for name in wanted:
            del os.environ[name]
        os.environ.update(before)
