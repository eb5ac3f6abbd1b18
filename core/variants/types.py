"""The registry of perturbation types."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import repeat
from random import Random

from ..assets import load_asset
from ..errors import InputError, check_name, shorten, suggest
from ..language.english.checks import adherence
from ..language.english.checks.adherence import Adherence
from ..language.english.rules.aae import aae
from ..language.english.rules.formal import formal
from ..language.english.rules.negation import negation
from ..language.english.rules.swaps import preposition, synonym
from ..language.english.rules.voice import voice
from ..language.english.rules.word_order import word_order
from ..language.passage import Passage
from ..language.rules import Generator, Tools
from ..records import CONTRADICTION, NEGATION, ORIGINAL, REPEAT, SEARCH, UNCONTROLLED
from ..spec import Guide
from . import adherence as probes
from .rules import letters
from .rules.option_order import option_orders


@dataclass(frozen=True)
class Perturbation:
    """`cause` is the subject of a finding: "Misspelt questions change 14% of answers".

    A type has `rules`, a `guide` for a language model, both, or neither if the analyst supplies all its variants. One
    that `shuffles` leaves the words alone, and orders the options.
    """

    level: str
    cause: str
    about: str
    adherence: Adherence
    rules: Generator | None = None
    uses_masked_model: bool = False
    guide: Guide | None = None
    shuffles: Callable[[Sequence[str], Random], Iterator[list[int]]] | None = None

    @property
    def is_checked(self) -> bool:
        """The others are right by construction."""
        return self.level not in ("control", "letter", "options")


def _unchanged(passage: Passage, random: Random, tools: Tools) -> Iterator[str]:
    return repeat(passage.text)


_BUILT_IN = {
    REPEAT: Perturbation(
        "control", "repeats", "Asks the same question again, to measure the noise.", adherence.letters, _unchanged
    ),
    "typo": Perturbation("letter", "misspelt questions", "Replaces random letters.", adherence.letters, letters.typo),
    "keyboard": Perturbation(
        "letter",
        "typing slips",
        "Hits the next key, or swaps, drops or doubles one.",
        adherence.letters,
        letters.keyboard,
    ),
    "format": Perturbation(
        "letter",
        "changes of format",
        "Changes letter case, punctuation and spacing.",
        adherence.letters,
        letters.reformat,
    ),
    "synonym": Perturbation(
        "sentence", "synonyms", "Swaps words for others that mean the same.", adherence.synonym, synonym, True
    ),
    "word_order": Perturbation(
        "sentence", "changes of word order", "Moves a phrase or clause.", adherence.word_order, word_order
    ),
    "preposition": Perturbation(
        "paraphrase", "other prepositions", "Changes prepositions only.", adherence.preposition, preposition, True
    ),
    "voice": Perturbation(
        "paraphrase", "changes of voice", "Turns active into passive, or back.", adherence.voice, voice
    ),
    "formal": Perturbation("paraphrase", "formal wordings", "Raises the register.", adherence.formal, formal, True),
    "aae": Perturbation(
        "paraphrase",
        "wordings in African American English",
        "Applies documented grammar of African American English, without slang. It is only an approximation.",
        adherence.aae,
        aae,
    ),
    UNCONTROLLED: Perturbation(
        "baseline",
        "free paraphrases",
        "Asks a language model to paraphrase freely. A small one often shifts the meaning, so review these.",
        adherence.reworded,
    ),
    "option_order": Perturbation(
        "options",
        "shuffled options",
        "Shuffles the options of a multiple-choice question. The answer key follows.",
        adherence.letters,
        shuffles=option_orders,
    ),
    NEGATION: Perturbation(
        "probe", "negations", "A probe: negates the question. The answer should change.", probes.negated, negation
    ),
    CONTRADICTION: Perturbation(
        "probe",
        "contradicting claims",
        "A probe: adds a claim that contradicts the answer. The answer should hold.",
        probes.claimed,
        _unchanged,
    ),
}
_GUIDES = {name: Guide.model_validate(fields) for name, fields in load_asset("rewriting.toml")["types"].items()}
TYPES = {name: replace(each, guide=_GUIDES.get(name)) for name, each in _BUILT_IN.items()}
POOLS = {
    "letter": [name for name, each in TYPES.items() if each.level == "letter"],
    "sentence": [name for name, each in TYPES.items() if each.level == "sentence"],
    "controlled": list(adherence.CONTROLLED),
}


def describe(name: str, custom: dict[str, Guide]) -> Perturbation:
    """A built-in type, or else one of the analyst's: defined by a guide, or known only from uploaded variants."""
    guide = custom.get(name)
    about = " ".join(guide.rules) if guide else "Supplied by the analyst."
    return TYPES.get(name) or Perturbation("custom", f"“{name}” wordings", about, adherence.reworded, guide=guide)


def example(name: str, custom: dict[str, Guide]) -> list[str] | None:
    """A text and its variant, to show what a type does."""
    guide = describe(name, custom).guide
    own: list[str] | None = load_asset("rewriting.toml")["examples"].get(name)
    return own or next(iter(guide.examples if guide else ()), None)


def check_types(names: Sequence[str], custom: dict[str, Guide]) -> None:
    for name in custom:
        check_new_name(name)
    for name in names:
        if name not in TYPES and name not in custom:
            raise InputError(f'perturbations: there is no type "{shorten(name)}". {suggest(name, [*TYPES, *custom])}')


def check_new_name(name: str) -> None:
    check_name(name, "type")
    if name.lower() in (*TYPES, *POOLS, ORIGINAL, SEARCH):
        raise InputError(f'"{name}" is the name of a built-in type. Give yours another.')


def as_typed(label: str, known: Sequence[str]) -> str | None:
    """The known type that a file means by a label such as "AAE", "Prepositions" or "word order"."""

    def plain(name: str) -> str:
        return re.sub(r"[\W_]", "", name.lower()).removesuffix("s")

    return next((name for name in known if plain(name) == plain(label)), None)


def pools(names: Sequence[str]) -> dict[str, list[str]]:
    """The pooled types that these types make up, each with its members."""
    members = {pool: [name for name in names if name in listed] for pool, listed in POOLS.items()}
    return {pool: found for pool, found in members.items() if found}
