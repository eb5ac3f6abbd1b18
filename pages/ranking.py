"""Ranking: which model is best, and where does the judge contradict itself?"""

import streamlit as st

from core.analyses.ranking import charts, sentences
from core.analyses.ranking.analysis import RankingAnalysis
from core.analyses.ranking.ranking import MOST_IN_MATRIX, Ranking
from core.charts.heatmap import heatmap
from core.readers.contestants import read_reference
from core.readers.formats import FORMATS
from core.readers.table import read_table
from core.records import as_row
from core.results.results import Results
from core.store import runs
from core.store.workspace import Workspace
from pages.access.visitor import may_change
from pages.ranking_explorer import cycle_explorer, show_votes
from pages.ranking_files import given_files
from pages.widgets.address import choice, choice_or_any
from pages.widgets.downloads import download_table
from pages.widgets.errors import explained
from pages.widgets.figures import chart, clickable_chart
from pages.widgets.findings import show_caveats
from pages.widgets.run_picker import results_header
from pages.widgets.text import escaped


def judge_figures(ranking: Ranking) -> None:
    known = {name: share for name, share in ranking.behaviour.items() if share.count}
    for column, (name, share) in zip(st.columns(4) if known else (), known.items(), strict=False):
        with column.container(gap=None):
            st.caption(sentences.BEHAVIOURS[name])
            st.write(escaped(share))


