import re
from urllib.error import HTTPError
from urllib.request import urlopen

import pytest
from playwright.sync_api import expect

from core.report.cover import cover_of
from core.store import decisions
from core.store.runs import get_run
from tests.browser.test_journey import choose
from tests.pipeline.test_worst_case import ROWS
from tests.scripted import picks


def test_a_defence_is_launched_and_its_effect_read_on_the_compare_page(dashboard, server, audit):
    server.scripts["target"] = picks(lambda prompt: "ordinary household objects would the careful" in prompt)
    plain = audit(ROWS, analyses=["stability", "accuracy"], perturbations=["keyboard"], typo_rate=0.03).run.id
    tab = dashboard.open(f"/new?clone={plain}")
    tab.get_by_text("System prompt, and more about this model").click()
    dashboard.settle(tab)
    choose(tab, "Defence", "Normalise")
    expect(tab.get_by_text("and the defences")).to_be_visible()
    dashboard.settle(tab)
    tab.locator(".st-key-launch button").click()
    expect(tab.get_by_role("button", name="Audit again")).to_be_visible()
    tab.goto(f"/compare?run={plain}")
    expect(tab.get_by_text(re.compile(r"Flip rate over all rewordings goes from .* B is better"))).to_be_visible()
    expect(tab.get_by_text("1 under A, and 1 under B")).to_be_visible()
    expect(tab.get_by_text("What differs: model defence")).to_be_visible()


def test_the_password_guards_everything_and_decisions_carry_the_name(dashboard, audit, workspace, monkeypatch):
    run = audit().run.id
    monkeypatch.setenv("PROMPTSWAY_PASSWORD", "open sesame")
    dashboard.stop()
    dashboard.start()
    tab = dashboard.open(f"/review?run={run}&view=all")
    for password in ("guess", "open sesame"):
        tab.get_by_label("Your name").fill("Second reviewer")
        tab.get_by_label("Password").fill(password)
        tab.get_by_role("button", name="Sign in").click()
        expect(tab.get_by_text("That is not the password" if password == "guess" else "So far")).to_be_visible()
    tab.get_by_role("button", name="Reject").click()
    expect(tab.get_by_text("1 variant decided")).to_be_visible()
    assert [each.who for each in decisions.load_log(workspace, run)] == ["Second reviewer"]
    tab.goto("/")
    tab.get_by_role("button", name="The report").click()
    tab.get_by_role("textbox", name="Approver").fill("Typed last")  # With no Enter, and no pause before the press.
    with tab.expect_download() as download:
        tab.get_by_role("button", name="Report (HTML)").click()
    assert "Typed last" in download.value.path().read_text() and cover_of(get_run(workspace, run)).approver
    with pytest.raises(HTTPError, match="401"):
        urlopen(download.value.url)
    other = dashboard.open("/runs")
    other.get_by_role("link", name="Sign out").click()
    for each in (other, tab):  # A tab whose sign-in has ended, as after a restart too, goes back to the form.
        expect(each.get_by_label("Your name")).to_be_visible()
    opened = (
        "url => new Promise(done => Object.assign(new WebSocket(url), {onopen: () => done(true), onerror: () => "
        "done(false)}))"
    )
    assert not tab.evaluate(opened, f"{dashboard.url.replace('http', 'ws')}/_stcore/stream")
