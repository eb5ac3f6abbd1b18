from playwright.sync_api import expect

from core.store import runs
from tests.results.runs import BOTH, answers, quiz
from tests.scripted import number_in


def test_auditing_an_endpoint_again_shows_that_its_model_has_changed(dashboard, server, audit, workspace):
    server.scripts["target"] = answers()
    keys = BOTH | {"analyses": ["accuracy"], "cache": True, "thresholds": {"accuracy_drop": 0.1}}
    first = audit(quiz(40), **keys).run.id
    tab = dashboard.open(f"/?run={first}")
    expect(tab.get_by_text("Verdict: pass")).to_be_visible()

    server.scripts["target"] = answers(lambda prompt: number_in(prompt) % 4)
    dashboard.settle(tab)
    tab.get_by_role("button", name="Audit again").click()
    tab.get_by_role("dialog").get_by_role("button", name="Run").click()
    expect(tab.get_by_text("Verdict: fail")).to_be_visible()
    expect(tab.get_by_text("Changed since the baseline: 25% (13% to 41%), against a limit of 10%")).to_be_visible()
    for shown in (
        ".st-key-scorecard-0",
        ".st-key-finding-card-1 .reply >> nth=0",
        ".st-key-finding-card-1 .reply >> nth=1",
    ):
        expect(tab.locator(shown)).to_be_in_viewport(ratio=1)
    expect(tab.get_by_text("The 10 questions whose answers moved")).to_be_visible()
    assert runs.list_runs(workspace)[0].spec.baseline == first

    chart = tab.locator("[class*='st-key-chart-trend-accuracy_drop']")
    expect(chart.get_by_text("Limit, −10 points")).to_be_visible()
    expect(chart.locator(".scatterlayer .point")).to_have_count(2)
    dashboard.settle(tab)
    chart.locator(".scatterlayer .point").first.click(force=True)
    expect(tab.get_by_text("Verdict: pass")).to_be_visible()
