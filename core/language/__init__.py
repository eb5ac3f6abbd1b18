"""The registry of languages. Nothing outside this folder imports a language's own lists or rules."""

from ..registry import Registry
from .english import ENGLISH
from .language import Language

LANGUAGES: Registry[Language] = Registry(Language)
LANGUAGES.register(ENGLISH)


def language_of(text: str) -> Language:
    """The language that recognises a text. English, which only rules out what is plainly foreign, takes the rest."""
    others = (language for language in LANGUAGES.values() if language is not ENGLISH)
    return next((language for language in others if language.recognises(text)), ENGLISH)


def known_languages() -> str:
    return " or ".join(language.title for language in LANGUAGES.values())
