"""Whether local models work here. The real worker audits a small random model, in a spare workspace."""

import json
import tempfile
import time
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..errors import shorten
from ..models.hardware import GB, hardware
from ..processes import last_line, run_module
from ..spec import parse_spec
from ..store import runs, work
from ..store.workspace import Workspace
from .planning.plan import create_run, plan_run
from .workers.queue import enqueue

_AUDIT = {
    "questions": "sample:choices",
    "limit": 12,
    "analyses": ["accuracy"],
    "perturbations": ["repeat", "typo"],
    "generate_by": "rules",
    "sampling": {"temperature": 1.0, "max_new_tokens": 16},
}


@dataclass(frozen=True)
class SelfTest:
    """`engines` says for each family how its tuned engine differs from the plain one: not at all, if that is empty."""

    device: str
    precision: str
    gpu_fault: str
    gpu_command: str
    engines: dict[str, str] = field(default_factory=dict)
    error: str = ""
    calls: int = 0
    tokens_per_second: float | None = None
    memory: int = 0

    @property
    def passed(self) -> bool:
        return not (self.gpu_fault or self.error or any(self.engines.values()))

    @property
    def findings(self) -> list[str]:
        """They follow the GPU's fault, which is shown apart with its command."""
        found = ["The GPU cannot be used, for the reason above."] if self.gpu_fault else []
        found += [
            f"For {kind} models, runs here use the plain engine, which is slower. The tuned one is not safe: {how}."
            for kind, how in self.engines.items()
            if how
        ]
        if agreeing := [kind for kind, how in self.engines.items() if not how]:
            found.append(f"The tuned engine agrees with the plain one for {', '.join(agreeing)}.")
        if self.error:
            return [*found, f"The trial run on {self.device} failed. {self.error}"]
        return [
            *found,
            f"A small random model answered {self.calls} calls on {self.device}, in {self.precision}: "
            f"{self.tokens_per_second or 0:,.0f} tokens a second, with {self.memory / GB:.2f} GB of memory in use. "
            "A real model is larger, and slower.",
        ]


def self_test() -> SelfTest:
    machine = hardware()
    result = SelfTest(machine.name, machine.precision("auto"), machine.gpu_fault, machine.gpu_command)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        trial = run_module("core.models.local.trial", folder := str(Path(scratch, "model")))
        if trial.returncode:
            return replace(result, error=shorten(last_line(trial.stderr) or "torch crashed.", 400))
        result = replace(result, engines=json.loads(last_line(trial.stdout)))
        workspace = Workspace(Path(scratch, "workspace"))
        # One that may think is asked to write, and the other is scored by letter.
        models = [{"name": folder, "label": "letters"}, {"name": folder, "label": "writing", "thinking": True}]
        id_ = create_run(workspace, plan_run(workspace, parse_spec(_AUDIT | {"models": models}, "The self-test")))
        enqueue(workspace, id_)
        while (run := runs.get_run(workspace, id_)).active:
            time.sleep(0.2)
        if run.status != "done" or not run.progress or work.failed_calls(workspace, id_):
            return replace(result, error=run.message or "Some of its calls failed.")
        calls = len(work.load_responses(workspace, id_))
    device, memory, rate = run.progress.device, run.progress.memory, run.progress.tokens_per_second
    return replace(result, device=device, calls=calls, tokens_per_second=rate, memory=memory)
