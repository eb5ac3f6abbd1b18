"""Long names in charts: each has a label of its own, and is given in full under the pointer."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.charts.graph import Picture, graph_chart
from core.charts.heatmap import heatmap
from core.charts.intervals import interval_chart
from core.charts.labels import short_labels
from core.charts.points import Point
from core.charts.trend import trend_chart
from core.records import Bounded

NAME = "{}/customer-support-assistant-Llama-3.1-{}-Instruct-finetuned-on-tickets-{}"
NAMES = [
    NAME.format(*parts)
    for parts in [("acme", "8B", "v1"), ("acme", "70B", "v1"), ("acme", "70B", "v12"), ("other", "70B", "v1")]
]


def test_names_lose_what_they_share_and_short_ones_stay_whole():
    names = [f"HuggingFaceTB/SmolLM2-{size}-Instruct-finetuned-on-support-tickets" for size in ("135M", "1.7B")]
    assert list(map(short_labels([*names, "a/gpt-4"], 26).get, [*names, "a/gpt-4"])) == [
        "…SmolLM2-135M-Instruct…",
        "…SmolLM2-1.7B-Instruct…",
        "a/gpt-4",
    ]


def test_a_label_keeps_the_owner_the_middle_or_the_end_where_only_that_differs():
    small, large, later, other = map(short_labels(NAMES, 32).get, NAMES)
    assert "8B" in small and later.endswith("v12") and other.startswith("other/")
    assert large.startswith("acme") and "70B" in large and large.endswith("v1")


@given(st.lists(st.lists(st.sampled_from(["a", "b" * 15, "/", "-", " ", "…", " (1)"]), max_size=30).map("".join)))
def test_different_names_never_share_a_label_and_each_fits(names):
    labels = short_labels(names, 20)
    assert len(set(labels.values())) == len(set(names))
    assert all(len(label) <= 20 for label in labels.values())


def points(rows, columns):
    return [Point(row, column, Bounded(0.5, 0.4, 0.6), "50%", "50%") for row in rows for column in columns]


def cycle_graph():
    return graph_chart(Picture(NAMES, [1, 2, 3, 4], np.roll(np.eye(4), 1, 1), np.zeros((4, 4))), [])


def legend(figure):
    return [trace.name for trace in figure.data if trace.hovertext]


@pytest.mark.parametrize(
    ("draw", "labels_of"),
    [
        (lambda: heatmap(points(NAMES, ["typo"]), "", "rate", 1), lambda figure: figure.layout.yaxis.ticktext),
        (lambda: heatmap(points(["typo"], NAMES), "", "rate", 1), lambda figure: figure.layout.xaxis.ticktext),
        (lambda: interval_chart(points(NAMES, [""]), "", "", "rate"), lambda figure: figure.layout.yaxis.ticktext),
        (lambda: interval_chart(points(["typo"], NAMES), "", "", "rate"), legend),
        (lambda: trend_chart(points(["0"], NAMES), ["May"], [None], "", "rate"), legend),
        (cycle_graph, lambda figure: [note.text for note in figure.layout.annotations]),
    ],
)
def test_every_chart_tells_long_names_apart_and_gives_them_in_full_on_hover(draw, labels_of):
    figure = draw()
    assert len(set(labels_of(figure))) == len(NAMES) and all("…" in label for label in labels_of(figure))
    hovers = [text.replace("<br>", "") for trace in figure.data for text in trace.hovertext or ()]
    assert all(any(name in hover for hover in hovers) for name in NAMES)


def test_a_label_could_not_stand_for_a_model_that_the_chart_leaves_out():
    figure = heatmap(points(NAMES[1:2], ["typo"]), "", "rate", 1, NAMES)
    assert figure.layout.yaxis.ticktext[0].startswith("acme")
