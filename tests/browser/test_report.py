"""The report's first page, which only a browser can measure."""

from core.report.document import report_html
from tests.results.runs import OUTCOME, decides, is_reworded, requests
from tests.scripted import number_in

A4_WITHIN_MARGINS = (297 - 13 - 16) / 25.4 * 96


def test_a_summary_that_is_too_long_keeps_to_one_page_and_says_what_follows(chromium, audit, server, monkeypatch):
    monkeypatch.setattr("core.report.document.get_plotlyjs", lambda: "const Plotly = {newPlot() {}};")
    names = [f"acme/customer-support-assistant-with-a-long-name-{number}" for number in range(7)]
    server.scripts |= dict.fromkeys(names, lambda prompt: decides(str(number_in(prompt) + is_reworded(prompt))))
    keys = {"models": list(map(server.model, names)), "perturbations": ["typo", "keyboard"]}
    results = audit(requests(4), **OUTCOME, **keys, thresholds={"flip_rate": 0.1})
    tab = chromium.new_page()
    tab.set_content(report_html(results))
    first, rest = (tab.locator(part).inner_text() for part in (".summary", ".continued"))
    assert tab.locator(".summary").bounding_box()["height"] < A4_WITHIN_MARGINS
    tab.close()
    moved = rest.count(" fails on ")
    assert first.count(" fails on ") + moved == 14 and f"{moved} more of these 14 failures" in first
    assert all(warning in first + rest for warning in results.warnings)
