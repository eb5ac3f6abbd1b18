"""Ranking: which model is best, and where does the judge contradict itself?"""

import streamlit as st

from core.analyses.ranking import charts, sentences
from core.analyses.ranking.analysis import RankingAnalysis
from core.analyses.ranking.cautions import run_warnings
from core.analyses.ranking.leaderboard import Board
from core.analyses.ranking.view import MOST_IN_MATRIX, View
from core.prose import counted
from core.records import as_row
from core.store.runs import Run
from pages.access.visitor import may_change
from pages.ranking_explorer import cycle_explorer, show_votes
from pages.ranking_files import given_files
from pages.ranking_reference import reference_editor
from pages.ranking_selection import file_ending, pick_view, say_scope
from pages.widgets.downloads import download_table
from pages.widgets.figures import chart, clickable_chart
from pages.widgets.findings import list_caveats
from pages.widgets.paging import page_of
from pages.widgets.results_header import results_header
from pages.widgets.text import escaped, warnings

_MODELS_A_PAGE = 30
_ABOUT_GRAPHS = (
    "A graph holds the votes on one wording of one question. Votes contradict each other when, say, A beats B and B "
    "beats C, yet C beats A."
)


def judge_figures(view: View) -> None:
    """Cutting graphs flatters the judge, so its figures over all of them stay in sight."""
    known = {name: share for name, share in view.uncut.behaviour.items() if share.count}
    if not known:
        return
    st.header("How the judge behaves")
    for column, (name, share) in zip(st.columns(4), known.items(), strict=False):
        with column.container(gap=None):
            st.caption(sentences.BEHAVIOURS[name])
            st.write(escaped(view.behaviour[name]))
            if view.is_cut:
                st.caption(escaped(f"Over {sentences.graphs_in_words(view.uncut)}: {share}"))


def leaderboard(run: str, view: View, board: Board) -> None:
    has_graphs = view.ranking.has_graphs
    left, right = st.columns([3, 2]) if has_graphs else (st.container(), st.container())
    about = "Bradley–Terry strengths. A lead of 1 means winning 73% of the time. Intervals resample whole questions."
    with left.card("Leaderboard", help=about, height="content"):
        place = st.container()
        part = page_of(len(board.ranked), _MODELS_A_PAGE, f"strengths-{run}")
        with place:
            chart(charts.strength_chart(board, part), "Each model's strength, with its 95% interval")
        st.write(escaped(f"{sentences.neighbours(board)} {sentences.disagreements(view)}"))
    if has_graphs:
        about = (
            "A graph's score counts its bad cycles. "
            "The chance score is what it would be if each win pointed either way."
        )
        with right.card("Scores of the graphs", help=about, height="content"):
            chart(charts.score_chart(view), "The graphs by their score, kept or cut")
            if silent := int((view.scores["chance"] == 0).sum()):
                st.caption(f"Not drawn, and cut first: {counted(silent, 'graph')} that could hold no cycle.")
            download_table(f"{run}-graphs{file_ending(view, True)}", view.shown_scores.to_dict("records"))
    rows = sentences.leaderboard(view)
    st.dataframe(rows, hide_index=True, height="content" if len(rows) <= _MODELS_A_PAGE else 560, alt="The leaderboard")
    with st.container(horizontal=True, vertical_alignment="center"):
        name = f"{run}-ranking-{view.method}{file_ending(view, view.keeps_some)}"
        download_table(name, list(map(as_row, board.standings)))
        st.caption("Brackets give the 95% interval. Elo is the same strength on the chess scale, centred on 1000.")


