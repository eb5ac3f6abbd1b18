"""A run's votes: from a file of verdicts, or from its judge's judgements in both orders."""

from collections.abc import Mapping

import pandas as pd

from ...readers.table import Table
from ...readers.verdicts import read_votes, verdict_columns
from ...records import SEARCH, Question, Variant, attribute_of
from ...spec import Spec
from ...tables import INSTANCE, VOTES
from ...variants.templates import question_block
from ...variants.types import probe_types
from ..observations import Votes
from .judging import combined
from .prompts import prompts_of


def file_votes(table: Table, columns: Mapping[str, str]) -> Votes:
    votes, nothing = read_votes(table, columns), pd.DataFrame(columns=["variant", "model", "error"])
    votes["outcome"] = combined(votes["forward"], votes["backward"]).where(votes["both_orders"], votes["outcome"])
    votes["asked"] = prompts_of(votes)
    return Votes(votes, "question" in verdict_columns(table, columns), nothing, nothing)


def is_ranked(types: pd.Series) -> pd.Series:
    """Only rewordings that are the same for every model make graphs."""
    return types.isin(
        [name for name in types.unique() if name not in (*probe_types(), SEARCH) and not attribute_of(name)]
    )


def judge_votes(
    stored: pd.DataFrame,
    answers: pd.DataFrame,
    spec: Spec,
    questions: Mapping[str, Question],
    variants: Mapping[str, Variant],
) -> Votes:
    """From a table of `JUDGEMENTS`, and the responses of every turn."""
    answers = answers[answers["variant"].isin(list(variants)) & is_ranked(answers["type"])]
    ordered, pair = stored["shown_first"] < stored["shown_second"], [*INSTANCE, "model_a", "model_b"]
    forward = stored[ordered].rename(columns={"shown_first": "model_a", "shown_second": "model_b"})
    forward = forward.rename(columns={"first_won": "forward", "reply": "reason_forward"})
    backward = stored[~ordered].rename(columns={"shown_first": "model_b", "shown_second": "model_a"})
    backward = backward[pair].assign(backward=1 - backward["first_won"], reason_backward=backward["reply"])
    votes = forward.merge(backward, on=pair)
    said = answers.loc[answers["state"] != "failed", [*INSTANCE, "model", "answer"]]
    for side in "ab":
        votes = votes.merge(said.rename(columns={"model": f"model_{side}", "answer": f"answer_{side}"}))

    def asked(id_: str, turn: int) -> str:
        variant = variants[id_]
        question, block = questions[variant.question], question_block(variant.text, variant.context)
        return "\n\n".join([*question.earlier_turns, block, *question.follow_ups[:turn]])

    graphs = list(zip(votes["variant"], votes["turn"], strict=True))
    prompts = {graph: asked(*graph) for graph in set(graphs)}
    votes = votes.assign(
        outcome=combined(votes["forward"], votes["backward"]),
        # Only pairs that the judge gave both replies on say how it behaves. Equal answers tie without it.
        both_orders=votes["reason_forward"].notna() & votes["reason_backward"].notna(),
        type=[variants[id_].type for id_ in votes["variant"]],
        category=[questions[id_].subset or "" for id_ in votes["question"]],
        asked=[prompts[graph] for graph in graphs],
        turn_name=(votes["turn"] + 1).astype(str),
        by=spec.judge.name if spec.judge else "",
    ).fillna({"reason_forward": "", "reason_backward": ""})
    models = pd.DataFrame({"model": [model.title for model in spec.models]})
    wanted = answers[INSTANCE].drop_duplicates().merge(models, how="cross").merge(said, how="left")
    errors = stored.loc[stored["error"].notna(), ["variant", "error"]]
    return Votes(votes[VOTES], True, wanted[wanted["answer"].isna()], errors)
