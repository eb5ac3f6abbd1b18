"""Accepted variants with their right answers, as data for adversarial fine-tuning."""

from collections.abc import Iterator

from ..errors import InputError
from ..models.interface import Request
from ..records import LETTERS, ORIGINAL, REPEAT, Message, Question, Variant, digest
from ..results.results import Results
from ..spec import Columns, ModelSpec, RankingSpec
from ..variants.templates import render
from ..variants.types import reversing_types
from .spreadsheet import json_lines

TUNED = "./tuned-model"


def training_files(results: Results, held_out: float = 0.2) -> Iterator[tuple[str, str]]:
    """A question's variants all go to one side, and so do questions that are related or have the same words."""
    run = results.run
    keyed = [question for question in results.questions.values() if question.has_answer]
    if not keyed:
        raise InputError(
            f"Run {run.id} has no question with an answer, so there is nothing to teach a model. Run questions "
            'with an "answer" column.'
        )
    if not 0 < held_out < 1:
        raise InputError(f"--held-out: {held_out} is not a share. Give one between 0 and 1, such as 0.2.")
    kin = {question.id: question.cluster or (question.text, question.context, *question.setting) for question in keyed}
    groups = {id_: digest(run.spec.seed, shared) for id_, shared in kin.items()}
    if len(order := sorted(set(groups.values()))) < 2:
        raise InputError(f"Run {run.id} has too few unrelated questions to hold any out. Extend it.")
    held = set(order[: min(max(round(held_out * len(order)), 1), len(order) - 1)])
    variants = [
        variant
        for variant in results.variants.values()
        if variant.question in groups
        and results.review.status[variant.id] == "accepted"
        and variant.type not in (ORIGINAL, REPEAT, *reversing_types())
    ]
    if not any(groups[variant.question] not in held for variant in variants):
        raise InputError(f"Run {run.id} has no accepted variant to train on. Accept some in review, or add a type.")
    for name, is_held in (("train", False), ("held_out", True)):
        own = [variant for variant in variants if (groups[variant.question] in held) == is_held]
        chats = (_chat(results, variant, template) for variant in own for template in run.templates.values())
        yield f"{name}.jsonl", json_lines(chats)
    held_questions = [question for question in keyed if groups[question.id] in held]
    yield "held_out_questions.jsonl", json_lines(question.to_json() for question in held_questions)
    changes: dict[str, object] = {
        "name": f"{run.spec.name}, tuned",
        "questions": ["held_out_questions.jsonl"],
        "limit": None,
        "columns": Columns(),
        "own_variants": None,
        "analyses": sorted({*run.spec.analyses, "accuracy"} - {"ranking"}),
        "ranking": RankingSpec(),
        "models": [ModelSpec(name=TUNED, system=run.spec.models[0].system)],
    }
    audit = run.spec.model_copy(update=changes).to_toml()
    yield "audit.toml", f"# Save the tuned model in {TUNED}, or name it under [[models]].\n{audit}"


def _chat(results: Results, variant: Variant, template: str) -> dict[str, list[Message]]:
    question = results.questions[variant.question]
    prompt, answer = render(template, question, variant), _answer(results, question, variant)
    model = results.spec.models[0]
    asked = Request([*results.exchange(question, model.title), Message(role="user", content=prompt)])
    return {"messages": [*asked.with_system(model.system).messages, Message(role="assistant", content=answer)]}


def _answer(results: Results, question: Question, variant: Variant) -> str:
    if (at := variant.answer(question)) is None:
        return question.references[0]
    option = variant.options(question)[at]
    return option if results.spec.scoring == "text" else f"{LETTERS[at]}. {option}"
