"""A whole letter audit against lm-evaluation-harness on the same prompts. Each is a new process, timed to its exit.

.venv/bin/python -m tests.benchmarks.whole_audit
"""

import json
import subprocess
import tempfile
from operator import eq
from pathlib import Path

import tomli_w

from core.models.local.hub import locate
from core.processes import last_line, module_process
from core.records import LETTERS
from core.store import work
from core.store.workspace import Workspace
from tests.benchmarks.prompts import T5
from tests.benchmarks.timing import timed
from tests.public import PUBLIC_DATA

AUDIT = {"limit": 50, "templates": ["standard"], "analyses": ["accuracy"], "cache": False, "models": [{"name": T5}]}
BEST_BATCH = 8  # `tests.benchmarks.engine` finds 8 and 32 about level for these prompts, and 2 slower.


def printed(module, *arguments, **variables):
    done = subprocess.run(**module_process(module, *map(str, arguments), **variables), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(last_line(done.stdout))


def audit(folder):
    (folder / "audit.toml").write_text(tomli_w.dumps(AUDIT | {"questions": str(PUBLIC_DATA / "mmlu/*_test.csv")}))
    return printed("core", "run", folder / "audit.toml", "--json", PROMPTSWAY_HOME=str(folder))["run"]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        audit(folder)  # Downloads the models, and leaves their files in memory for both sides.
        run, before = timed(audit, folder)
        rows = work.load_responses(Workspace(folder), run, texts=True)
        (folder / "prompts.json").write_text(json.dumps(list(rows["prompt"])))
        chosen, theirs = timed(
            printed, "tests.benchmarks.harness", locate(T5, None), BEST_BATCH, folder / "prompts.json"
        )
        _, after = timed(audit, folder)  # A shared machine's speed drifts, so the audit is timed on both sides.
    ours = (before + after) / 2
    same = sum(map(eq, rows["reply"], (LETTERS[each] for each in chosen)))
    print(
        f"A whole audit, flan-t5-base, MMLU: {theirs / ours:.2f}x. {before:.1f} and {after:.1f} s, and the harness "
        f"{theirs:.1f} s. The same answer on {same} of {len(rows)}."
    )
