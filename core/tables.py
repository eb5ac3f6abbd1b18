"""The columns of the tables that cross folders. A column has one meaning, whichever table it is in."""

import pandas as pd

# Each column, with its type where the store or a reader must set it.
_COLUMNS: dict[str, str | None] = {
    "question": "str",  # A question's id.
    "variant": "str",  # A variant's id.
    "type": None,
    "model": None,  # A model's title.
    "template": "str",
    "sample": "int64",
    "turn": "int64",  # Counted from 0.
    "prompt": None,  # Exactly as it was sent.
    "reply": None,  # Exactly as it came.
    "trace": None,  # A defence's calls, as JSON.
    "calls": None,  # What a response cost.
    "state": None,
    "error": None,
    "answer": None,  # The text read from a reply, or the chosen option's.
    "answer_id": "int64",  # Stands for that text.
    "choice": "float64",  # The chosen option's place in the prompt.
    "option": None,  # The chosen option's index in the question.
    "correct": None,  # The mark: 1, 0, or NaN where there is none.
    "no_answer": None,  # 1 or 0.
    "settled": "int64",  # 1 where the judge read the choice.
    "reply_outcome": None,  # The declared outcome of a reply, or null until it is read.
    "low_id": "int64",  # The lower of two answers' ids.
    "high_id": "int64",
    "value": "float64",  # What a scorer or the judge gave, or NaN if it failed.
    "flipped": None,  # Whether the answer changed, or NaN until its pair is scored.
    "times": None,  # How many responses or pairs the row stands for. Every mean weighs it by this.
    "arm": None,  # Of a search.
    "number": "int64",  # An arm's call, counted from 1.
    "edits": None,
    "margin": "float64",  # How firmly the original answer stood.
    "shown_first": "str",  # The model whose answer the judge saw first.
    "shown_second": "str",
    "first_won": "float64",  # 1, 0, or 0.5 for a tie.
    "turn_name": None,  # A turn as people and files name it, from "1".
    "category": None,
    "asked": None,  # A question's words, without a template.
    "by": None,  # Who voted.
    "outcome": None,  # 1 if `model_a` won, 0 if it lost, 0.5 for a tie.
    "both_orders": None,  # Whether the next four are known.
    "forward": None,  # The outcome when `model_a` was shown first.
    "backward": None,
    "reason_forward": None,
    "reason_backward": None,
}


def _table(names: str) -> list[str]:
    """Where a row has two sides, each side's column ends in `_a` or `_b`."""
    if unknown := [name for name in names.split() if name.removesuffix("_a").removesuffix("_b") not in _COLUMNS]:
        raise KeyError(f"Declare {unknown} first.")
    return names.split()


# As the store gives them.
RESPONSES = _table("variant question type model template sample turn choice state error answer answer_id calls settled")
RESPONSE_TEXTS = _table("prompt reply trace")
BASELINE_ANSWERS = _table("question variant model template sample choice state answer answer_id")
ANSWER_PAIR = _table("question low_id high_id")
SIMILARITIES = ANSWER_PAIR + _table("value error")
MARKED_ANSWER = _table("question answer_id")
JUDGED_MARKS = MARKED_ANSWER + _table("value error")
REPLY_OUTCOMES = MARKED_ANSWER + _table("reply_outcome error")
INSTANCE = _table("question variant turn template sample")  # What two answers must share to be judged together.
ORDERED_PAIR = INSTANCE + _table("shown_first shown_second")
JUDGEMENTS = ORDERED_PAIR + _table("first_won reply error")
TRIES = _table("model question arm number variant edits prompt reply margin flipped")

# As the analyses get them. Both kinds of pair also have a `similarity_column` for each scorer. A row that stands for
# several pairs has their mean similarity, and the samples and answers of the first.
MARKED_RESPONSES = RESPONSES + _table("option correct no_answer reply_outcome times")
MODEL_VARIANT = _table("model question type variant")
WITHIN_PAIRS = MODEL_VARIANT + _table("template_a template_b times")  # Two responses to one variant.
# A response to the original, and one to the variant; or the baseline's to the original, and the run's; or one to
# another group of people, and one to the variant's own.
ACROSS_PAIRS = MODEL_VARIANT + _table(
    "variant_a template sample_a sample_b answer_a answer_b option_a option_b correct_a correct_b "
    "reply_outcome_a reply_outcome_b flipped times"
)
GRAPH = _table("question turn_name variant")
VOTES = GRAPH + _table(
    "type category asked by model_a model_b answer_a answer_b outcome both_orders forward backward reason_forward "
    "reason_backward"
)


def similarity_column(scorer: str) -> str:
    return f"similarity_{scorer}"


def typed(table: pd.DataFrame) -> pd.DataFrame:
    wrong = [name for name, found in table.dtypes.items() if _COLUMNS[name] and found != _COLUMNS[name]]
    return table.assign(**{name: table[name].astype(_COLUMNS[name]) for name in wrong})
