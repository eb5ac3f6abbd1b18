"""A whole run's rate against a server that takes 100 ms, with 64 calls in flight.

.venv/bin/python -m tests.benchmarks.endpoint
"""

import asyncio
import json
import multiprocessing
import re
import socket
import tempfile
import time
from pathlib import Path

from core.pipeline.planning.plan import plan_run, store_run
from core.pipeline.workers.execute import execute
from core.spec import parse_spec
from core.store import work
from core.store.workspace import Workspace
from tests.scripted import choice_rows, completion

LATENCY, IN_FLIGHT = 0.1, 64


def serve(listener):
    body = json.dumps(completion("A").body).encode()

    async def answer(reader, writer):
        while head := await reader.read(65536):
            head, _, start = head.partition(b"\r\n\r\n")
            await reader.readexactly(int(re.search(rb"(?i)content-length: (\d+)", head)[1]) - len(start))
            await asyncio.sleep(LATENCY)
            writer.write(
                b"HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%b" % (len(body), body)
            )

    async def forever():
        await (await asyncio.start_server(answer, sock=listener)).serve_forever()

    asyncio.run(forever())


if __name__ == "__main__":
    listener = socket.create_server(("127.0.0.1", 0))
    multiprocessing.Process(target=serve, args=(listener,), daemon=True).start()
    with tempfile.TemporaryDirectory() as folder:
        workspace, times = Workspace(Path(folder)), []
        Path(folder, "q.json").write_text(json.dumps(choice_rows(2000)))
        model = {"name": "m", "endpoint": f"http://127.0.0.1:{listener.getsockname()[1]}/v1", "in_flight": IN_FLIGHT}
        given = {
            "questions": f"{folder}/q.json",
            "models": [model],
            "analyses": ["accuracy"],
            "perturbations": ["repeat", "typo"],
        }
        run = store_run(workspace, plan_run(workspace, parse_spec(given, "")))

        assert not execute(
            workspace, run, lambda progress: progress.stage == "responses" and times.append(time.perf_counter())
        )
        calls = work.count_answered(workspace, run, "m")
    rate = calls / (times[-1] - times[0])
    print(f"{calls:,} calls at {rate:.0f} a second: {rate * LATENCY / IN_FLIGHT:.0%} of the ideal rate.")
