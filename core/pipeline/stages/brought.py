"""A model whose replies are brought in files."""

from collections.abc import Sequence
from dataclasses import dataclass

from ...models.interface import Batches, Reply, Request
from ...records import digest
from ...spec import ModelSpec, Sampling
from ...store import offline
from ...store.workspace import Workspace


@dataclass(frozen=True)
class BroughtModel:
    """Unlike any other, it leaves out the replies that it does not have yet, and notes those calls as owed."""

    workspace: Workspace
    run: str
    spec: ModelSpec
    generates_lists = True

    def generate(self, requests: Sequence[Request], sampling: Sampling) -> Batches:
        sent = [request.with_system(self.spec.system) for request in requests]
        # The letter keeps a spreadsheet from reading the id as a number. No other run has the same ids.
        ids = ["p" + digest(self.run, self.spec.title, request.messages, request.seed)[:14] for request in sent]
        calls = {id_: request.messages for id_, request in zip(ids, sent, strict=True)}
        replies = offline.want(self.workspace, self.run, self.spec.title, calls)
        yield {at: Reply(replies[id_]) for at, id_ in enumerate(ids) if id_ in replies}
