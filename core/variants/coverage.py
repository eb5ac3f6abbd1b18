"""How many questions a type's rules can reword, found without any model so that it can be shown before a run."""

from collections.abc import Sequence
from random import Random

from ..records import Question
from ..spec import Spec
from .making import by_rules, rewritten_fields
from .perturbation import Perturbation

LOW, ALMOST_NONE = 0.5, 0.1
_ENOUGH = 3000  # Characters. Where a rule applies to a long text at all, it does so early.


def expected_coverage(questions: Sequence[Question], kind: Perturbation, spec: Spec) -> float | None:
    """The share for which the rules have a candidate. The models of a run can only lower it.

    There is none for a type that has no rules of its own, or that needs the models' answers.
    """
    if not kind.shuffles and (kind.claims or not kind.has_rules or not kind.rewords):
        return None
    return sum(_has_candidate(question, kind, spec) for question in questions) / len(questions)


def _has_candidate(question: Question, kind: Perturbation, spec: Spec) -> bool:
    if kind.shuffles:
        return next(kind.shuffles(question.options, Random(spec.seed)), None) is not None
    texts = [text[:_ENOUGH] for text in rewritten_fields(question, kind, spec, None) if text]
    return any(new.split() != text.split() for text in texts for new in by_rules(text, question, kind, spec, None))
