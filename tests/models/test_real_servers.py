"""Whole audits against a real Ollama and a real llama.cpp."""

import pytest

from core.models.backends import backend_of, check_model
from core.models.http import trying
from core.models.interface import TOO_LONG
from core.pipeline.stages import job
from core.pipeline.workers.execute import execute
from core.spec import ModelSpec
from core.store import runs, usage, work
from tests import servers
from tests.results.runs import ONE_TEMPLATE
from tests.scripted import ScriptedLoader

KEYS = ONE_TEMPLATE | {"templates": ["direct"], "sampling": {"max_new_tokens": 2}}


@pytest.fixture(scope="module")
def ollama(tmp_path_factory):
    folder = tmp_path_factory.mktemp("servers")
    with servers.ollama(folder) as url:
        yield url, folder


@pytest.fixture(scope="module", params=["ollama", "llama.cpp"])
def model(request, ollama):
    url, folder = ollama
    if request.param == "ollama":
        yield {"name": "smol", "endpoint": url, "in_flight": 2}
    else:
        with servers.llama_cpp(folder) as own:
            yield {"name": "smol", "endpoint": own, "in_flight": 2}


def originals(results):
    rows = results.all_responses.query("type == 'original'")
    return {row.question: row for row in rows.itertuples()}


def test_the_system_prompt_and_the_earlier_turns_reach_the_model(audit, model):
    def ask(*turns):
        given = KEYS | {"sampling": {"max_new_tokens": 6}, "models": [model | {"system": "Your name is Zorb."}]}
        results = audit([{"turns": turns}], **given, perturbations=["repeat"])
        assert results.complete and results.usage["smol"].counted == len(turns) + 1
        return originals(results)["1"].answer, results.usage["smol"].read

    (answer, read_alone), (_, read) = ask("What is your name?"), ask("word " * 50, "What is your name?")
    assert "Zorb" in answer and read > read_alone + 3 * 50


def test_what_does_not_fit_the_window_fails_and_what_just_fits_counts(audit, model):
    def chat(words):
        texts = {"user": "word " * words, "assistant": "word " * words}
        earlier = [{"role": role, "content": text} for role, text in texts.items()]
        return [*earlier, {"role": "user", "content": "Say hello."}]

    rows = [
        {"id": "long", "messages": [{"role": "user", "content": "word " * 2 * servers.WINDOW}]},
        {"id": "long history", "messages": chat(300)},
        {"id": "fits", "messages": chat(200)},
    ]
    results = audit(rows, **KEYS, perturbations=["repeat"], models=[model])
    failed = {
        id_ for id_, row in originals(results).items() if row.state == "failed" and row.error.startswith(TOO_LONG)
    }
    assert failed == {"long", "long history"} and originals(results)["fits"].state != "failed"


def test_stop_keeps_every_call_and_resume_makes_only_the_rest(workspace, stored_run, model, monkeypatch):
    monkeypatch.setattr(job, "_REPORT_SECONDS", 0)
    run = stored_run(
        [f"What is {number} plus one?" for number in range(5)], **KEYS, perturbations=["repeat"], models=[model]
    )
    asked_to_stop = []

    def stop(progress):
        if progress.stage == "responses" and progress.done >= 2:
            asked_to_stop.append(progress.done)
            runs.request_stop(workspace, run)

    execute(workspace, run, stop, ScriptedLoader())
    assert runs.get_run(workspace, run).status == "stopped"
    assert work.count_answered(workspace, run, "smol") == asked_to_stop[0] + 1  # The other call that was in flight.
    assert execute(workspace, run, loader=ScriptedLoader()) is None
    assert usage.calls_made(workspace, run) == work.count_answered(workspace, run, "smol") == 10


def test_it_lists_its_model_names_who_answered_and_gives_logprobs(audit, model):
    backend = backend_of(spec := ModelSpec(**model))
    check_model(spec)
    (listed,) = trying.listed_models(backend.dialect)
    assert backend.gives_logprobs()
    rows = [
        {"question": "Which is the capital of France? Give the letter.", "options": ["Paris", "Rome"], "answer": "A"}
    ]
    results = audit(
        rows, analyses=["accuracy"], templates=["direct"], scoring="letter", models=[model | {"logprobs": True}]
    )
    assert set(results.responses["state"]) == {"answered"}
    assert any("the server says that" in warning for warning in results.warnings) == (listed != "smol:latest")