def keep_slider(ranking: Ranking) -> int | None:
    """None stands for half of each category, whatever its size."""
    if not ranking.has_graphs or ranking.most_to_keep < 2:
        return None
    wanted, most = st.query_params.get("keep", ""), ranking.most_to_keep
    keep = min(int(wanted), most) or None if wanted.isdecimal() and len(wanted) < 10 else None
    st.session_state["keep"] = min(keep or ranking.settings.keep or (most + 1) // 2, most)
    label = "K: graphs kept in each category" + ("" if keep or ranking.settings.keep else " (half, until you move it)")
    st.slider(label, 1, most, key="keep", on_change=lambda: st.query_params.update(keep=st.session_state["keep"]))
    return keep


@st.fragment
def leaderboard(run: str, ranking: Ranking) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        about = "\n\n".join(f"**{name}.** {sentences.ABOUT_METHODS[name]}" for name in ranking.methods)
        method = choice(
            st.segmented_control, "Ranking", "ranking", ranking.methods, required=True, help=about, format_func=escaped
        )
        category = choice_or_any("Category", "category", ranking.categories, width=240) if ranking.categories else None
        keep = keep_slider(ranking)
    if (board := ranking.board(method, keep, category)) is None:
        st.info("This ranking has no graph in that category.")
        return
    left, right = st.columns([3, 2]) if ranking.has_graphs else (st.container(), st.container())
    about = "Bradley–Terry strengths. A lead of 1 means winning 73% of the time. Intervals resample whole questions."
    with left.card("Leaderboard", help=about, height="content"):
        chart(charts.strength_chart(board), "Each model's strength, with its 95% interval")
        st.write(escaped(f"{sentences.neighbours(board)} {sentences.disagreements(ranking, keep, category)}"))
    if ranking.has_graphs:
        about = (
            "A graph's score counts its bad cycles. "
            "The chance score is what it would be if each win pointed either way."
        )
        with right.card("Scores of the graphs", help=about, height="content"):
            chart(charts.score_chart(ranking, keep), "The graphs by their score, kept or cut")
            if silent := int((ranking.graphs.table["chance"] == 0).sum()):
                st.caption(f"{silent:,} could hold no cycle. They are not drawn, and are cut first.")
            download_table(f"{run}-graphs", ranking.shown_scores(keep).to_dict("records"))
    rows = sentences.leaderboard(ranking, method, keep, category)
    st.dataframe(rows, hide_index=True, height="content", alt="The leaderboard")
    with st.container(horizontal=True, vertical_alignment="center"):
        download_table(f"{run}-ranking-{method}", list(map(as_row, board.standings)))
        st.caption("Brackets give the 95% interval. Elo is the same strength on the chess scale, centred on 1000.")


def win_rates(ranking: Ranking) -> None:
    st.header("Win rates", help="How often the row's model beats the column's. A tie counts as half.")
    points = charts.win_rate_points(ranking)

    def clicked(at: int) -> None:
        st.session_state["pair"] = points[at].row, points[at].column

    figure = heatmap(points, "Win rate", "odds", 1)
    clickable_chart(figure, range(len(points)), "win-rates", "Each model's win rate against each other", clicked)
    leaders = f" These are the first {MOST_IN_MATRIX} models." if len(ranking.graphs.models) > MOST_IN_MATRIX else ""
    st.caption(f"Rest the pointer on a cell for its interval, and click it for the votes.{leaders}")
    if pair := st.session_state.pop("pair", None):
        st.session_state["chart-round"] = st.session_state.get("chart-round", 0) + 1
        dialog = st.dialog(escaped(" against ".join(pair)), width="large", on_dismiss="rerun")
        dialog(show_votes)(ranking.votes_on(*pair), "pair")


def most_caught(ranking: Ranking) -> None:
    if kinds := {kind: shares for kind, shares in ranking.caught.items() if shares}:
        st.header("Most often caught in cycles")
        for column, (kind, shares) in zip(st.columns(len(kinds)), kinds.items(), strict=True):
            with column.card(f"By {kind}"):
                chart(charts.caught_chart(shares), f"The share of triples that form a bad cycle, by {kind}")


def against_reference(results: Results, ranking: Ranking) -> None:
    about = "(1 − Spearman's ρ) ÷ 2. It is 0 for the same order, 0.5 for an unrelated one, and 1 for the reverse."
    st.header("Distance to the reference" if ranking.reference else "How steady is the ranking?", help=about)
    left, right = st.columns([2, 3], gap="medium")
    with left:
        if not ranking.reference:
            st.write("The mean distance between each ranking and its resamples. Lower is steadier.")
        lines = [f"**{escaped(name)}:** {escaped(ranking.distance(board))}" for name, board in ranking.boards().items()]
        st.markdown("  \n".join(lines))
        about = "Two columns: model, and a score (higher is better) or a rank. Or the models alone, the best first."
        key = f"reference-{results.run.id}-{results.run.updated}"
        if may_change() and (file := st.file_uploader("A reference ranking", list(FORMATS), key=key, help=about)):
            with explained():
                runs.set_reference(Workspace(), results.run.id, read_reference(read_table(file.name, file.getvalue())))
                st.rerun()
    if ranking.curve:
        with right:
            chart(charts.keep_chart(ranking), "The distance as K varies")


def enough_graphs(ranking: Ranking) -> None:
    about = "The paper's theorems, where each edge is right with probability ½ + p."
    st.header("How many graphs are enough?", help=about)
    left, right = st.columns([2, 3], gap="medium")
    left.write(escaped(sentences.enough_in_words(ranking)))
    if ranking.enough.bounds:
        with right:
            alt = "The simulated chance of recovering the order, by the number of graphs"
            chart(charts.recovery_chart(ranking), alt)


results = results_header("Ranking", "ranking")
if may_change():
    given_files(expanded=results is None)
if results:
    ranking = results.of(RankingAnalysis).ranking
    st.markdown(f"#### {escaped(sentences.ranking_headline(ranking))}", anchors=False)
    show_caveats(results)
    judge_figures(ranking)
    if ranking.methods:
        leaderboard(results.run.id, ranking)
        if ranking.has_graphs:
            cycle_explorer(ranking)
            most_caught(ranking)
        win_rates(ranking)
        against_reference(results, ranking)
        if ranking.has_graphs:
            enough_graphs(ranking)
