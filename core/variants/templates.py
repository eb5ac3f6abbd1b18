"""Templates: the text around a question."""

from dataclasses import dataclass

from ..assets import load_asset
from ..errors import InputError, check_name, shorten, suggest

PLACEHOLDER = "{question}"


@dataclass(frozen=True)
class Template:
    text: str
    about: str


BUILT_IN = {name: Template(**fields) for name, fields in load_asset("templates.toml").items()}


def question_block(text: str, context: str | None) -> str:
    """What `{question}` stands for."""
    return f"{context}\n{text}" if context else text


def render(template: str, text: str, context: str | None = None) -> str:
    """The exact prompt. Only `{question}` is a placeholder, so any other brace is sent as typed."""
    return template.replace(PLACEHOLDER, question_block(text, context))


def check_template(name: str, text: str) -> None:
    check_name(name, "template")
    if name in BUILT_IN:
        raise InputError(f'"{name}" is the name of a built-in template. Give yours another.')
    if PLACEHOLDER not in text:
        raise InputError(f'The template "{name}" has no {PLACEHOLDER}. Write it where the question belongs.')


def choose_templates(names: list[str] | None, custom: dict[str, str]) -> dict[str, str]:
    """The text of each named template; by default, the built-in eight."""
    for name, text in custom.items():
        check_template(name, text)
    known = {name: template.text for name, template in BUILT_IN.items()} | custom
    for name in names or []:
        if name not in known:
            raise InputError(f'templates: there is no template "{shorten(name)}". {suggest(name, known)}')
    return {name: known[name] for name in names or BUILT_IN}
