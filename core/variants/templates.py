"""Templates: the text around a question."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ..assets import load_asset
from ..errors import InputError, check_name, shorten, suggest
from ..records import LETTERS, Question, Variant

PLACEHOLDER = "{question}"


@dataclass(frozen=True)
class Template:
    text: str
    about: str


BUILT_IN = {name: Template(**fields) for name, fields in load_asset("templates.toml").items()}


def template_title(name: str) -> str:
    """Of a built-in one."""
    return name.replace("_", " ").capitalize()


def question_block(text: str, context: str | None, options: Sequence[str] = ()) -> str:
    """What `{question}` stands for."""
    lines = [f"{letter}. {option}" for letter, option in zip(LETTERS, options, strict=False)]
    return "\n".join([*([context] if context else []), text, *lines])


def as_put(question: Question) -> str:
    """A question for a person to read, after any earlier turns."""
    earlier = [
        f"{said['role'].capitalize()}: {said['content']}" for said in question.history if said["role"] != "system"
    ]
    return "\n\n".join([*earlier, question_block(question.text, question.context, question.options)])


def wordings(question: Question, variant: Variant, with_options: bool = False) -> tuple[str, str]:
    """A question and its variant, to be read side by side. The options are given anyway where they are what differs."""
    shown = with_options or bool(variant.order)
    before = question_block(question.text, question.context, question.options if shown else ())
    after = question_block(variant.text, variant.context, variant.options(question) if shown else ())
    return before, after


def render(template: str, question: Question, variant: Variant | None = None) -> str:
    """The exact prompt. Only `{question}` is a placeholder, so any other brace is sent as typed."""
    if question.options:  # Words that follow on the same line would read as part of the last option.
        template = re.sub(rf"(?<={re.escape(PLACEHOLDER)}) *(?=[^\s])", "\n", template)
    wording, options = (variant, variant.options(question)) if variant else (question, question.options)
    return template.replace(PLACEHOLDER, question_block(wording.text, wording.context, options))


def check_template(name: str, text: str) -> None:
    check_name(name, "template")
    if name in BUILT_IN:
        raise InputError(f'"{name}" is the name of a built-in template. Give yours another.')
    if PLACEHOLDER not in text:
        raise InputError(f'The template "{name}" has no {PLACEHOLDER}. Write it where the question belongs.')


def choose_templates(names: list[str], custom: dict[str, str]) -> dict[str, str]:
    """The text of each named template."""
    for name, text in custom.items():
        check_template(name, text)
    known = {name: template.text for name, template in BUILT_IN.items()} | custom
    for name in names:
        if name not in known:
            raise InputError(f'templates: there is no template "{shorten(name)}". {suggest(name, known)}')
    return {name: known[name] for name in names}
