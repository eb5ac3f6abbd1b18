"""What a chart's colours and ticks say."""

import pytest

from core.analyses.metric import METRICS
from core.analyses.plots import by_type, grids
from core.analyses.wording import basis
from core.charts.heatmap import GAIN, HARM, NEUTRAL, heatmap
from core.charts.intervals import interval_chart
from core.charts.points import Point
from core.charts.trend import trend_chart
from core.records import Bounded
from core.results.type_tables import plain_table
from tests.results.runs import BOTH, answers, quiz, requests


@pytest.mark.parametrize(
    ("name", "lowest", "highest"),
    [
        ("accuracy_change", HARM, GAIN),
        ("relative_accuracy_change", HARM, GAIN),
        ("excess_flip_rate", GAIN, HARM),
        ("pdr", GAIN, HARM),
        ("group_gap", HARM, HARM),
        ("right_to_wrong", NEUTRAL, HARM),
        ("wrong_to_right", NEUTRAL, GAIN),
    ],
)
def test_only_harm_has_the_colour_of_harm(name, lowest, highest):
    metric, point = METRICS[name], Point("model", "type", Bounded(0.2), "", "")
    colours = heatmap([point], "", metric.scale, 1, harm=metric.harm).data[1].colorscale
    assert (colours[0][1], colours[-1][1]) == (lowest, highest)


@pytest.mark.parametrize(("scale", "suffix"), [("points", ""), ("rate", "%")])
def test_a_share_is_plotted_as_it_is_written_and_no_format_rounds_its_ticks(scale, suffix):
    points = [Point("0", "model", Bounded(0.002, 0.001, 0.005), "", "")]
    across, over_time = interval_chart(points, "Gap", "", scale), trend_chart(points, ["May"], [0.05], "", scale)
    grid = heatmap(points, "Gap", scale, 0).data[1]
    assert (across.data[0].x, over_time.data[0].y, over_time.data[1].y, grid.z) == ((0.2,), (0.2,), (5, 5), ([0.2],))
    assert (across.data[0].error_x.array, over_time.data[0].error_y.arrayminus) == ((0.3,), (0.1,))
    for axis in (across.layout.xaxis, over_time.layout.yaxis, grid.colorbar):
        assert (axis.ticksuffix, axis.tickformat) == (suffix, None)
        assert ("points" in axis.title.text.lower()) == (scale == "points")


def test_a_figure_counts_its_questions_out_of_all_and_a_grey_cell_is_marked(audit, server):
    server.scripts["target"] = answers()
    rows = [*quiz(3), *({"question": text} for text in requests(2))]
    results = audit(rows, **BOTH, perturbations=["typo", "word_order"])
    assert basis(results, results.find("accuracy_change", None, "target", "typo")) == "3 of 5 questions"
    assert plain_table(results, "target", ["accuracy_change"])[0][0]["Questions"] == "3 of 5"
    (chart,) = grids(results, "accuracy_change", None, "model")
    grey, coloured, labels = chart.figure.data
    assert (grey.z, coloured.z, labels.text) == (([0, 0],), ([None, None],), ("0.0 †", "–"))
    assert "under 10 questions (†)" in chart.note
    assert by_type(results, "accuracy_change", None).figure.layout.xaxis.title.text.endswith("(lower is worse)")
