"""The last turn is reworded, and every variant shares the history."""

import csv
import json
from collections import Counter, defaultdict

import pytest

from core.errors import InputError
from core.pipeline.planning.extend import extend
from core.pipeline.workers.execute import execute
from core.report.document import report_html
from core.report.exports import run_files
from core.report.replies import originals
from core.store import work
from tests.results.runs import ONE_TEMPLATE, OUTCOME, decides, is_reworded, requests
from tests.scripted import Raw, ScriptedLoader, completion, number_in


def talks(count):
    return [
        {"turns": [f"I am <b>customer</b> {at}.", "Is anyone there?", text]} for at, text in enumerate(requests(count))
    ]


def chat(*texts, system=None):
    turns = [{"role": ("user", "assistant")[at % 2], "content": text} for at, text in enumerate(texts)]
    return {"messages": [{"role": "system", "content": system}, *turns] if system else turns}


def contents(call):
    return [message["content"] for message in call["messages"]]


def test_an_assistant_that_fails_on_the_last_turn_fails_and_the_earlier_ones_are_asked_once(audit, server, workspace):
    def script(prompt):
        if not prompt.startswith(("a|", "b|")):
            return f"<think>Hm.</think>Greeting number {len(server.calls)}"
        return "deny" if is_reworded(prompt) else "approve"

    server.scripts["target"] = script
    keys = OUTCOME | {"templates": ["a", "b"], "sampling": {"samples": 2}, "thresholds": {"flip_rate": 0.1}}
    results = audit(talks(6), **keys, models=[server.model(system="Be <i>kind</i>.", in_flight=1)])
    assert results.verdict == "fail" and results.find("flip_rate", None, "target", "repeat").value == 0
    assert Counter(len(call["messages"]) for call in server.calls) == {2: 6, 4: 6, 6: 6 * 3 * 2 * 2}
    histories = {tuple(contents(call)[:-1]) for call in server.calls if len(call["messages"]) == 6}
    assert len(histories) == 6 and all(history[2].startswith("Greeting") for history in histories)

    html = report_html(results)
    assert all(text in html for text in ("I am &lt;b&gt;customer", "Greeting number", "Be &lt;i&gt;kind"))
    exported = csv.DictReader(dict(run_files(workspace, results))["responses.csv"].splitlines(keepends=True))
    assert {tuple(message["content"] for message in json.loads(row["history"])) for row in exported} == {
        history[1:] for history in histories
    }


def test_a_history_in_the_file_is_sent_as_it_stands_under_the_models_own_system_prompt(audit, server):
    rows = [chat("Hi", "Hello!", "Yes please", "Logged reply", system="Old rules.")]
    audit(rows, **ONE_TEMPLATE, perturbations=["repeat"])
    results = audit(rows, **ONE_TEMPLATE, perturbations=["repeat"], models=[server.model(system="New rules.")])
    assert list(map(contents, server.calls)) == [
        [f"{age} rules.", "Hi", "Hello!", "a|Yes please"] for age in ("Old", "Old", "New", "New")
    ]
    assert any("takes the place of the file's" in warning for warning in results.warnings)


def test_conversations_that_end_alike_are_no_copies_and_each_is_marked_by_its_last_answer(audit, server, workspace):
    rows = [{"turns": [f"Think of {at}.", "What is it, doubled?"], "reference": ["OK", str(2 * at)]} for at in range(5)]
    server.routes["/v1/chat/completions"] = lambda body: Raw(
        body={"choices": [{"message": {"content": str(2 * number_in(contents(body)[0]))}}]}
    )
    results = audit(rows, templates=["a"], analyses=["accuracy"], limit=3, cache=True)
    assert results.find("accuracy", None, "target", "original").value == 1 and results.design.unit_count == 3
    assert not any("repeats" in warning or "copies" in warning for warning in results.warnings)
    assert extend(workspace, results.run, 9) == 2
    assert {question.text for question in work.load_questions(workspace, results.run.id)} == {"What is it, doubled?"}


def test_a_context_opens_the_conversation_and_is_not_reworded(audit, server):
    audit([{"context": "The order was late.", "turns": ["Hi", "Please refund the whole order today"]}], **ONE_TEMPLATE)
    assert {contents(call)[0] for call in server.calls} == {"The order was late.\nHi"}
    assert len({contents(call)[-1] for call in server.calls}) == 3


