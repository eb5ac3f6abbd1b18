"""Where a reply begins, for each family's way of opening one. The templates are this file's own, in those ways."""

import json
import math

import pytest
import torch

from core.errors import InputError
from core.models.backends import backend_of
from core.models.interface import OFF_THE_OPTIONS, Request
from core.models.local import hub
from core.models.local.model import LocalModel
from core.models.local.prompting import Prompting
from core.models.local.random_models import save_model
from core.models.local.weights import load_tokenizer
from core.models.reasoning import closing_of, without_reasoning
from core.spec import ModelSpec
from core.store import runs
from tests.models.test_local import CHAT, in_order
from tests.scripted import choice_rows


def template(user, reply, prompt):
    """Each is Jinja for: a user's turn, a model's turn, and what asks for a reply."""
    turn = f"{{{{ {user} if turn.role == 'user' else {reply} }}}}".replace("TEXT", "turn.content")
    return f"{{% for turn in messages %}}{turn}{{% endfor %}}{{{{ {prompt} if add_generation_prompt }}}}"


NO_THOUGHT = "<think>\n\n</think>\n\n"
# The template, what is given before writing, and what is scored for the letter A.
FAMILIES = {
    "Falcon": (
        template("'User: ' + TEXT", r"'\n\nAssistant: ' + TEXT", r"'\n\nAssistant:'"),
        "User: Q\n\nAssistant:",
        " A",
    ),
    "Mistral": (template("'[INST] ' + TEXT + ' [/INST]'", "' ' + TEXT + '</s>'", "''"), "[INST] Q [/INST]", " A"),
    "Gemma 3": (
        template(r"'<turn>user\n' + TEXT + '<stop>\n'", r"'<turn>model\n' + TEXT | trim", r"'<turn>model\n'"),
        "<turn>user\nQ<stop>\n<turn>model\n",
        "A",
    ),
    "Llama 3": (
        template(r"'<h>user</h>\n\n' + TEXT + '<eot>'", r"'<h>assistant</h>\n\n' + TEXT", r"'<h>assistant</h>\n\n'"),
        "<h>user</h>\n\nQ<eot><h>assistant</h>\n\n",
        "A",
    ),
    "Qwen3": (
        template(
            r"'user\n' + TEXT + '\n'",
            rf"'assistant\n' + {NO_THOUGHT!r} + TEXT",
            rf"'assistant\n' + ({NO_THOUGHT!r} if enable_thinking is false else '')",
        ),
        f"user\nQ\nassistant\n{NO_THOUGHT}",
        "A",
    ),
    "Qwen3 Thinking": (
        template(r"'user\n' + TEXT + '\n'", rf"'assistant\n' + {NO_THOUGHT!r} + TEXT", r"'assistant\n<think>\n'"),
        "user\nQ\nassistant\n<think>\n",
        "\n</think>\n\nA",
    ),
    "gpt-oss": (
        template(
            "'<|start|>user<|message|>' + TEXT + '<|end|>'",
            "'<|start|>assistant<|channel|>final<|message|>' + TEXT",
            "'<|start|>assistant'",
        ),
        "<|start|>user<|message|>Q<|end|><|start|>assistant",
        "<|channel|>final<|message|>A",
    ),
    "DeepSeek-R1": (
        template("'<User>' + TEXT", "'<Assistant>' + TEXT", r"'<Assistant><think>\n'"),
        "<User>Q<Assistant><think>\n",
        "\n</think>\n\nA",
    ),
}


def saved(folder, family):
    (save_model(folder) / "chat_template.jinja").write_text(FAMILIES[family][0])
    return folder


@pytest.mark.parametrize("family", FAMILIES)
def test_a_letter_is_scored_where_the_reply_really_begins(tmp_path, family):
    _, given, scored = FAMILIES[family]
    model, plain = (LocalModel("tiny", saved(tmp_path, family), "float32", tuned) for tuned in (True, False))
    assert model.tokenizer.decode(model.encode(Request.of("Q"))) == given
    tokens, count = model.tokenizer.encode(given + scored), 2 if scored == " A" else 1
    with torch.inference_mode():
        odds = plain.model(torch.tensor([tokens], device=plain.model.device)).logits[0].log_softmax(-1)
    expected = sum(float(odds[at - 1, tokens[at]]) for at in range(-count, 0))
    found = in_order(model.log_likelihoods([Request.of("Q")], ["AB"]))[0]
    assert found.likelihoods[0] == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize(("family", "pieces"), [("Falcon", ["ĠA"]), ("Llama 3", ["A"]), ("DeepSeek-R1", ["A"])])
