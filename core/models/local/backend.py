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
    keys = ("precision", "thinking")
    in_process = pinned = True

    @property
    def gives_likelihoods(self) -> bool:
        """What a model would answer after reasoning is known only by letting it write."""
        return not self.model.thinking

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
        from .vetting import check_kind, check_local

        (check_kind if elsewhere else check_local)(self.model)

    def fetch(self, known: Facts, report: Report) -> Facts:
        """A chat template that tells the date tells one date throughout a run, which is in the cache's key."""
        from .hub import chat_template_in, locate
        from .outline import outline_in
        from .vetting import base_of

        name = self.model.name
        folder, base = locate(name, known.get("revision"), report), None
        facts = {"revision": _revision(name, folder)}
        if tuned_from := base_of(name, outline_in(name, folder)):
            base = locate(tuned_from[0], known.get("base_revision", tuned_from[1]), report)
            facts |= {"base": tuned_from[0], "base_revision": _revision(tuned_from[0], base)}
        folders = [folder, base] if base else [folder]
        if any(chat_template_in(each, b"strftime_now") for each in folders):
            facts["date"] = known.get("date", date.today().isoformat())
        if any(chat_template_in(each, b"messages") for each in folders):
            from .model import prompting_facts

            facts |= prompting_facts(name, folder, base)
        return facts

    def verify(self, facts: Facts) -> None:
        from .hub import base_folder, locate
        from .model import read_config

        read_config(self.model.name, locate(self.model.name, facts["revision"]), base_folder(facts))

    def identity(self, facts: Facts) -> object:
        facts = facts | {"thinking": True} if self.model.thinking else facts
        return self.model.name, (facts, hardware().precision(self.model.precision), hardware().device)

    def open(self, facts: Facts, ray: RaySpec | None) -> Model:
        # The precision is settled here, so that every node of a cluster uses the one that the cache's keys name.
        model = self.model.model_copy(update={"precision": hardware().precision(self.model.precision)})
        if ray:
            from .cluster import RayModel

            return RayModel(model, facts, ray)
        from .model import load_model

        return load_model(model, facts)


def _revision(name: str, folder: Path) -> str:
    from .hub import fingerprint

    return fingerprint(folder) if Path(name).is_absolute() else folder.name
