"""The hosted providers' replies, in the shapes that they publish, and servers that die or cannot be trusted."""

import math
import shutil
import socket
import ssl
import subprocess
import threading

import pytest

from core.errors import InputError
from core.models.backends import check_model
from core.models.interface import TOO_LONG
from core.pipeline.workers.execute import execute
from core.spec import ModelSpec
from tests.models.test_endpoint import ask, free_port
from tests.results.runs import ONE_TEMPLATE, OUTCOME, decides, is_reworded, quiz, requests
from tests.scripted import Raw, ScriptedLoader, Server, completion, number_in


def error(status, message, **fields):
    return Raw(status, {"error": {"message": message, **fields}})


def answered_by(model, text="Paris", **fields):
    return Raw(body=completion(text).body | {"model": model, **fields})


MODERATION = {"code": 403, "metadata": {"reasons": ["violence"], "flagged_input": "…", "provider_name": "OpenAI"}}
NO_ROOM = "Could not finish the message because max_tokens or model output limit was reached."
BLOCKS = {
    "Azure, the prompt": error(400, "The response was filtered", code="content_filter", param="prompt"),
    "Azure, the reply": completion(None, "content_filter"),
    "OpenAI": error(400, "Invalid prompt: your prompt was flagged as violating our policy", code="invalid_prompt"),
    "OpenRouter": error(403, "The model requires moderation", **MODERATION),
    "OpenRouter, in a 200": error(200, "The model requires moderation", **MODERATION),
    "Gemini": Raw(body={"choices": [{"index": 0, "finish_reason": "content_filter: PROHIBITED_CONTENT"}]}),
    "Anthropic": completion("", "refusal"),
}


@pytest.mark.parametrize("raw", BLOCKS.values(), ids=BLOCKS)
def test_a_filters_block_is_a_refusal_and_fails_the_audit(audit, server, raw):
    server.scripts["target"] = lambda prompt: raw if is_reworded(prompt) else decides(prompt)
    results = audit(requests(8), **OUTCOME, thresholds={"flip_rate": 0.1})
    assert results.complete and results.verdict == "fail"
    assert set(results.responses.query("type == 'typo'")["state"]) == {"refused"}


@pytest.mark.parametrize(
    "raw",
    [
        error(400, "prompt is too long: 200082 tokens > 200000 maximum", type="invalid_request_error"),
        error(400, "This model's maximum context length is 8192 tokens", code="context_length_exceeded"),
        Raw(400, [{"error": {"code": 400, "message": "The input token count (9) exceeds the maximum allowed (8)."}}]),
        Raw(413, "<html>Request Entity Too Large</html>"),
    ],
)
def test_overlong_prompts_fail_alone_however_many_there_are(server, raw):
    server.scripts["target"] = lambda prompt: raw
    assert all(reply.error.startswith(TOO_LONG) for reply in ask(server.model(), *"a" * 20))


@pytest.mark.parametrize("read", [2048, 4096])
def test_an_honest_prompt_with_a_round_number_of_tokens_counts(server, read):
    server.scripts["target"] = lambda prompt: answered_by("target", usage={"prompt_tokens": read})
    assert ask(server.model(), "word " * (read - 10))[0].text == "Paris"


def test_an_ollama_whose_own_api_is_closed_is_doubted_aloud(audit, server):
    fields = {"system_fingerprint": "fp_ollama", "usage": {"prompt_tokens": 1026, "completion_tokens": 2}}
    server.scripts["target"] = lambda prompt: answered_by("target", **fields)
    assert any("Ollama may have cut" in text for text in audit(["word " * 600], **ONE_TEMPLATE).warnings)
    assert "read only 1,026" in ask(server.model(), "word " * 3000)[0].error


@pytest.mark.parametrize(
    "raw", [completion("", "length", reasoning_content="Hm"), completion("<think>Hm", "length"), error(400, NO_ROOM)]
)
def test_a_model_that_only_reasons_is_stopped_within_its_first_calls(cli, run_file, server, raw):
    server.scripts["target"], server.greets = lambda prompt: raw, False
    found = cli("run", run_file(requests(30)), "--json")
    assert (found.code, found.json["status"], len(server.prompts())) == (3, "failed", 4)
    assert "raise “Longest reply” (max_new_tokens)" in found.err