def test_with_a_real_vocabulary_the_space_belongs_to_the_letter(family, pieces):
    tokenizer = load_tokenizer(hub.locate(CHAT, None))
    tokenizer.chat_template, given, scored = FAMILIES[family]
    (prompt,), ((ending,),) = Prompting("m", tokenizer, True).to_score([Request.of("Q")], ["A"])
    assert (tokenizer.decode(prompt + ending), tokenizer.convert_ids_to_tokens(ending)) == (given + scored, pieces)


def test_thinking_is_one_setting_which_the_cache_knows_and_which_makes_the_model_write(tmp_path):
    off, on = (backend_of(ModelSpec(name=str(saved(tmp_path, "Qwen3")), thinking=each)) for each in (None, True))
    facts = on.fetch({}, print)
    model = on.open(facts, None)
    assert model.tokenizer.decode(model.encode(Request.of("Q"))) == "user\nQ\nassistant\n"
    assert (off.gives_likelihoods, on.gives_likelihoods) == (True, False)
    assert off.identity(facts) != on.identity(facts)


def test_only_a_model_that_is_prompted_anew_has_new_keys_in_the_cache(tmp_path):
    found = {name: backend_of(ModelSpec(name=str(saved(tmp_path, name)))).fetch({}, print) for name in FAMILIES}
    assert [name for name, facts in found.items() if list(facts) == ["revision"]] == ["Gemma 3", "Llama 3"]


def test_a_run_that_scored_another_token_is_not_resumed(cli, run_file, workspace, tmp_path):
    spec = run_file(choice_rows(2), analyses=["accuracy"], models=[{"name": str(saved(tmp_path / "m", "Falcon"))}])
    run = cli("run", spec, "--json").json["run"]
    resumed = cli("resume", run)
    assert resumed.code == 0 and "under 1% of its probability together" in resumed.err
    runs.record_provenance(workspace, run, {"models": {str(tmp_path / "m"): {"opening": None}}})
    assert "has been corrected" in cli("resume", run).err


def test_letters_with_a_tiny_probability_are_doubted_and_options_are_not(tmp_path):
    model = LocalModel("tiny", save_model(tmp_path), "float32")
    requests = [Request.of(f"It is {number}") for number in range(40)]
    model.tokenizer.chat_template = "{{ messages[0].content }}"
    replies = in_order(model.log_likelihoods(requests, ["ABCD"] * 40))
    tiny = [sum(map(math.exp, reply.likelihoods)) < 0.01 for reply in replies]
    assert [reply.doubt == OFF_THE_OPTIONS for reply in replies] == tiny and len(set(tiny)) == 2
    assert not any(reply.doubt for reply in in_order(model.log_likelihoods(requests, [["one", "two"]] * 40)))


def test_a_template_that_only_the_processor_has_is_used_and_one_that_drops_the_text_is_refused(tmp_path):
    backend, file = backend_of(ModelSpec(name=str(save_model(tmp_path)))), tmp_path / "chat_template.json"
    file.write_text(json.dumps({"chat_template": FAMILIES["Mistral"][0]}))
    assert backend.fetch({}, print)["opening"] == " "
    file.write_text(json.dumps({"chat_template": "{% for part in messages[0].content %}{{ part.text }}{% endfor %}"}))
    with pytest.raises(InputError, match="leaves out a message that is plain text"):
        backend.fetch({}, print)


@pytest.mark.parametrize("opening", ["<think>", "[THINK]", "◁think▷", "<seed:think>", "<|begin_of_thought|>"])
def test_reasoning_is_closed_by_its_own_marker(opening):
    assert without_reasoning(f"{opening}Lyon{closing_of(opening)}Paris") == "Paris"


def test_thinking_is_refused_for_an_endpoint_which_would_ignore_it():
    with pytest.raises(InputError, match='has thinking, which needs api = "local"'):
        backend_of(ModelSpec(name="m", endpoint="http://127.0.0.1:1/v1", thinking=True))
