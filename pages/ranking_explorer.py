"""The cycle explorer: one comparison graph, its bad cycles in words, and the votes behind an edge."""

from itertools import pairwise
from typing import Any

import pandas as pd
import streamlit as st

from core.analyses.ranking import pictures
from core.analyses.ranking.sentences import graphs_in_words
from core.analyses.ranking.view import View
from core.charts.graph import Picture, graph_chart
from core.errors import shorten
from core.prose import counted, percent
from core.records import digest
from core.stats.cycles import bad_cycles, count_cycles
from pages.ranking_selection import say_scope
from pages.widgets.address import choice
from pages.widgets.figures import chart, clickable_chart
from pages.widgets.paging import page_of
from pages.widgets.text import escaped

MAJORITY = "majority"
_MOST_LISTED, _MOST_SIBLINGS, _VOTES_A_PAGE = 300, 10, 3
_LONGEST_HEADING = 200


@st.fragment
def cycle_explorer(view: View) -> None:
    about = (
        "A bad cycle is a loop of wins and ties that no ranking can honour. It shows the judge contradicting itself."
    )
    st.header("Cycle explorer", help=about)
    say_scope(view.uncut)
    table = view.worst_first
    rest = table[_MOST_LISTED:]
    listed = pd.concat([table[:_MOST_LISTED], rest[rest["key"] == st.query_params.get("graph")]])
    rows = {row.key: row for row in listed.itertuples()}
    titles = {key: pictures.graph_title(row) for key, row in rows.items()} | {MAJORITY: "The majority vote"}
    left, right = st.columns([3, 2], gap="medium")
    with right:
        key = choice(st.selectbox, "Graph, the worst first", "graph", list(titles), format_func=titles.__getitem__)
        row = rows.get(key)
        picture = pictures.picture_of(view, row.Index) if row else pictures.majority_picture(view)
        cycles = bad_cycles(picture.wins, picture.ties)
        _introduce(view, row)
        cycle = _step_through(picture, cycles, key)
        if not (edges := picture.edges):
            st.info("No two of these models met.")
            return
        closing = (cycle[-1], cycle[0]) if cycle else edges[0]
        edge_key = f"edge-{key}-{cycle}-{digest([picture.told(*edge) for edge in edges])}"
        st.session_state.setdefault(edge_key, edges.index(closing))
        own = [at for at, edge in enumerate(edges) if {*edge} in [{*pair} for pair in pairwise([*cycle, *cycle[:1]])]]
        order = [*own, *(at for at in range(len(edges)) if at not in own)]
        picked = st.selectbox("Show the votes on", order, format_func=lambda at: picture.told(*edges[at]), key=edge_key)
        against = " and go against the ranking" if picture.crowded else ""
        st.caption(
            "An arrow points from the winner to the loser, and a dashed line is a tie. The thickest edges, in red, are "
            f"this cycle. The thinner orange ones are in others{against}. Click an edge's dot for its votes."
        )
    with left:
        figure = graph_chart(picture, cycles, cycle)
        alt = "The comparison graph"
        clickable_chart(figure, range(len(edges)), "graph", alt, lambda at: st.session_state.update({edge_key: at}))
    first, second = (picture.names[at] for at in edges[picked])
    votes = pictures.votes_in(view, row.Index, first, second) if row else view.votes_on(first, second)
    show_votes(votes, f"{edge_key}-{picked}", with_prompts=not row)
    if row:
        _siblings(view, row)


def _introduce(view: View, row: Any) -> None:
    """What was asked, and how much the graph counts. Without a row, it is the majority vote."""
    if row is None:
        most = pictures.MOST_IN_MAJORITY
        leaders = f" These are the first {most} models." if view.board and len(view.board.ranked) > most else ""
        st.caption(escaped(f"Over {graphs_in_words(view)}.{leaders}"))
        return
    if row.asked:
        st.text(shorten(row.asked, 400))
    else:
        st.caption("The file gives this question's id, but not its text.")
    if weight := pictures.weight_in_words(view, row.Index):
        st.write(escaped(weight))