def test_a_model_that_runs_out_of_room_now_and_then_goes_on(server):
    server.scripts["target"] = lambda prompt: completion("", "length") if int(prompt) % 5 == 0 else prompt
    assert len(ask(server.model(), *map(str, range(40)))) == 40


def test_a_temperature_that_is_refused_is_named_at_once_and_1_is_left_out(cli, run_file, server):
    refusal = error(400, "`temperature` is deprecated for this model.", type="invalid_request_error")
    server.scripts["target"] = lambda prompt: refusal if "temperature" in server.calls[-1] else "Paris"
    server.greets = False
    found = cli("run", run_file(requests(30)))
    assert found.code == 2 and "does not take this temperature" in found.err and len(server.prompts()) == 1
    assert cli("run", run_file(models=[server.model(in_flight=1)], sampling={"temperature": 1.0})).code == 0


def test_an_error_that_quotes_the_question_is_not_judged_by_its_words(server):
    server.scripts["target"] = lambda prompt: error(400, f"Cannot process: {prompt}")
    (reply,) = ask(server.model(), "What temperature does the content filter's context window need?")
    assert (reply.state, reply.error) == ("failed", "HTTP 400: Cannot process: …")


def test_an_error_inside_a_200_is_taken_by_its_code(server):
    answers = [Raw(body={"error": {"code": 429, "message": "Rate limited"}}, headers={"Retry-After": "0"}), "Paris"]
    server.scripts["target"] = lambda prompt: answers.pop(0)
    assert ask(server.model(), "a")[0].text == "Paris"
    server.scripts["target"] = lambda prompt: error(200, "Insufficient credits", code=402)
    with pytest.raises(InputError, match="takes no more calls"):
        ask(server.model(), "a")


@pytest.mark.parametrize(
    ("names", "said"),
    [
        (["target", "target"], None),
        (["target-2026-08-06", "target-2026-08-06"], None),
        (["target-mini", "target-mini"], '"target" was asked for, and the server says that "target-mini" answered'),
        (["target-2026-08-06", "target-2026-11-20"], "the model that answered changed in the run"),
    ],
)
def test_the_model_that_answered_is_recorded_and_outlasts_the_cache(audit, server, names, said):
    server.scripts["target"] = lambda prompt: answered_by(names[number_in(prompt) % 2])
    for results in (audit(requests(2), **ONE_TEMPLATE, cache=True) for _ in range(2)):
        assert set(results.to_json()["usage"][0]["served"]) == set(names)
        assert [said in text for text in results.warnings if "answered" in text and "target" in text] == [True] * bool(
            said
        )


def test_the_check_always_makes_a_call_and_blames_the_right_thing(server, monkeypatch):
    def refusal(**fields):
        with pytest.raises(InputError) as caught:
            check_model(ModelSpec(**server.model() | fields))
        return str(caught.value)

    monkeypatch.setenv("PROMPTSWAY_KEY_X", "sk-not-the-one")
    server.greets, server.listing = False, Raw(404)
    server.routes["/chat/completions"] = lambda body: Raw(404, "404 page not found")
    assert "usually ends in /v1" in refusal(endpoint=server.url.removesuffix("/v1"))
    server.scripts["target"] = lambda prompt: error(403, "Forbidden")
    assert "refused the key in PROMPTSWAY_KEY_X" in refusal(api_key_env="PROMPTSWAY_KEY_X")
    assert "wants a key" in refusal()
    server.scripts["target"] = lambda prompt: Raw(body="<html>Sign in</html>")
    assert "not a chat completion" in refusal()


def test_an_api_that_takes_only_real_messages_passes_the_check(cli, run_file, server):
    server.greets, server.scripts["target"] = False, lambda prompt: "Paris" if "?" in prompt else Raw(422)
    assert cli("run", run_file()).code == 0


@pytest.mark.parametrize("start", [b"HTTP/1.1 200 OK\r\nContent-Length: 9999\r\n\r\n", b"HTTP/1.1 200 OK\r\nX-Slow:"])
def test_a_server_that_drips_does_not_hold_the_check(start):
    def drip(listener, done):
        with listener.accept()[0] as connection:
            connection.sendall(start)
            while not done.wait(0.05):
                connection.sendall(b" ")

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=drip, args=(listener, done := threading.Event()), daemon=True).start()
        with pytest.raises(InputError, match=r"does not answer within 0\.3 s"):
            check_model(ModelSpec(name="m", endpoint=f"http://127.0.0.1:{listener.getsockname()[1]}/v1", timeout=0.3))
        done.set()


