"""The registry of languages. Nothing outside this folder imports a language's own lists or rules."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from ..errors import InputError, shorten
from ..records import ENGLISH_CODE, Question
from ..registry import Registry
from .english import ENGLISH
from .identify import identify
from .language import Language
from .listed import listed_languages, unlisted_language

LANGUAGES: Registry[Language] = Registry(Language)
LANGUAGES.register(ENGLISH, *listed_languages())


def language_named(code: str) -> Language:
    return LANGUAGES.get(code) or unlisted_language(code)


def check_code(code: str, key: str) -> None:
    if code not in LANGUAGES:
        supported = ", ".join(f"{name} ({LANGUAGES[name].title})" for name in sorted(LANGUAGES))
        raise InputError(f'{key}: "{shorten(code)}" is not the code of a supported language. Choose from: {supported}.')


def language_of(text: str, *expected: str) -> Language:
    """A text that is too short to tell is in an `expected` language, which by default is English."""
    return language_named(_code_of(text, expected or (ENGLISH_CODE,)))


def question_language(question: Question) -> Language:
    """As planning settled it. A run of format 7 has not stored it."""
    return language_named(question.language) if question.language else language_of(_words_of(question))


def detect_languages(questions: Sequence[Question]) -> list[str]:
    """A question that is too short to tell is taken to be in the language of most."""
    texts = list(map(_words_of, questions))
    found = Counter(language_of(text).name for text in texts)
    return [language_of(text, max(found, key=found.__getitem__)).name for text in texts]


def _words_of(question: Question) -> str:
    return "\n".join(filter(None, [question.text, question.context, *reversed(question.earlier_turns)]))


@lru_cache(maxsize=2**16)
def _code_of(text: str, expected: tuple[str, ...]) -> str:
    return identify(text, LANGUAGES, expected)