def show_votes(votes: pd.DataFrame, key: str, with_prompts: bool) -> None:
    """Both answers and both judgements, where the votes have them."""
    place, size = st.container(), 1 if (votes["answer_a"] != "").any() else _VOTES_A_PAGE
    page = page_of(len(votes), size, f"votes-{key}")
    if votes.empty:
        st.write("There is no vote on this pair.")
    for vote in votes[page].itertuples():
        with place.container(border=True, gap="xsmall"):
            facts = [
                vote.question and pictures.question_name(vote.question, vote.asked),
                vote.by and f"judged by {vote.by}",
                f"counts for {percent(vote.weight)}" if vote.weight < 1 else "",
            ]
            st.markdown(f"**{escaped(_outcome(vote, vote.outcome))}** · {escaped(' · '.join(filter(None, facts)))}")
            if with_prompts and vote.asked:
                st.text(vote.asked)
            sides = (
                (vote.model_a, vote.answer_a, vote.forward, vote.reason_forward),
                (vote.model_b, vote.answer_b, vote.backward, vote.reason_backward),
            )
            told = vote.answer_a or vote.answer_b or vote.both_orders or vote.reason_forward
            for column, (model, answer, outcome, reason) in zip(st.columns(2) if told else (), sides, strict=False):
                _passage(column, f"The answer of {model}", answer)
                judgement = f"With {model} shown first, as A: {_outcome(vote, outcome)}" if vote.both_orders else ""
                _passage(column, judgement or "The reasoning", reason, always=bool(judgement))


def _outcome(vote: Any, outcome: float) -> str:
    return {1.0: f"{vote.model_a} wins", 0.0: f"{vote.model_b} wins", 0.5: "a tie"}.get(outcome, "unreadable")


def _passage(column: Any, title: str, text: str, always: bool = False) -> None:
    if text or always:
        column.caption(escaped(title))
    if text:
        column.container(height=180 if len(text) > 500 else "content", border=False).text(text)


def _step_through(picture: Picture, cycles: list[list[int]], graph: str) -> list[int]:
    counts = count_cycles(picture.wins, picture.ties)
    if counts["chance3"] + counts["chance4"] == 0:
        st.info("This graph could hold no bad cycle, so it says nothing of the judge.")
        return []
    if not cycles:
        st.success("This graph has no bad cycle.")
        return []
    named, _, number = st.query_params.get("cycle", "").partition("-")
    at = (int(number) - 1) % len(cycles) if named == graph and number.isdecimal() and len(number) < 10 else 0
    total = round(float(counts["bad3"] + counts["bad4"]))
    told = pictures.cycle_in_words(picture, cycles[at])
    st.markdown(f"#### {escaped(told)}" if len(told) <= _LONGEST_HEADING else f"**{escaped(told)}**", anchors=False)
    with st.container(horizontal=True, vertical_alignment="center"):
        for label, step, arrow in (("Previous", -1, "back"), ("Next cycle", 1, "forward")):
            address = {"cycle": f"{graph}-{(at + step) % len(cycles) + 1}"}
            icon = f":material/arrow_{arrow}:"
            st.button(label, on_click=st.query_params.update, args=(address,), icon=icon, disabled=len(cycles) < 2)
        st.write(f"Cycle {at + 1:,} of {total:,}")
    return cycles[at]


def _siblings(view: View, row: Any) -> None:
    table = view.worst_first
    kin = table[table["question"] == row.question]
    if len(kin) < 2:
        return
    st.subheader(f"This question's {counted(len(kin), 'graph')}", help="The models keep their places and numbers.")
    grid = st.grid(5, min_column_width=190)
    for sibling in kin[:_MOST_SIBLINGS].sort_values(["turn_name", "type", "variant"]).itertuples():
        with grid.container(border=True, gap="xxsmall"):
            picture = pictures.picture_of(view, sibling.Index)
            st.button(
                escaped(pictures.sibling_title(sibling)),
                f"open-{sibling.key}",
                on_click=st.query_params.update,
                args=({"graph": sibling.key},),
                type="tertiary",
                disabled=sibling.key == row.key,
            )
            figure = graph_chart(picture, bad_cycles(picture.wins, picture.ties), small=True)
            chart(figure, "A comparison graph", f"sibling-{sibling.key}")
            for line in filter(None, (shorten(sibling.asked, 110), pictures.weight_in_words(view, sibling.Index))):
                st.caption(escaped(line))
