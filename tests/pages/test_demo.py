"""The recorded runs."""

import re

from core.review.log import standing
from core.store import decisions
from core.store.demos import demo_run
from pages.warm_up import warm_up
from pages.widgets.results_header import results_of
from pages.widgets.tour import STEPS
from tests.apptest import labelled


def navigate(page, name):
    """As by the navigation, which keeps the session and empties the address. Returns the run that the page opens on."""
    page.query_params.clear()
    assert not page.switch_page(f"pages/{name}.py").run().exception
    return page.query_params["run"]


def test_the_demo_can_be_reviewed_and_reset_and_its_decisions_stay_with_it(open_page, workspace):
    page = labelled(open_page("review", run="demo-augment").button, "Reject").click().run()
    (decision,) = decisions.load_log(workspace, "demo-augment")
    assert not decisions.log_of_pairs(workspace, [decision.pair])
    labelled(page.button, "Reset its review").click().run()
    assert not standing(decisions.load_log(workspace, "demo-augment"))


def test_a_demo_that_the_visitor_chose_is_kept_where_it_suits_the_page(open_page):
    page = open_page("review", run="demo-first")
    assert navigate(page, "stability") == "demo-first"
    assert navigate(page, "fairness") == "demo"
    assert navigate(page, "compare") == "demo-first" and page.query_params["with"] == "demo-stricter"


def test_the_demos_give_way_to_a_first_run_and_stay_within_reach(open_page, audit):
    page = open_page("review")
    own = audit().run.id
    assert navigate(page, "review") == own and len(labelled(page.selectbox, "Run").options) == 1
    page.query_params["run"] = "demo-first"
    page.run()
    assert navigate(page, "fairness") == "demo"
    labelled(page.selectbox, "Run").set_value(own).run()
    assert navigate(page, "review") == own and len(labelled(page.selectbox, "Run").options) == 1


def test_the_tour_states_no_figure_and_ends_when_another_run_is_chosen(open_page):
    assert 6 <= len(STEPS) <= 8 and not any(re.search(r"\d", step.title + step.text) for step in STEPS.values())
    number, step = next((number, step) for number, step in STEPS.items() if step.page == "review")
    page = open_page("review", tour=number, **step.address)
    assert labelled(page.button, "Back") and page.query_params["tour"] == number
    labelled(page.selectbox, "Run").set_value("demo-first").run()
    assert "tour" not in page.query_params and labelled(page.button, "Take the tour")


def test_warming_up_leaves_the_results_that_the_page_will_ask_for(workspace):
    warm_up()
    assert "gates" in vars(results_of(demo_run(workspace)))
