"""The recorded runs, in a browser."""

import pytest
from playwright.sync_api import expect

LAST_ON_PAGE = {
    "/": "What was tested",
    "/questions": "In the workspace",
    "/templates": "The paper's eight",
    "/new": "The smallest effect",
    "/runs": "Recorded demo",
    "/review": "So far",
    "/stability": "The least stable questions",
    "/accuracy": "Controlled beside uncontrolled",
    "/ranking": "How many graphs are enough?",
    "/compare": "got worse",
}


@pytest.fixture
def offline(monkeypatch, tmp_path):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HOME", str(tmp_path / "no-models"))


def test_every_page_and_the_report_show_the_demo_with_no_run_model_or_network(offline, dashboard, tmp_path):
    tab = dashboard.open("/")
    tab.get_by_role("button", name="The report").click()
    with tab.expect_download() as download:
        tab.get_by_role("button", name="Report (HTML)").click()
    download.value.save_as(tmp_path / "report.html")
    for address, last in LAST_ON_PAGE.items():
        tab.goto(address)
        expect(tab.get_by_text(last).first).to_be_visible()
        expect(tab.get_by_text("could not be drawn")).to_have_count(0)
        if address not in ("/questions", "/templates", "/new"):
            expect(tab.get_by_text("Recorded demo").first).to_be_visible()
    tab.set_content((tmp_path / "report.html").read_text())
    expect(tab.locator(".chart .main-svg").last).to_be_visible()
    assert tab.locator(".chart.js-plotly-plot").count() == tab.locator(".chart").count() > 5
