"""The words of a question that its answer is taken from. If they changed, the key would no longer be right."""

import re

from ..language import question_language
from ..records import Question
from .templates import question_block


def answer_spans(question: Question) -> list[str]:
    """Each reference that stands in the question or its passage, to be protected like an analyst's term.

    Where a reference puts their words in another order, as a sorted list does, each word is protected.
    """
    return [
        span for reference in (*question.references, *question.last_references) for span in _in(question, reference)
    ]


def option_spans(question: Question) -> list[str]:
    """The same for all the options, so that none stands out. Only a passage can hold what an option refers to."""
    return [span for option in question.options for span in _in(question, option)] if question.context else []


def _in(question: Question, answer: str) -> list[str]:
    text = question_block(question.text, question.context).lower()
    present, words = re.findall(r"\w+", text), re.findall(r"\w+", answer.lower())
    content = list(filter(question_language(question).words.is_content, words))
    if whole := words and re.search(r"\b" + r"\W+".join(words) + r"\b", text):
        return [whole[0]] if content or question.context else []
    # A sentence that only echoes a question ("Veins do appear blue") takes nothing from it.
    is_taken = question.context or len(content) == len(words)
    return content if is_taken and set(content) <= set(present) else []
