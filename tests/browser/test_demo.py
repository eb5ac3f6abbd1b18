"""The recorded runs, in a browser."""

import pytest
from playwright.sync_api import expect

from pages.widgets.tour import STEPS

LAST_ON_PAGE = {"/questions": "In the workspace", "/templates": "The paper's eight", "/new": "The smallest effect"}


@pytest.fixture
def offline(monkeypatch, tmp_path):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HOME", str(tmp_path / "no-models"))


def test_every_page_the_report_and_the_tour_work_with_no_run_model_or_network(offline, dashboard, tmp_path):
    tab = dashboard.open("/")
    tab.get_by_role("button", name="The report").click()
    with tab.expect_download() as download:
        tab.get_by_role("button", name="Report (HTML)").click()
    download.value.save_as(tmp_path / "report.html")
    for address, last in LAST_ON_PAGE.items():
        tab.goto(address)
        expect(tab.get_by_text(last).first).to_be_visible()
        expect(tab.get_by_text("could not be drawn")).to_have_count(0)

    dashboard.stop()
    dashboard.start("--read-only")
    tab.goto("/runs")
    tab.get_by_role("button", name="Take the tour").click()
    tour = tab.locator(".st-key-tour")
    for number, step in STEPS.items():
        expect(tour).to_contain_text(step.title)
        dashboard.settle(tab)
        mark = tab.get_by_text(step.mark).first if step.mark else tab.locator("h1")
        expect(mark).to_be_in_viewport()
        assert f"tour={number}" in tab.url and not tab.get_by_text("could not be drawn").count()
        tour.get_by_role("button", name="Next" if int(number) < len(STEPS) else "Back").click()
    expect(tour).to_contain_text(f"step {len(STEPS) - 1} of")
    tour.get_by_role("button", name="End").click()
    expect(tab.get_by_role("button", name="Take the tour")).to_be_visible()

    tab.set_content((tmp_path / "report.html").read_text())
    expect(tab.locator(".chart .main-svg").last).to_be_visible()
    assert tab.locator(".chart.js-plotly-plot").count() == tab.locator(".chart").count() > 1
