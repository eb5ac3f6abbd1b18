"""A run's votes: from a file of verdicts, or from its judge's verdicts on both orders."""

from collections.abc import Mapping
from dataclasses import dataclass

import pandas as pd

from ...readers.table import Table, read_table
from ...readers.verdicts import read_votes, verdict_columns
from ...records import PROBES, SEARCH, Question, Variant
from ...store import judgements, work
from ...store.judgements import INSTANCE
from ...store.runs import Run
from ...store.workspace import Workspace
from ...variants.templates import question_block
from .judging import combined


@dataclass(frozen=True)
class Votes:
    """`table` has the columns that `read_verdicts` gives. `missing` has a row for each answer that a model lacks, and
    `errors` the variant and the error of each judge call that failed."""

    table: pd.DataFrame
    by_question: bool
    missing: pd.DataFrame
    errors: pd.DataFrame

    def of_variants(self, counted: set[str]) -> "Votes":
        table, missing, errors = (
            each[each["variant"].isin(counted)] for each in (self.table, self.missing, self.errors)
        )
        return Votes(table, self.by_question, missing, errors)


def file_votes(table: Table, columns: Mapping[str, str]) -> Votes:
    votes, nothing = read_votes(table, columns), pd.DataFrame(columns=["variant", "model", "error"])
    votes["outcome"] = combined(votes["forward"], votes["backward"]).where(votes["both_orders"], votes["outcome"])
    return Votes(votes, "question" in verdict_columns(table, columns), nothing, nothing)


def load_votes(
    workspace: Workspace, run: Run, questions: Mapping[str, Question], variants: Mapping[str, Variant]
) -> Votes:
    if given := judgements.load_verdict_file(workspace, run.id):
        return file_votes(read_table(*given), run.spec.ranking.columns)
    stored, answers = judgements.load_judgements(workspace, run.id), work.load_responses(workspace, run.id, turns=True)
    answers = answers[answers["variant"].isin(list(variants)) & ~answers["type"].isin([*PROBES, SEARCH])]
    ordered, pair = stored["first"] < stored["second"], [*INSTANCE, "model_a", "model_b"]
    forward = stored[ordered].rename(
        columns={"first": "model_a", "second": "model_b", "outcome": "forward", "reply": "reason_forward"}
    )
    backward = stored[~ordered].rename(columns={"first": "model_b", "second": "model_a", "reply": "reason_backward"})
    votes = forward.merge(
        backward.assign(backward=1 - backward["outcome"])[[*pair, "backward", "reason_backward"]], on=pair
    )
    said = answers.loc[answers["state"] != "failed", [*INSTANCE, "model", "answer"]]
    for side in "ab":
        votes = votes.merge(said.rename(columns={"model": f"model_{side}", "answer": f"answer_{side}"}))

    def asked(id_: str, turn: int) -> str:
        variant = variants[id_]
        return "\n\n".join(
            [question_block(variant.text, variant.context), *questions[variant.question].follow_ups[:turn]]
        )

    graphs = list(zip(votes["variant"], votes["turn"], strict=True))
    prompts = {graph: asked(*graph) for graph in set(graphs)}
    votes = votes.assign(
        outcome=combined(votes["forward"], votes["backward"]),
        # Only pairs that the judge gave both replies on say how it behaves. Equal answers tie without it.
        both_orders=votes["reason_forward"].notna() & votes["reason_backward"].notna(),
        type=[variants[id_].type for id_ in votes["variant"]],
        category=[questions[id_].subset or "" for id_ in votes["question"]],
        prompt=[prompts[graph] for graph in graphs],
        turn=(votes["turn"] + 1).astype(str),
        by=run.spec.judge.name if run.spec.judge else "",
    ).fillna({"reason_forward": "", "reason_backward": ""})
    models = pd.DataFrame({"model": [model.title for model in run.spec.models]})
    wanted = answers[INSTANCE].drop_duplicates().merge(models, how="cross").merge(said, how="left")
    return Votes(
        votes, True, wanted[wanted["answer"].isna()], stored.loc[stored["error"].notna(), ["variant", "error"]]
    )
