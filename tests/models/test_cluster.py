import contextlib
import sys
from importlib.util import find_spec

import psutil
import pytest

from core.models.loader import Loader
from core.models.local.random_models import save_model
from core.pipeline.stages import job
from core.pipeline.workers.execute import execute
from core.store import work
from tests.scripted import choice_rows


def replicas():
    found = []
    for each in psutil.Process().children(recursive=True):
        with contextlib.suppress(psutil.Error):
            found += [each] * "".join(each.cmdline()[:1]).startswith("ray::_Replica")
    return found


# Ray is not imported here, since the product must set its variables first.
@pytest.mark.skipif(not find_spec("ray"), reason="Ray is not installed.")
def test_two_actors_give_the_single_process_results_though_one_is_killed(
    workspace, stored_run, audit, results_of, tmp_path, monkeypatch
):
    monkeypatch.setattr(job, "_REPORT_SECONDS", 0)
    rows = [*choice_rows(12), *({"question": f"Where is town {at}?", "answer": "north"} for at in range(12))]
    keys = {
        "analyses": ["accuracy"],
        "models": [{"name": str(save_model(tmp_path / "tiny"))}],
        "sampling": {"temperature": 1.0},
    }
    alone, run, killed = audit(rows, loader=Loader(), **keys), stored_run(rows, ray={"actors": 2}, **keys), []

    def kill_one(progress):
        if progress.stage == "responses" and progress.done and not killed:
            killed.extend(replicas())
            killed[0].kill()

    try:
        assert execute(workspace, run, kill_one) is None
        listening = {
            each.laddr.ip
            for own in psutil.Process().children(True)
            for each in own.net_connections()
            if each.status == "LISTEN"
        }
        proxies = {
            each.environ().get("http_proxy", "")[:17]
            for each in psutil.Process().children()
            if "dashboard.py" in " ".join(each.cmdline())
        }
    finally:
        sys.modules["ray"].shutdown()
    assert len(killed) == 2 and all(address.endswith("127.0.0.1") for address in listening)
    assert proxies == {"http://127.0.0.1:"}
    assert work.load_responses(workspace, run, texts=True).equals(
        work.load_responses(workspace, alone.run.id, texts=True)
    )
    assert results_of(run).estimates == alone.estimates
