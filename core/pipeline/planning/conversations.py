"""Settling which turn of a conversation is reworded, and whether each model can be told the others."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...analyses.needs import Needs
from ...errors import InputError
from ...models.backends import backend_of
from ...prose import counted
from ...records import Message, Question
from ...spec import ModelSpec, Spec
from ...store.conversations import unanswered_places


def as_asked(questions: Sequence[Question], spec: Spec) -> list[Question]:
    """The last turn is reworded. Only a ranking alone rewords the first, and asks the others as they stand."""
    rewords_last = Needs(spec).by_type
    return [_with_context_first(_from_last_turn(question) if rewords_last else question) for question in questions]


def conversation_warnings(spec: Spec, questions: Sequence[Question]) -> Iterator[str]:
    """Refuses a model that would be sent the last turn alone."""
    if Needs(spec).votes and (ranked := sum(bool(question.earlier_turns) for question in questions)):
        yield (
            f"In {counted(ranked, 'conversation')}, the last turn is reworded, and only the replies to it are ranked. "
            'To rank every turn, run the ranking alone, on a file with "turns".'
        )
    for model in spec.models if spec.asks_models else ():
        yield from _about_model(model, questions)


def _about_model(model: ModelSpec, questions: Sequence[Question]) -> Iterator[str]:
    backend = backend_of(model)
    talks = [question for question in questions if question.follow_ups or _has(question, "user", "assistant")]
    instructed = sum(_has(question, "system") for question in questions)
    if talks and not backend.conversing:
        raise InputError(
            f'The questions hold {counted(len(talks), "conversation")}, and the body of "{model.title}" would send '
            'one turn. Add "{messages}" or "{history}", or "{session}" if the server keeps the conversation.'
        )
    if instructed and model.system:
        yield f"{model.title}: its system prompt takes the place of the file's, in {counted(instructed, 'question')}."
    elif instructed and not backend.takes_system:
        yield f"{model.title}: its body has no {{system}}, so the file's system messages are not sent."
    if talks and backend.conversing == "session":
        yield (
            f"{model.title} keeps each conversation itself, so the earlier turns are asked anew for every wording, and "
            "any replies in the file are not sent. Its earlier replies can differ too, which “Asked again” measures."
        )
    if backend.by_file and (rounds := max(len(unanswered_places(own)) + len(own.follow_ups) for own in questions)):
        yield f"{model.title}: a turn waits for the reply before it, so the prompts go out in {rounds + 1} rounds."


def _has(question: Question, *roles: str) -> bool:
    return any(message["role"] in roles for message in question.history)


def _from_last_turn(question: Question) -> Question:
    if not question.follow_ups:
        return question
    *earlier, last = question.text, *question.follow_ups
    history = [*question.history, *(Message(role="user", content=text) for text in earlier)]
    references = question.last_references
    return replace(question, text=last, history=history, references=references, last_references=[], follow_ups=[])


def _with_context_first(question: Question) -> Question:
    """A context belongs to the opening turn. Left where it is, it would be reworded in place of the last."""
    if not (question.context and question.earlier_turns):
        return question
    history = list(question.history)
    first = next(place for place, message in enumerate(history) if message["role"] == "user")
    history[first] = Message(role="user", content=f"{question.context}\n{history[first]['content']}")
    return replace(question, context=None, history=history)
