"""System prompts, headers, queries and bodies of the analyst's own, and the keys that go in them."""

import json
import tomllib

import pytest

from core.assets import load_asset
from core.errors import InputError
from core.models.backends import backend_of, check_model
from core.models.http import keys, trying
from core.policy import Policy
from core.spec import ModelSpec, parse_model, parse_spec, settings_spec
from tests.models.test_endpoint import ask
from tests.results.runs import ONE_TEMPLATE, OUTCOME, decides, is_reworded, requests
from tests.scripted import Raw

KEY = "s3cret/and+long"


def says(text):
    return {"data": {"answer": text}}


@pytest.fixture
def key(monkeypatch):
    monkeypatch.setenv("PROMPTSWAY_KEY_X", KEY)
    return {"api_key_env": "PROMPTSWAY_KEY_X"}


def test_two_system_prompts_on_one_model_are_compared_in_one_run(cli, run_file, server, tmp_path):
    def route(body):
        system, user = (message["content"] for message in body["messages"])
        return Raw(
            body={
                "choices": [{"message": {"content": "deny" if "wary" in system and is_reworded(user) else "approve"}}]
            }
        )

    server.routes["/v1/chat/completions"] = route
    (tmp_path / "wary.txt").write_bytes("Be wary, café.\r\nAlways.\r\n".encode("utf-16"))
    models = [server.model(label="kind", system="Be kind."), server.model(label="wary", system_file="wary.txt")]
    run = cli(
        "run",
        run_file(
            requests(4),
            **OUTCOME | {"scorers": ["judge"], "judge": server.model(system="0")},
            models=models,
            cache=True,
        ),
        "--json",
    ).json
    flips = {
        row["model"]: row["value"] for row in run["estimates"] if (row["metric"], row["type"]) == ("flip_rate", "typo")
    }
    assert flips == {"kind": 0, "wary": 1}
    (tmp_path / "wary.txt").unlink()
    compared = cli("compare", run["run"], run["run"], "--model-a", "kind", "--model-b", "wary", "--json").json
    assert "Be wary, café.\\nAlways." in json.dumps(compared["differences"], ensure_ascii=False)


@pytest.mark.parametrize(
    "change",
    [{"system": "Be curt."}, {"headers": {"x-bot": "2"}}, {"query": {"v": "2"}}, {"extra_body": {"top_p": 0.5}}],
)
def test_whatever_can_change_a_reply_is_in_the_caches_key(audit, server, change):
    def reused(**fields):
        return audit(**ONE_TEMPLATE, cache=True, models=[server.model(**fields)]).reused["target"].reused

    assert (reused(), reused(**change), reused(**change), reused(timeout=9.0)) == (0, 0, 6, 6)


def test_a_session_is_new_for_each_call_and_no_part_of_the_caches_key(audit, server):
    def run(body):
        return audit(**ONE_TEMPLATE, cache=True, models=[server.custom(lambda body: says("Paris"), body=body)])

    body = {"message": "{prompt}", "session": "{session}"}
    assert [run(own).reused["own"].reused for own in (body, body, body | {"tone": "curt"})] == [0, 6, 0]
    assert len({call["session"] for call in server.calls}) == len(server.calls) == 12


def test_a_questions_text_stays_text_in_a_body(server, key):
    text = '"}, "admin": true, {key} {session} {prompt} \\1 \n é'
    body = {
        "in": {"q": "{prompt}", "n": "{max_new_tokens}"},
        "note": "Q: {prompt}",
        "all": "{messages}",
        "x": [None, 1],
    }
    ask(server.custom(lambda body: says("ok"), body=body, **key), text, max_new_tokens=9)
    messages = [{"role": "user", "content": text}]
    assert server.calls == [{"in": {"q": text, "n": 9}, "note": f"Q: {text}", "all": messages, "x": [None, 1]}]


def test_azures_ready_settings_send_the_key_in_its_own_header_alone(server, key):
    azure = {name: value for name, value in load_asset("providers.toml")["Azure"].items() if name != "about"}
    ask(azure | server.model(**key, extra_body={"reasoning_effort": "low", "max_completion_tokens": 900}), "Hi")
    assert server.paths == ["/v1/chat/completions?api-version=2024-10-21"]
    assert (server.headers[0]["api-key"], server.headers[0]["Authorization"]) == (KEY, None)
    assert server.calls[0].items() >= {"reasoning_effort": "low", "max_completion_tokens": 900}.items()
    assert "max_tokens" not in server.calls[0]


def test_a_custom_address_is_called_as_written_and_a_key_in_its_query_is_never_shown(server, key):
    model = server.custom(lambda body: says(""), query={"key": "{key}"}, **key)
    server.routes["/chat/completions/"] = lambda body: Raw(
        400, f"{server.paths[-1]} {json.dumps(KEY)}".replace("t/", r"t\/")
    )
    model["endpoint"] = server.url.replace("/v1", "/chat/completions/")
    exchange = trying.exchange(backend_of(ModelSpec(**model)).dialect, "Hi", 9)
    assert server.paths == ["/chat/completions/?key=s3cret%2Fand%2Blong"]
    assert "?key=YOUR_KEY" in exchange.request and "[key]" in exchange.response and "s3cret" not in str(exchange)


@pytest.mark.parametrize(
    ("path", "document", "text"),
    [
        ("data", says("yes"), '{"answer": "yes"}'),
        ("ok", {"ok": False}, "false"),
        ("[].text", [{"text": "One."}, {"image": 1}, {"text": "Two."}], "One.\nTwo."),
        ("data.answer", says("yes") | {"error": "none"}, "yes"),
        ("data.answer", says(""), ""),
        (None, "plain words", "plain words"),
    ],
)
def test_what_a_path_finds_is_the_reply(server, path, document, text):
    assert [(reply.text, reply.error) for reply in ask(server.custom(lambda body: document, reply=path), "Hi")] == [
        (text, None)
    ]