def win_rates(view: View, board: Board) -> None:
    st.header("Win rates", help="How often the row's model beats the column's. A tie counts as half.")
    say_scope(view)
    points = charts.win_rate_points(view)

    def clicked(at: int) -> None:
        st.session_state["pair"] = points[at].row, points[at].column

    figure = charts.win_rate_chart(view)
    clickable_chart(figure, range(len(points)), "win-rates", "Each model's win rate against each other", clicked)
    leaders = f" These are the first {MOST_IN_MATRIX} models." if len(board.ranked) > MOST_IN_MATRIX else ""
    st.caption(
        "A cell says how often the row's model beats the column's: blue above a half, and orange below. A grey one "
        f"with a dash has no vote. Rest the pointer on a cell for its interval, and click it for the votes.{leaders}"
    )
    if pair := st.session_state.pop("pair", None):
        st.session_state["chart-round"] = st.session_state.get("chart-round", 0) + 1
        st.dialog(escaped(" against ".join(pair)), width="large", on_dismiss="rerun")(pair_votes)(view, *pair)


def pair_votes(view: View, first: str, second: str) -> None:
    if share := view.win_rates.get((first, second)):
        st.write(escaped(f"The win rate of {first} is {share}."))
    say_scope(view)
    show_votes(view.votes_on(first, second), "pair", with_prompts=True)


def most_caught(view: View) -> None:
    if kinds := [kind for kind, shares in view.uncut.caught.items() if shares]:
        st.header("Most often caught in cycles")
        say_scope(view.uncut, f" Beside it: {sentences.graphs_in_words(view)}." if view.is_cut else "")
        for column, kind in zip(st.columns(len(kinds)), kinds, strict=True):
            with column.card(f"By {kind}"):
                chart(charts.caught_chart(view, kind), f"The share of triples that form a bad cycle, by {kind}")


def distances(run: Run, view: View) -> None:
    ranking, reference = view.ranking, view.ranking.reference
    about = "(1 − Spearman's ρ) ÷ 2. It is 0 for the same order, 0.5 for an unrelated one, and 1 for the reverse."
    st.header("Distance to the reference" if reference else "How steady is the ranking?", help=about)
    if not (reference and reference.fault):
        left, right = st.columns([2, 3], gap="medium")
        if not reference:
            left.write("The mean distance between each ranking and its resamples. Lower is steadier.")
        for method, board in view.boards.items():
            title = sentences.ranking_title(ranking.view(method, view.keep, view.category))
            line = escaped(f"{title}: {sentences.distance_in_words(ranking, board)}")
            left.markdown(f"**{line}**" if method == view.method else line)
        if view.curve:
            with right:
                chart(charts.keep_chart(view), "The distance as K varies")
    if reference:
        warnings(reference.warnings())
    reference_editor(run, ranking)


def enough_graphs(view: View) -> None:
    about = "The paper's theorems, where each edge is right with probability ½ + p before any graph is cut."
    st.header("How many graphs are enough?", help=about)
    left, right = st.columns([2, 3], gap="medium")
    left.write(escaped(sentences.enough_in_words(view)))
    if view.enough.bounds:
        with right:
            chart(charts.recovery_chart(view), "The chance of recovering the order, by the number of graphs")


if results := results_header("Ranking", "ranking"):
    finding = st.container()
    view = pick_view(results.of(RankingAnalysis).ranking)
    with finding:
        with st.spinner("Fitting the rankings…"):
            board, caveats = view.board, run_warnings(results.warnings, view)
        st.markdown(f"#### {escaped(sentences.ranking_headline(view))}", anchors=False)
        if view.ranking.has_graphs:
            st.caption(_ABOUT_GRAPHS + (" [Rank your own files](#files)." if may_change() else ""))
        list_caveats(caveats)
    if board:
        leaderboard(results.run.id, view, board)
    if board or not view.ranking.methods:
        judge_figures(view)
    if board:
        if view.ranking.has_graphs:
            cycle_explorer(view)
            most_caught(view)
        win_rates(view, board)
        distances(results.run, view)
        if view.ranking.has_graphs:
            enough_graphs(view)
    elif view.ranking.reference:
        reference_editor(results.run, view.ranking)
if may_change():
    if results:
        st.header("Rank your own files", anchor="files")
    given_files(expanded=results is None)