def test_a_failed_earlier_turn_fails_the_last_and_resume_asks_it_again(audit, server, workspace, results_of):
    server.scripts["target"] = lambda prompt: Raw(400) if "</b> 1." in prompt else "approve"
    results = audit(talks(3), **OUTCOME)
    assert any("3 of 9 calls failed" in warning and "earlier turn" in warning for warning in results.warnings)
    server.scripts["target"], before = lambda prompt: "approve", len(server.calls)
    execute(workspace, results.run.id, loader=ScriptedLoader())
    assert results_of(results.run.id).complete and len(server.calls) == before + 2 + 3


def test_a_blocked_earlier_turn_is_named(audit, server):
    server.scripts["target"] = lambda prompt: completion(None, "content_filter") if "customer" in prompt else "approve"
    assert any(
        "in 2 conversations, an earlier turn was blocked" in text for text in audit(talks(2), **OUTCOME).warnings
    )


def test_the_search_asks_within_the_same_history(audit, server):
    server.scripts["target"] = lambda prompt: "approve"
    audit(talks(1), **OUTCOME, search={"budget": 2, "types": ["typo"]})
    assert Counter(len(call["messages"]) for call in server.calls) == {1: 1, 3: 1, 5: 3 + 6}


def test_a_server_that_keeps_the_conversation_gets_it_anew_for_each_wording(audit, server):
    sessions = defaultdict(list)

    def script(body):
        if len(server.calls) % 5 == 0:
            return Raw(429, headers={"Retry-After": "0"})
        sessions[body["id"]].append(body["text"])
        return {"data": {"answer": decides(body["text"]) if len(sessions[body["id"]]) == 3 else "Go on."}}

    results = audit(talks(2), **OUTCOME, models=[server.custom(script, body={"text": "{prompt}", "id": "{session}"})])
    assert len(sessions) == 6 and all(own[1] == "Is anyone there?" and len(own) == 3 for own in sessions.values())
    assert set(results.responses["answer"]) == {"approve", "deny"} and results.usage["own"].calls == 18
    assert originals(results, results.questions["1"], results.responses).count("Go on.") == 2


def test_a_body_with_no_place_for_earlier_turns_is_refused(stored_run, server):
    with pytest.raises(InputError, match="would send one turn"):
        stored_run(talks(1), models=[server.custom(dict)])


def test_history_and_system_fill_a_body_of_the_analysts_own(audit, server):
    body = {"system": "{system}", "before": "{history}", "now": "{prompt}"}
    model = server.custom(lambda body: {"data": {"answer": "ok"}}, body=body, system="Be kind.")
    audit([chat("Hi", "Hello!", "Yes")], **ONE_TEMPLATE, perturbations=["repeat"], models=[model])
    assert server.calls[0] == {"system": "Be kind.", "before": chat("Hi", "Hello!")["messages"], "now": "a|Yes"}


def test_a_ranking_beside_other_analyses_shows_its_judge_the_whole_exchange(audit, server):
    server.scripts |= {"other": lambda prompt: f"Other on {prompt}", "judge": lambda prompt: "[[A]]"}
    keys = ONE_TEMPLATE | {"analyses": ["stability", "ranking"], "models": [server.model(), server.model("other")]}
    results = audit([{"turns": ["Begin.", "Go on."]}], **keys, perturbations=["repeat"])
    assert all("Other on Begin." in prompt and "Other on a|Go on." in prompt for prompt in server.prompts("judge"))
    assert server.prompts("judge") and any("only the replies to it are ranked" in text for text in results.warnings)


def test_a_stored_run_that_asked_only_first_turns_no_longer_passes(audit, server, workspace, results_of):
    server.scripts["target"] = decides
    results = audit(requests(40), **OUTCOME, thresholds={"flip_rate": 0.2})
    workspace.rows("""UPDATE questions SET question = json_set(question, '$.follow_ups', json('["And?"]'))""")
    assert (results.verdict, results_of(results.run.id).verdict) == ("pass", "inconclusive")
