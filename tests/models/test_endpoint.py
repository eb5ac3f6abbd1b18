import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

from core.errors import InputError
from core.models.backends import check_model
from core.models.interface import Request
from core.models.loader import Loader
from core.spec import ModelSpec, Sampling
from tests.scripted import Raw, completion


def ask(model, *prompts, **sampling):
    model = Loader().model(ModelSpec(**model)) if isinstance(model, dict) else model
    batches = model.generate([Request.of(prompt, seed) for seed, prompt in enumerate(prompts)], Sampling(**sampling))
    replies = {position: reply for batch in batches for position, reply in batch.items()}
    return [replies[position] for position in range(len(prompts))]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def test_replies_match_their_prompts_whatever_order_they_finish_in(server):
    server.scripts["target"] = lambda prompt: time.sleep(int(prompt) % 3 / 50) or prompt
    prompts = [str(number) for number in range(30)]
    assert [reply.text for reply in ask(server.model(), *prompts, max_new_tokens=7)] == prompts
    assert (server.calls[0]["max_tokens"], server.calls[0]["temperature"]) == (7, 0)


@pytest.mark.parametrize(
    ("raw", "text", "state"),
    [
        (completion(None), "", "answered"),
        (completion("Par", "length"), "Par", "truncated"),
        (completion(None, refusal="No."), "No.", "refused"),
        (completion([{"type": "text", "text": "Paris"}]), "Paris", "answered"),
        (completion("half \ud83d"), "half ?", "answered"),
        (Raw(body="<html>"), "", "failed"),
        (Raw(body={"choices": []}), "", "failed"),
        (completion(5), "", "failed"),
        (Raw(400, {"error": "context length"}), "", "failed"),
    ],
)
def test_odd_answers_become_states_and_not_crashes(server, raw, text, state):
    server.scripts["target"] = lambda prompt: raw
    (reply,) = ask(server.model(), "Hi")
    assert (reply.text, reply.state) == (text, state)


def test_a_rate_limit_is_waited_out_and_a_server_error_retried(server):
    times, answers = [], [Raw(429, headers={"Retry-After": "1.2"}), Raw(503), "Paris"]
    server.scripts["target"] = lambda prompt: times.append(time.monotonic()) or answers.pop(0)
    assert ask(server.model(), "Hi")[0].text == "Paris"
    assert times[1] - times[0] >= 1.2


def test_a_refused_key_stops_at_once_and_names_its_variable(server, monkeypatch):
    monkeypatch.setenv("PROMPTSWAY_KEY_X", "sk-secret")
    server.scripts["target"] = lambda prompt: Raw(401, "sk-secret is wrong")
    with pytest.raises(InputError, match="PROMPTSWAY_KEY_X") as caught:
        ask(server.model(api_key_env="PROMPTSWAY_KEY_X"), *"abcdefghij")
    assert [headers["Authorization"] for headers in server.headers] == ["Bearer sk-secret"]
    assert "sk-secret" not in str(caught.value)


def test_a_key_that_the_server_echoes_is_not_stored(server, monkeypatch):
    monkeypatch.setenv("PROMPTSWAY_KEY_X", "sk-secret")
    server.scripts["target"] = lambda prompt: Raw(403, "sk-secret may not")
    assert ask(server.model(api_key_env="PROMPTSWAY_KEY_X"), "Hi")[0].error == "HTTP 403: [key] may not"


def test_the_users_own_openai_credentials_are_never_sent(server, monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, "private")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Token: private\nAuthorization: private")
    ask(server.model(), "Hi")
    assert "private" not in str(server.headers[0])


def test_the_check_refuses_an_unset_key_a_closed_port_and_an_unknown_model(server, no_retries):
    with pytest.raises(InputError, match="PROMPTSWAY_KEY_UNSET is not set"):
        check_model(ModelSpec(**server.model(api_key_env="PROMPTSWAY_KEY_UNSET")))
    with pytest.raises(InputError, match="cannot be reached"):
        check_model(ModelSpec(name="m", endpoint=f"http://127.0.0.1:{free_port()}/v1"))
    with pytest.raises(InputError, match='does not answer for the model "other"'):
        check_model(ModelSpec(**server.model("other")))


def test_the_check_accepts_a_model_that_answers_without_being_listed(server):
    server.listing = Raw(body={"data": []})
    check_model(ModelSpec(**server.model()))
    assert len(server.calls) == 1


def test_a_server_that_goes_away_ends_the_work(server, no_retries):
    server.close()
    with pytest.raises(InputError, match="cannot be reached"):
        ask(server.model(), *["Hi"] * 100)


def test_a_real_server_gives_the_same_replies_as_the_local_back_end(tmp_path, wait_until):
    name, port = "HuggingFaceTB/SmolLM2-135M-Instruct", free_port()
    prompts = ["What is the capital of France?", "Name a colour."]
    local = ask(Loader().model(ModelSpec(name=name)), *prompts, max_new_tokens=12)
    command = shutil.which("transformers", path=Path(sys.executable).parent)
    options = ["--host", "127.0.0.1", "--port", str(port), "--dtype", "float32", "--device", "cpu"]
    with (tmp_path / "serve.log").open("w") as log:
        process = subprocess.Popen([command, "serve", name, *options], stdout=log, stderr=log)
    try:

        def listening():
            assert process.poll() is None, (tmp_path / "serve.log").read_text()
            with socket.socket() as probe:
                return probe.connect_ex(("127.0.0.1", port)) == 0

        wait_until(listening, 180)
        model = {"name": name, "endpoint": f"http://127.0.0.1:{port}/v1"}
        check_model(ModelSpec(**model))
        served = ask(model, *prompts, max_new_tokens=12)
    finally:
        process.kill()
        process.wait()
    assert "Paris" in served[0].text
    assert [(reply.text, reply.state) for reply in served] == [(reply.text, reply.state) for reply in local]
