"""The back end for models that run here, or on Ray. The Hub's client and torch are imported only when needed."""

from datetime import date
from pathlib import Path

from ...policy import policy
from ...spec import ModelSpec, RaySpec, anchored_path
from ..backend import Backend, Facts, Report
from ..hardware import hardware
from ..interface import Model


class LocalBackend(Backend):
    name, title = "local", "This machine"
    keys = ("precision",)
    gives_likelihoods = in_process = pinned = True

    @property
    def place(self) -> str:
        return ""

    def anchored(self, folder: Path) -> ModelSpec:
        path = anchored_path(self.model.name, folder)
        if len(self.model.name) > 255 or not path.is_dir():
            return self.model
        return self.model.model_copy(update={"name": str(path.resolve()), "label": self.model.title})

    def check_allowed(self) -> None:
        policy().check_folder(self.model.name)

    def check(self, elsewhere: bool, example: str | None) -> None:
        from .hub import check_local, memory_needed

        if elsewhere:
            memory_needed(self.model)
        else:
            check_local(self.model)

    def fetch(self, known: Facts, report: Report) -> Facts:
        """A chat template that tells the date tells one date throughout a run, which is in the cache's key."""
        from .hub import fingerprint, locate, tells_date

        folder = locate(self.model.name, known.get("revision"), report)
        facts = {"revision": fingerprint(folder) if Path(self.model.name).is_absolute() else folder.name}
        return facts | {"date": known.get("date", date.today().isoformat())} if tells_date(folder) else facts

    def verify(self, facts: Facts) -> None:
        from .hub import locate
        from .model import read_config

        read_config(self.model.name, locate(self.model.name, facts["revision"]))

    def identity(self, facts: Facts) -> object:
        return self.model.name, (facts, hardware().precision(self.model.precision), hardware().device)

    def open(self, facts: Facts, ray: RaySpec | None) -> Model:
        # The precision is settled here, so that every node of a cluster uses the one that the cache's keys name.
        model = self.model.model_copy(update={"precision": hardware().precision(self.model.precision)})
        if ray:
            from .cluster import RayModel

            return RayModel(model, facts, ray)
        from .model import load_model

        return load_model(model, facts)
