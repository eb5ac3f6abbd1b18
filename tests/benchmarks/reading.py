"""Time and memory of reading a file, at a usual size and at ten and a hundred times that.

.venv/bin/python -m tests.benchmarks.reading
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from core.report.spreadsheet import to_csv, to_xlsx

WRITERS = {
    "csv": lambda rows: to_csv(rows, list(rows[0])).encode(),
    "jsonl": lambda rows: "\n".join(map(json.dumps, rows)).encode(),
    "xlsx": lambda rows: to_xlsx({"questions": rows}),
    # The formats are read only where a sheet has numbers or dates.
    "numbers.xlsx": lambda rows: to_xlsx({"questions": [{"id": at, **row} for at, row in enumerate(rows)]}),
}

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for ending, write in WRITERS.items():
            for size in (1_000, 10_000, 100_000):
                rows = [
                    {
                        "question": f"Which of these is covered by clause {at} of the policy?",
                        "choices": "fire | flood | theft",
                        "answer": "B",
                    }
                    for at in range(size)
                ]
                Path(folder, f"q.{ending}").write_bytes(write(rows))
                script = (
                    "import atexit, runpy; atexit.register(lambda: print(open('/proc/self/status').read())); "
                    "runpy.run_module('core')"
                )
                began = time.perf_counter()
                found = subprocess.run(
                    [sys.executable, "-c", script, "questions", f"{folder}/q.{ending}"],
                    check=True,
                    capture_output=True,
                    text=True,
                )
                peak = int(found.stdout.partition("VmHWM:")[2].split()[0])
                print(
                    f"{ending}, {size:,} questions: {time.perf_counter() - began:.2f} s, {peak / 1000:.0f} MB",
                    flush=True,
                )
