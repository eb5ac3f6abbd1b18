"""Whether each stored response is right, and whether it gave an answer at all."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from ..language import language_of, question_language
from ..language.words import WORD, Words
from ..records import Question, Variant, target_of
from ..variants.types import reversing_types
from .judge import JUDGE_THRESHOLD
from .marking import by_rules, is_verbatim
from .pairs import kinds_of

_NOTABLE_SHARE = 0.2


def with_choices(
    responses: pd.DataFrame, questions: Mapping[str, Question], variants: Mapping[str, Variant]
) -> pd.DataFrame:
    """Adds `option`, `no_answer`, and `correct` for questions with options and a key."""
    option = responses["choice"].to_numpy(copy=True)
    reordered = [id_ for id_, variant in variants.items() if variant.order]
    shuffled = responses["variant"].isin(reordered) & ~np.isnan(option)
    rows = responses[shuffled]
    option[shuffled] = [variants[id_].order[int(at)] for id_, at in zip(rows["variant"], rows["choice"], strict=True)]
    # By text, since a published set may list the right option twice.
    right = responses["question"].map({q.id: q.options[q.answer] for q in questions.values() if q.answer is not None})
    correct = (responses["answer"] == right.astype(object)).astype(float).where(right.notna() & _markable(responses))
    no_answer = ((responses["answer"] == "") | (responses["state"] == "refused")).astype(float)
    return responses.assign(option=option, correct=correct, no_answer=no_answer)


def with_marks(
    responses: pd.DataFrame,
    questions: Mapping[str, Question],
    judged: pd.DataFrame | None,
    finished: set[str],
    tolerance: float = 0.0,
    settling: bool = False,
) -> pd.DataFrame:
    """Fills in `correct` for open questions: by the judge's marks if there is a table of them, and else by matching.

    With `settling`, the judge's marks count only for the answers that the rules leave unsettled.
    Verbatim and empty answers need no judge, so a question counts only once it is among the `finished`.
    """
    open_ = {id_ for id_, question in questions.items() if question.references and not question.options}
    wanted = responses["question"].isin(open_ if judged is None else open_ & finished) & _markable(responses)
    values = {} if judged is None else judged.set_index(["question", "answer_id"])["value"].to_dict()

    def mark(id_: str, answer_id: int, answer: str, state: str) -> float:
        if not answer or state == "refused":
            return float(is_verbatim(questions[id_], answer))
        if judged is None or settling:
            ruled = by_rules(questions[id_], answer, state == "truncated", tolerance)
            if judged is None or ruled is not None:
                return float(bool(ruled))
        value = 1.0 if is_verbatim(questions[id_], answer) else values.get((id_, answer_id), np.nan)
        return np.nan if np.isnan(value) else float(value >= JUDGE_THRESHOLD)

    rows = responses.loc[wanted, ["question", "answer_id", "answer", "state"]]
    kinds, firsts = kinds_of(rows, ["question", "answer_id", "state"])
    correct = responses["correct"].to_numpy(copy=True)
    correct[wanted] = np.array([mark(*row) for row in rows.iloc[firsts].itertuples(index=False, name=None)])[kinds]
    cut_off = wanted & (responses["state"] == "truncated") & (correct == 0)
    return responses.assign(correct=correct, no_answer=responses["no_answer"].mask(cut_off, 1.0))


def lost_in_translation(responses: pd.DataFrame, questions: Mapping[str, Question]) -> dict[tuple[str, str], set[str]]:
    """For each model that replies to a translation in its language, the questions whose key is in ordinary words.

    A right reply cannot repeat those, as it can a number or a name. They are chosen whatever their own replies say,
    since leaving out only those that fail to match would raise the accuracy.
    """
    types = [name for name in responses["type"].unique() if target_of(name)]
    in_words = {id_ for id_, own in questions.items() if types and _is_keyed_in_words(own)}
    rows = responses[responses["type"].isin(types) & responses["question"].isin(in_words) & (responses["answer"] != "")]
    found = {}
    for (model, type_), own in rows.groupby(["model", "type"]):
        code = str(target_of(type_))
        asked = (question_language(questions[id_]).name for id_ in own["question"])
        spoken = [language_of(answer, home, code).name for answer, home in zip(own["answer"], asked, strict=True)]
        if spoken.count(code) >= _NOTABLE_SHARE * len(spoken):
            found[model, type_] = set(own["question"])
    return found


def _is_keyed_in_words(question: Question) -> bool:
    if question.options or not question.references:
        return False
    words = question_language(question).words
    return not any(_is_number_or_name(reference, words) for reference in question.references)


def _is_number_or_name(reference: str, words: Words) -> bool:
    is_truth = reference.lower().strip(".") in {*words.yes, *words.no, "true", "false"}
    return not is_truth and all(word[0].isupper() for word in WORD.findall(reference))


def _markable(responses: pd.DataFrame) -> pd.Series:
    return (responses["state"] != "failed") & ~responses["type"].isin(reversing_types())
