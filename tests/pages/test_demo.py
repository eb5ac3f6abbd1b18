"""The recorded runs."""

from core.review.log import standing
from core.store import decisions
from tests.apptest import labelled


def test_the_demo_can_be_reviewed_and_reset_and_its_decisions_stay_with_it(open_page, workspace):
    page = labelled(open_page("review").button, "Reject").click().run()
    (decision,) = decisions.load_log(workspace, "demo")
    assert not decisions.log_of_pairs(workspace, [decision.pair])
    labelled(page.button, "Reset its review").click().run()
    assert not standing(decisions.load_log(workspace, "demo"))