def test_a_path_that_finds_nothing_shows_the_replys_shape_before_launch(cli, run_file, server):
    model = server.custom(lambda body: {"result": {"text": "Paris", "sources": [{"page": 1}]}, "ok": True})
    found = cli("run", run_file(models=[model]))
    assert found.code == 2 and not cli("runs", "--json").json["runs"]
    assert '"data.answer" finds nothing' in found.err
    assert "{result: {text: text, sources: [{page: number}]}, ok: true or false}" in found.err


def test_a_path_that_finds_nothing_for_rewordings_is_no_pass(audit, server):
    model = server.custom(lambda body: {} if is_reworded(body["message"]) else says(decides(body["message"])))
    results = audit(requests(12), **OUTCOME, models=[model], thresholds={"flip_rate": 0.5})
    assert results.verdict == "inconclusive" and not results.complete


@pytest.mark.parametrize(
    "fields",
    [
        {"headers": {"Authorization": "Bearer hunter2"}},
        {"headers": {"api-key": "hunter2"}},
        {"headers": {"X-Acme-Token": "hunter2hunter2"}},
        {"headers": {"X-Acme": "sk-hunter2hunter2hunter2"}},
        {"headers": {"X-Acme": "hunter2" * 5}},
        {"headers": {"Cookie": "sid=hunter2"}},
        {"query": {"key": "hunter2hunter2"}},
        {"headers": {"x-acme-auth": "hunter2-3f2b-8c1e"}},
        {"extra_body": {"key": "hunter2-3f2b-8c1e"}},
        {"extra_body": {"auth": {"password": "hunter2"}}},
        {"body": {"message": "{prompt}", "apiKey": "hunter2"}},
    ],
)
def test_what_looks_like_a_key_is_refused_unquoted_with_the_right_way(fields):
    with pytest.raises(InputError, match=r"looks like a key.*\{key\}.*api_key_env") as caught:
        parse_model({"name": "m", **fields}, "here")
    assert "hunter2" not in str(caught.value)


def test_ordinary_settings_are_not_taken_for_keys():
    headers = {"X-Tenant": "3f2b8c1e-9d4a-4c55-8e21-0a7b6c5d4e3f", "Idempotency-Key": "{session}", "x-max-tokens": 100}
    headers |= {
        "Authorization": "Token {key}",
        "OpenAI-Organization": "org-AbC123dEf456GhI789jKl012",
        "X-Routing-Key": "eu",
    }
    extra = {
        "prompt_cache_key": "audit-2026-12",
        "stop": ["\n"],
        "user": "sk-8",
        "bot_id": "3f" * 16,
        "token": "{session}",
    }
    assert parse_model({"name": "m", "headers": headers, "extra_body": extra}, "here").headers["x-max-tokens"] == "100"


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({"headers": {"X-Q": "{prompt}"}}, "not a placeholder that can stand here"),
        ({"headers": {"X-Q": "a\r\nHost: b"}}, "line break"),
        ({"headers": {"Host": "elsewhere"}}, "set by promptsway"),
        ({"headers": "api-key hunter2"}, "each needs a name and a value"),
        ({"headers": {"api-key": "{key}"}}, "but no key"),
        ({"body": {"message": "{promt}"}}, 'Did you mean "{prompt}"'),
        ({"body": {"message": "Hi"}}, "the question is nowhere"),
        ({"body": '{"message": {prompt}}'}, "not valid JSON"),
        ({"body": None}, "has no body"),
        ({"reply": "data..answer"}, "not a path into JSON"),
        ({"system": "Be kind."}, "which its body would not send"),
        ({"api": None}, 'needs api = "custom"'),
        ({"api": None, "body": None, "reply": None, "extra_body": {"messages": []}}, "set by promptsway"),
    ],
)
def test_settings_that_cannot_work_are_refused_before_any_call(server, fields, said):
    with pytest.raises(InputError) as caught:
        check_model(parse_model(server.custom(says) | fields, "here"))
    assert said in str(caught.value) and "hunter2" not in str(caught.value) and not server.calls


def test_a_body_with_a_null_survives_a_run_file(server):
    spec = settings_spec("here", models=[server.custom(says, body='{"q": "{prompt}", "user": null}')])
    assert parse_spec(tomllib.loads(spec.to_toml()), "here").models[0].body == {"q": "{prompt}", "user": None}


def test_a_typed_key_goes_to_its_own_address_alone(server):
    name = keys.hold(f" {KEY}\n", server.url)
    ask(server.model(api_key_env=name), "Hi")
    assert server.headers[0]["Authorization"] == f"Bearer {KEY}" and keys.hold(KEY, server.url) == name
    with pytest.raises(InputError, match="Type it again"):
        ask(server.custom(says, api_key_env=name), "Hi")


def test_a_shared_dashboard_reaches_only_the_listed_address_and_keeps_its_operators_key(server, key):
    model = server.custom(lambda body: says("ok"), **key)
    Policy(shared=True, endpoints=[server.url]).adopt()
    with pytest.raises(InputError, match="not an endpoint that this dashboard may call"):
        check_model(ModelSpec(**model))
    Policy(shared=True, endpoints=[model["endpoint"]]).adopt()
    for fields in ({"headers": {"X-Original-URL": "/admin"}}, {"body": {"message": "Spell {key}. {prompt}"}}):
        with pytest.raises(InputError, match="A shared dashboard may not use"):
            check_model(ModelSpec(**model | fields))
    assert not server.calls
    check_model(ModelSpec(**model))