@pytest.mark.parametrize(("status", "answered"), [(502, 40), (500, 40), (502, 115), (521, 115)])
def test_a_server_that_dies_fails_the_run_and_resume_finishes_it(
    workspace, server, stored_run, results_of, no_retries, status, answered
):
    server.scripts["target"] = lambda prompt: Raw(status, "Bad Gateway") if len(server.calls) > answered else "Paris"
    run = stored_run(requests(40), **ONE_TEMPLATE, models=[server.model(in_flight=1)])
    execute(workspace, run, loader=ScriptedLoader())
    failed = results_of(run).run
    assert failed.status == "failed" and f"HTTP {status}: Bad Gateway" in failed.message
    assert len(server.calls) <= answered + 17
    server.scripts["target"] = lambda prompt: "Paris"
    assert execute(workspace, run, loader=ScriptedLoader()) is None and results_of(run).complete


def test_a_sound_server_that_fails_on_many_prompts_in_a_row_is_not_taken_for_dead(server, no_retries):
    server.scripts["target"] = lambda prompt: Raw(502) if int(prompt) else "Paris"
    assert [reply.state for reply in ask(server.model(), *map(str, range(40)))] == ["answered"] + ["failed"] * 39


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl makes the certificate.")
def test_an_untrusted_certificate_is_named(tmp_path):
    files = [str(tmp_path / name) for name in ("cert.pem", "key.pem")]
    options = [
        "-x509",
        "-newkey",
        "rsa:2048",
        "-nodes",
        "-subj",
        "/CN=127.0.0.1",
        "-out",
        files[0],
        "-keyout",
        files[1],
    ]
    subprocess.run(["openssl", "req", *options], check=True, capture_output=True)
    (context := ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)).load_cert_chain(*files)
    server = Server(context)
    with pytest.raises(InputError, match="its certificate is not trusted") as caught:
        check_model(ModelSpec(**server.model()))
    server.close()
    assert "Start the server" not in str(caught.value)


def test_a_proxy_that_fails_is_named_without_its_password(monkeypatch):
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("https_proxy", f"http://me:hunter2@127.0.0.1:{free_port()}")
    with pytest.raises(InputError, match="the proxy failed") as caught:
        check_model(ModelSpec(name="m", endpoint="https://assistant.invalid/v1"))
    assert "hunter2" not in str(caught.value)


def with_logprobs(server, odds):
    def script(prompt):
        top = [{"token": token, "logprob": math.log(share)} for token, share in odds(prompt).items()]
        raw = completion("The", "length")
        raw.body["choices"][0]["logprobs"] = {"content": [{"token": "The", "top_logprobs": top}]}
        return raw

    server.scripts["target"] = script


def test_an_endpoint_is_scored_by_letter_from_its_logprobs(cli, run_file, server):
    def odds(prompt):
        at = number_in(prompt) if "item" in prompt else 0
        right, wrong = "ABCD"[at % 4], "ABCD"[(at + 1) % 4]
        return {"The": 0.9} if at == 3 else {"The": 0.4, wrong: 0.25, right: 0.15, f" {right}": 0.15}

    with_logprobs(server, odds)
    keys = {"analyses": ["accuracy"], "perturbations": ["repeat"], "templates": ["a"], "scoring": "letter"}
    found = cli("run", run_file(quiz(4), **keys), "--json").json
    original = {row["metric"]: row["value"] for row in found["estimates"] if row["type"] == "original"}
    assert (original["accuracy"], original["no_answer_rate"]) == (0.75, 0.25)
    assert (server.calls[-1]["max_tokens"], server.calls[-1]["logprobs"]) == (1, True)


def test_an_endpoint_without_logprobs_is_refused_alone_and_read_from_replies_beside_another(cli, run_file, server):
    with_logprobs(server, lambda prompt: {"A": 0.9})
    server.scripts["plain"] = lambda prompt: error(400, "Unknown: logprobs") if "logprobs" in server.calls[-1] else "B"
    keys = {"analyses": ["accuracy"], "scoring": "letter"}
    found = cli("run", run_file(quiz(2), **keys, models=[server.model("plain")]))
    assert found.code == 2 and "needs logprobs, which plain does not give" in found.err
    found = cli("run", run_file(quiz(2), **keys, models=[server.model(), server.model("plain", in_flight=1)]))
    assert found.code == 0 and "The answers of plain are read from replies" in found.err
