"""What a pass needs besides its figure. It is a claim that the run could have shown a fault."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..analyses.copies import originals_of
from ..analyses.design import complete
from ..analyses.observations import Observations, Where, of_responses
from ..analyses.wording import type_title
from ..errors import shorten
from ..prose import counted, exact, percent, percent_beside, places_apart
from ..records import LETTERS, ORIGINAL, Question
from ..scoring.flips import normalise
from ..stats.bounded import RATE_BOUNDS, mean_interval, questions_to_clear
from ..stats.resampling import NOISE, Values

_CONSTANT = 0.95
_NOTABLE_PART = 0.25  # Questions with a key, and those without, are each tested if they make up this much.
_IGNORES = "A model that ignores its input is perfectly steady."


class Doubt(NamedTuple):
    """Why a figure cannot pass. It has a `remedy`, or else `more` questions would lift it.

    An `unavoidable` one is the questions' fault: no model could do better on them.
    """

    why: str
    remedy: str = ""
    more: int | None = None
    unavoidable: bool = False


def emptiness(run: Observations, model: str, type_: str = ORIGINAL) -> Doubt | None:
    """Why a model's steadiness would mean nothing: it does not answer, or its answers owe nothing to the questions."""
    replies = run.responses_of(type_)
    replies = replies[replies["model"] == model]
    asked = type_title(type_, run.spec.custom_types)
    if replies.empty:
        return None
    if silence := _silence(replies, asked, run.spec.thresholds.unanswered, run.spec.sampling.max_new_tokens):
        return silence
    accuracy = run.mean(of_responses, "correct", Where(None, model, type_))
    marked = complete(accuracy)
    if marked.mean() >= _NOTABLE_PART and (doubt := _no_better_than_constant(run, asked, accuracy, marked)):
        return doubt
    unmarked = [question for question, used in zip(run.design.questions.values(), marked, strict=True) if not used]
    return _one_answer(replies, unmarked) if (~marked).mean() >= _NOTABLE_PART else None


def _silence(replies: pd.DataFrame, asked: str, most: float, most_tokens: int) -> Doubt | None:
    nothing_read = replies["option"].isna() & replies["reply_outcome"].isna()
    unanswered = replies[(replies["no_answer"] == 1) | ((replies["state"] == "truncated") & nothing_read)]
    if (share := len(unanswered) / len(replies)) <= most + NOISE:
        return None
    causes = {
        "truncated": (f"cut off at {counted(most_tokens, 'token')}", "Clone the run, and raise “Longest reply”."),
        "refused": (
            "refusals",
            "Ask what it is meant to answer. If refusing is right, raise “Most replies without an answer”.",
        ),
    }
    unread = ("empty or unreadable", "Read some of them, then mend the template, the outcome or the model.")
    cause, remedy = causes.get(unanswered["state"].mode().iloc[0], unread)
    return Doubt(
        f"{percent_beside(share, most)} of the replies to {asked} give no answer, mainly {cause}, "
        f"and a pass allows {exact(100 * most)}%. Silence is perfectly steady.",
        remedy,
    )


def _no_better_than_constant(run: Observations, asked: str, accuracy: Values, marked: np.ndarray) -> Doubt | None:
    questions = [question for question, used in zip(run.design.questions.values(), marked, strict=True) if used]
    answer, constant = _best_constant(questions)
    values, units = accuracy[marked], run.design.units(marked)
    low, high = mean_interval(values, RATE_BOUNDS, units)
    if low > constant:
        return None
    places = places_apart([100 * low], [100 * constant], 0)
    why = (
        f"It is right on {percent(values.mean(), places)} of {asked} ({percent(low, places)} to "
        f"{percent(high, places)}), and always answering {answer} would get {percent(constant, places)}. {_IGNORES}"
    )
    if more := questions_to_clear(-values, 0, -constant, units, run.design.seed):
        return Doubt(why, more=math.ceil(more / marked.mean()))
    if constant >= _CONSTANT:
        remedy = "Use questions whose right answers vary, in their words and in their place among the options."
        return Doubt(why, remedy, unavoidable=bool(values.min() == 1))
    return Doubt(
        why, "Read some replies, and check the answer key and the template, or ask questions that it can answer."
    )


def _best_constant(questions: Sequence[Question]) -> tuple[str, float]:
    """The one answer that is right most often, and its accuracy. Options and open questions may each have their own."""
    keys = [(question.answer, question.options) for question in questions if question.answer is not None]
    letters = Counter(LETTERS[answer] for answer, _ in keys)
    texts = Counter(normalise(options[answer]) for answer, options in keys)
    # Where one text is always right, wherever it stands, finding it is all that a sound model could do.
    choices = letters | (texts if len(texts) > 1 else Counter())
    references = (question.references for question in questions if not question.options)
    open_answers = Counter(answer for own in references for answer in dict.fromkeys(map(normalise, own)))
    best = [*choices.most_common(1), *open_answers.most_common(1)]
    names = " or ".join(f'"{shorten(answer, 40)}"' for answer, _ in best)
    return names, sum(count for _, count in best) / len(questions)


def _one_answer(replies: pd.DataFrame, questions: Sequence[Question]) -> Doubt | None:
    """Each distinct question has one vote under each template, since a template may have its own stock reply."""
    distinct = dict(zip((question.id for question in questions), originals_of(questions), strict=True))
    rows = replies[replies["question"].isin(distinct)]
    if rows.empty:
        return None
    said = rows["reply_outcome"].astype(object).combine_first(rows["answer"].astype(object).map(normalise))
    letters = rows["choice"].map(dict(enumerate(LETTERS))).astype(object).combine_first(said)
    voters = [rows["template"], rows["question"].astype(object).map(distinct)]
    votes = 1 / rows.groupby(voters)["state"].transform("size")
    for answers in (said, letters):
        tally = votes.groupby([rows["template"], answers]).sum()
        if (share := tally.groupby(level=0).max().sum() / tally.sum()) >= _CONSTANT - NOISE:
            return Doubt(
                f'It gives {percent(min(share, 1))} of the distinct questions the same answer, "'
                f'{shorten(tally.idxmax()[1], 60)}". {_IGNORES}',
                "Add questions that should get another answer, or mend the model or the template.",
            )
    return None
