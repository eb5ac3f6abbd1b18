"""How a run decided that an answer changed, and how often that rule was wrong when it was measured."""

from collections.abc import Collection
from typing import Any

from ..assets import load_asset
from ..models.hardware import model_for
from ..prose import percent
from ..records import ENGLISH_CODE, OUTCOME, Question, target_of
from ..scoring.scorers.scorer import Scorer
from ..spec import Spec

_UNMEASURED = "this rule's error rates have not been measured"


def flip_rule(spec: Spec, scorer: Scorer, questions: Collection[Question], types: Collection[str]) -> str:
    rule = bare_rule(spec, scorer, questions)
    if all(question.options for question in questions):
        return f"{rule}."
    rule = f"{rule}; {_error_rates(spec, scorer)}."
    languages = {*(question.language for question in questions), *map(target_of, types)} - {None, ENGLISH_CODE}
    return f"{rule} {_in_other_languages(spec, scorer)}".strip() if languages else rule


def bare_rule(spec: Spec, scorer: Scorer, questions: Collection[Question]) -> str:
    """Without its error rates, or a full stop."""
    with_options = [bool(question.options) for question in questions]
    if all(with_options):
        return "An answer counts as changed when the model chooses another option, which takes no scorer"
    options = "the model chooses another option or, in free text, when " if any(with_options) else ""
    return f"An answer counts as changed when {options}{scorer.rule(spec)}"


def measured_errors(spec: Spec, scorer: Scorer) -> dict[str, Any]:
    """Empty where the rule cannot err, or has not been measured."""
    return {} if is_exact(spec, scorer) else load_asset("error_rates.toml").get(measured_name(spec, scorer), {})


def measured_name(spec: Spec, scorer: Scorer) -> str:
    """A rule's name in `assets/error_rates.toml`, which holds any model that an analyst can choose for it."""
    roles = ["judge"] if scorer.name == OUTCOME else [role for role in scorer.roles if role in Spec.model_fields]
    return " by ".join([scorer.name, *(model_for(role, spec).name for role in roles)])


def is_exact(spec: Spec, scorer: Scorer) -> bool:
    return scorer.name == OUTCOME and bool(spec.outcome and not spec.outcome.labels)


def _error_rates(spec: Spec, scorer: Scorer) -> str:
    if is_exact(spec, scorer):
        return "that is an exact comparison, with no model to err"
    if not (rates := measured_errors(spec, scorer)):
        return _UNMEASURED
    if scorer.name == OUTCOME:
        return f"on {rates['replies']} model-labelled replies, it gave {percent(rates['wrong'])} a wrong label"
    chat, support, reworded = rates["chat"], rates["support"], rates["reworded"]
    return (
        f"on {chat['pairs']} pairs of chat replies that people had marked, this rule {_errors(chat)}, on "
        f"{support['pairs']} model-labelled pairs of support replies that differ in small ways it {_errors(support)}, "
        f"and on {reworded['pairs']} that are worded wholly apart it {_errors(reworded)}"
    )


def _in_other_languages(spec: Spec, scorer: Scorer) -> str:
    if not (rates := measured_errors(spec, scorer)):
        return ""
    if not (own := rates.get("multilingual")):
        return "That was in English. In other languages it has not been measured."
    return f"That was in English. On {own['pairs']} model-labelled pairs in other languages, it {_errors(own)}."


def _errors(rates: dict[str, Any]) -> str:
    return f"missed {percent(rates['missed'])} of changes and flagged {percent(rates['false'])} of unchanged answers"
