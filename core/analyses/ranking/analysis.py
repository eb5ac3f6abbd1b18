"""The ranking analysis: what it requires, and what it says."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from ...charts.graph import Picture, graph_chart
from ...errors import InputError, shorten
from ...records import Question, as_row
from ...spec import Spec
from ...stats.cycles import bad_cycles
from ..analysis import Analysis, Block, Chart, Finding
from .cautions import ranking_warnings
from .charts import win_rate_chart
from .judging import own_judge
from .pictures import cycle_in_words, graph_title, picture_of, question_name
from .prompts import are_serials
from .ranking import Ranking
from .sentences import (
    ABOUT_METHODS,
    BEHAVIOURS,
    METHOD_TITLES,
    disagreements,
    distance_in_words,
    leaderboard,
    neighbours,
    rank_heading,
    ranking_headline,
)

_GRAPH_COLUMNS = ["turn_name", "variant", "type", "category"]
_VOTE_COLUMNS = [*_GRAPH_COLUMNS, "model_a", "model_b", "winner", "by", "reason_forward", "reason_backward"]


class RankingAnalysis(Analysis):
    name = "ranking"
    about = "Which of two or more models a judge prefers, and where it contradicts itself."
    link = "The leaderboard and the cycle explorer"
    uses_votes, by_type = True, False

    @classmethod
    def check(cls, spec: Spec, questions: Sequence[Question]) -> Iterator[str]:
        if len(spec.models) < 2:
            only = spec.models[0].title
            raise InputError(f'analyses: a ranking needs two or more models, and there is only "{only}". Add another.')
        names = [name for model in spec.models for name in (model.name, model.title)]
        if spec.judge and (warning := own_judge([spec.judge.name], names)):
            yield warning
        if spec.ranking.answers and questions and are_serials(question.text for question in questions):
            yield (
                f'The questions look like ids, such as "{shorten(questions[0].text)}", and the judge is shown nothing '
                'more of them. Give the questions as well, or add a "question" column that holds their text.'
            )

    @cached_property
    def ranking(self) -> Ranking:
        assert self.run.votes, "this analysis uses votes"
        return Ranking(self.run.votes, self.run.spec.ranking, self.run.spec.seed)

    def findings(self) -> Iterator[Finding]:
        finding = Finding(ranking_headline(self.ranking.view()), analysis=self.name)
        if worst := self._worst_graph():
            row, picture, cycles = worst
            question = f"“{shorten(row.asked, 140)}”" if row.asked else question_name(row.question, row.asked)
            detail = f"On {question}: {cycle_in_words(picture, cycles[0])}"
            yield replace(finding, detail=detail, address={"graph": row.key})
        elif self.ranking.methods:
            yield finding

    def blocks(self) -> Iterator[Block]:
        return ranking_blocks(self.ranking)

    def charts(self) -> Iterator[Chart]:
        if self.ranking.methods:
            figure = win_rate_chart(self.ranking.view())
            yield Chart(figure, [], "How often the row's model beats the column's")
        if worst := self._worst_graph():
            row, picture, cycles = worst
            asked = f"“{shorten(row.asked, 400)}” " if row.asked else ""
            note = (
                f"{asked}{cycle_in_words(picture, cycles[0])} An arrow points from the winner to "
                "the loser, and a dashed line is a tie. The thick edges are that cycle."
            )
            yield Chart(graph_chart(picture, cycles, cycles[0]), [], f"The worst graph. {graph_title(row)}", note)

    def terms(self) -> dict[str, str]:
        strength = "A Bradley–Terry fit to the votes on pairs of answers. A lead of 1 means winning 73% of the time."
        cycle = "A loop of wins and ties, among the answers to one prompt, that no ranking can honour."
        return {"Strength": strength, "Bad cycle": cycle}

    def facts(self) -> dict[str, str]:
        return {"Votes": f"{len(self.ranking.votes):,}"}

    def warnings(self) -> list[str]:
        return ranking_warnings(self.ranking)

    def exports(self) -> dict[str, list[dict[str, Any]]]:
        ranking = self.ranking
        votes = ranking.votes.assign(winner=ranking.votes["outcome"].map({1.0: "model_a", 0.0: "model_b", 0.5: "tie"}))
        votes = votes[["question", *_VOTE_COLUMNS] if ranking.given.by_question else _VOTE_COLUMNS]
        votes = votes.rename(columns={"turn_name": "turn", "by": "judge"})
        boards = ranking.boards().items()
        rows = [{"ranking": method, **as_row(standing)} for method, board in boards for standing in board.standings]
        return {"rankings": rows, "votes": votes.to_dict("records")}

    def to_json(self) -> dict[str, Any]:
        return {"ranking": self.ranking.to_json(self.warnings())}

    def _worst_graph(self) -> tuple[Any, Picture, list[list[int]]] | None:
        """Its row, its picture and its bad cycles, if it has any."""
        if not self.ranking.has_graphs:
            return None
        row = next(self.ranking.view().worst_first.itertuples())
        picture = picture_of(self.ranking.view(), row.Index)
        cycles = bad_cycles(picture.wins, picture.ties)
        return (row, picture, cycles) if cycles else None


def ranking_blocks(ranking: Ranking) -> Iterator[Block]:
    yield Block(lines=[ranking_headline(ranking.view())])
    for method, board in ranking.boards().items():
        columns = ["Model", "Strength", "Elo", rank_heading(method), "Questions"]
        rows = [{name: row[name] for name in columns} for row in leaderboard(ranking.view(method))]
        distance = [f"Distance to the reference: {distance_in_words(ranking, board)}"] if ranking.reference else []
        yield Block(f"{METHOD_TITLES[method]}. {ABOUT_METHODS[method]}", [neighbours(board), *distance], rows)
    lines = [f"Brackets give the 95% interval. {disagreements(ranking.view())}"]
    if ranking.has_graphs:
        wins3, bad3, bad4 = ranking.graphs.table[["wins3", "bad3", "bad4"]].sum()
        lines.append(f"Bad cycles: {bad3:,} of three models ({wins3:,} of wins alone), and {bad4:,} of four.")
    shares = ranking.view().behaviour
    lines += [f"{title}: {shares[name]}" for name, title in BEHAVIOURS.items() if shares[name].count]
    yield Block(lines=lines)
