"""Answers that the analyst already has, as the responses of a run in which only the judge works."""

from collections.abc import Sequence
from typing import NamedTuple

from ...errors import InputError, shorten
from ...models.answers import read_answer
from ...models.interface import Reply
from ...prose import counted
from ...readers.contestants import GivenAnswer, read_answers
from ...readers.table import Table
from ...records import Question, Response
from ...variants.making import original

_FAILED = "$ERROR$"  # What FastChat writes for a call that failed.


class Given(NamedTuple):
    questions: list[Question]
    models: list[str]
    responses: dict[str, list[Response]]
    warnings: list[str]


def read_given(tables: Sequence[Table], questions: list[Question], template: str, refusals: Sequence[str]) -> Given:
    """An answer names its question by id or by text. Without `questions`, the answers must hold their texts."""
    answers = [answer for table in tables for answer in read_answers(table)]
    questions = questions or _questions_in(answers)
    known = {question.text: question for question in questions} | {question.id: question for question in questions}
    seen: dict[tuple[str, str, int], GivenAnswer] = {}
    responses: dict[str, list[Response]] = {}
    strays = []
    for answer in answers:
        question = known.get(answer.question) or known.get(answer.prompt)
        if question is None or answer.turn > len(question.follow_ups):
            strays.append(answer)
        elif (earlier := seen.setdefault((question.id, answer.model, answer.turn), answer)).text != answer.text:
            raise InputError(
                f'{answer.place}: {shorten(answer.model)} has already answered "{shorten(answer.question, 40)}" in '
                f"another way ({earlier.place}). Keep one answer for each question and model."
            )
        elif earlier is answer and answer.text not in ("", _FAILED):
            prompt = [question.text, *question.follow_ups][answer.turn]
            text, state = read_answer(Reply(answer.text), refusals)
            place = (original(question).id, answer.model, template, 0, 0)
            response = Response(*place, prompt, answer.text, text, state, turn=answer.turn)
            responses.setdefault(question.id, []).append(response)
    if not responses:
        raise InputError(
            f"{answers[0].place}: no answer belongs to any of the questions. This one is to "
            f'"{shorten(answers[0].question)}", and the first question has the id "{questions[0].id}". '
            "Choose the questions that were answered."
        )
    warnings = [warning for table in tables for warning in table.warnings]
    if strays:
        count = counted(len(strays), "answer")
        warnings.append(f"Left out, as their question or turn is not in the set: {count}, first {strays[0].place}.")
    models = list(dict.fromkeys(model for _, model, _ in seen))
    return Given([question for question in questions if question.id in responses], models, responses, warnings)


def _questions_in(answers: list[GivenAnswer]) -> list[Question]:
    turns: dict[str, dict[int, GivenAnswer]] = {}
    for answer in answers:
        if not answer.prompt:
            raise InputError(
                f'{answer.place}: the judge needs the text of question "{shorten(answer.question)}". '
                'Give the questions as well, or add a "question" column that holds it.'
            )
        turns.setdefault(answer.question, {}).setdefault(answer.turn, answer)
    questions = []
    for number, (name, own) in enumerate(turns.items(), 1):
        first, *later = (own[turn] for turn in sorted(own))
        id_, follow_ups = str(number) if name == first.prompt else name, [answer.prompt for answer in later]
        questions.append(Question(id_, first.prompt, subset=first.category or None, follow_ups=follow_ups))
    return questions
