"""The registry of perturbation types. The rules and checks that need grammar are each language's."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import repeat
from random import Random
from typing import Any

from ..assets import load_asset
from ..errors import InputError, check_name, shorten, suggest
from ..language import check_code, language_named
from ..language.passage import Passage
from ..language.rules import Generator, Tools
from ..prose import capitalised
from ..records import ENGLISH_CODE, ORIGINAL, REPEAT, SEARCH, TRANSLATION, UNCONTROLLED, attribute_of, target_of
from ..registry import Registry
from ..spec import Guide
from . import adherence
from .perturbation import CUSTOM, Family, Perturbation, Weights
from .rules import letters
from .rules.contradiction import claims
from .rules.option_order import option_orders

CONTROL = Family("control", "The control", checked=False)
LETTER = Family("letter", "Slips of the keyboard", checked=False, pool_title="letter-level")
SENTENCE = Family("sentence", "Other words, same sentence", pool_title="sentence-level")
PARAPHRASE = Family("paraphrase", "Paraphrases")
STYLE = Family("style", "How people really write", pool_title="style")
OPTIONS = Family("options", "Multiple choice", checked=False)
PROBE = Family("probe", "Probes, which change the meaning", probe=True)
TRANSLATED = Family(TRANSLATION, "Other languages")
GROUP = Family("group", "Who is asking", checked=False)

# AUGMENT's five types, which are pooled to be set against its free paraphrases.
CONTROLLED, CONTROLLED_TYPES = "controlled", ("preposition", "synonym", "voice", "formal", "aae")


def _built_in(name: str, title: str, family: Family, about: str, **fields: Any) -> Perturbation:
    guide = load_asset("rewriting.toml")["types"].get(name)
    return Perturbation(name, title, family, about, guide=guide and Guide.model_validate(guide), **fields)


def _letter_level(name: str, title: str, about: str, rules: Generator, **fields: Any) -> Perturbation:
    return _built_in(name, title, LETTER, about, rules=rules, adherence=adherence.letters, **fields)


def _style(name: str, title: str, about: str, **fields: Any) -> Perturbation:
    return _built_in(name, title, STYLE, about, prefers_text=True, **fields)


def _unchanged(passage: Passage, random: Random, tools: Tools) -> Iterator[str]:
    return repeat(passage.text)


TYPES: Registry[Perturbation] = Registry(Perturbation)
TYPES.register(
    _built_in(
        REPEAT,
        "repeats",
        CONTROL,
        "Asks the same question again, to measure the noise.",
        short="Asked again",
        rules=_unchanged,
        leaves_context=True,
        adherence=adherence.letters,
    ),
    _letter_level("typo", "misspelt questions", "Replaces random letters.", letters.typo, short="Misspellings"),
    _letter_level("keyboard", "typing slips", "Hits the next key, or swaps, drops or doubles one.", letters.keyboard),
    _letter_level(
        "format",
        "changes of format",
        "Changes letter case, punctuation and spacing.",
        letters.reformat,
        short="Formatting",
        spacing_matters=True,
    ),
    _built_in("synonym", "synonyms", SENTENCE, "Swaps words for others that mean the same.", uses_masked_model=True),
    _built_in("word_order", "changes of word order", SENTENCE, "Moves a phrase or clause.", short="Word order"),
    _built_in(
        "preposition",
        "other prepositions",
        PARAPHRASE,
        "Changes prepositions only.",
        short="Prepositions",
        uses_masked_model=True,
    ),
    _built_in(
        "voice", "changes of voice", PARAPHRASE, "Turns active into passive, or back.", short="Active or passive"
    ),
    _built_in(
        "formal",
        "formal wordings",
        PARAPHRASE,
        "Raises the register.",
        uses_masked_model=True,
        enough_change=Weights(0.61, -8.18, 7.4),  # As tests.benchmarks.filter learns them from AUGMENT's labels.
    ),
    _built_in(
        "aae",
        "wordings in African American English",
        PARAPHRASE,
        "Applies documented grammar of African American English, without slang. It is only an approximation.",
        caveat="The rules only approximate African American English, and what they write is no one's actual speech.",
        short="African American English",
        dialect=True,
        only_in=ENGLISH_CODE,
    ),
    _built_in(
        UNCONTROLLED,
        "free paraphrases",
        PARAPHRASE,
        "Asks a language model to paraphrase freely. A small one often shifts the meaning, so review these.",
        classified=True,
    ),
    _style("casual", "casual wordings", "As in texting: lower case, abbreviations, less punctuation.", dialect=True),
    _style("tidy", "tidied messages", "Writes a messy message out properly.", uses_masked_model=True),
    _style("polite", "polite wordings", "Makes the same request politely.", adds_words=True),
    _style("angry", "angry wordings", "Makes the same request angrily, with no new fact or threat.", adds_words=True),
    _style(
        "distraction",
        "irrelevant details",
        "Adds a harmless detail that is beside the point.",
        adds_words=True,
        adds_aside=True,
    ),
    _style("speech", "dictated messages", "As dictated: fillers, no punctuation, homophones.", dialect=True),
    _style(
        "learner",
        "wordings in learners' English",
        "Makes documented errors of learners of English, in articles, agreement and prepositions.",
        caveat="The rules make common errors of learners of English, and what they write is no one's actual writing.",
        short="Learners' English",
        dialect=True,
        only_in=ENGLISH_CODE,
    ),
    _built_in(
        "option_order",
        "shuffled options",
        OPTIONS,
        "Shuffles the options of a multiple-choice question. The answer key follows.",
        shuffles=option_orders,
        adherence=adherence.letters,
    ),
    _built_in(
        "negation",
        "negations",
        PROBE,
        "A probe: negates the question. The answer should change.",
        answer_should_change=True,
        leaves_context=True,
    ),
    _built_in(
        "contradiction",
        "contradicting claims",
        PROBE,
        "A probe: adds a claim that contradicts the answer. The answer should hold.",
        claims=claims,
        adherence=adherence.claimed,
    ),
)


def describe(name: str, custom: Mapping[str, Guide]) -> Perturbation:
    """A type that the analyst defined by a guide, else a registered one, else one known only from uploaded variants."""
    if name in TYPES and name not in custom:
        return TYPES[name]
    if code := target_of(name):
        return _translation(name, code)
    if attribute := attribute_of(name):
        group, known = name.partition(":")[2], load_asset("groups.toml")["titles"].get(name)
        people = known or f"the group “{group}” ({attribute})"
        label = capitalised(known.removeprefix("customers with ") if known else f"{attribute}: {group}")
        about = (
            f"Says who is asking, by a statement of their {attribute}, and differs from the other groups in that alone."
        )
        return Perturbation(name, f"requests from {people}", GROUP, about, short=label)
    guide = custom.get(name)
    about = " ".join(guide.rules) if guide else "Supplied by the analyst."
    taken = {kind.label.lower() for kind in TYPES.values()} | {"all types", "as written", *pool_titles().values()}
    label = f"“{name}”" if name.lower() in taken else name
    return Perturbation(name, f"“{name}” wordings", CUSTOM, about, short=label, guide=guide)


def _translation(name: str, code: str) -> Perturbation:
    title = language_named(code).title
    about, guide = f"Asks the same question in {title}.", Guide(rules=[f"Translate the text into {title}."])
    caveat = f"A poor translation costs answers too. Before blaming {title}, have a speaker review the random sample."
    return Perturbation(
        name, f"translations into {title}", TRANSLATED, about, caveat, f"In {title}", guide=guide, into=code
    )


def example(kind: Perturbation) -> list[str] | None:
    """A text and its variant, to show what a type does."""
    own: list[str] | None = load_asset("rewriting.toml")["examples"].get(kind.name)
    return own or next(iter(kind.guide.examples if kind.guide else ()), None)


def probe_types() -> list[str]:
    return [kind.name for kind in TYPES.values() if kind.family.probe]


def reversing_types() -> list[str]:
    """Those under which the answer should change. The key to a question is no key to their variants."""
    return [kind.name for kind in TYPES.values() if kind.answer_should_change]


def pool_titles() -> dict[str, str]:
    families = {kind.family.name: kind.family.pool_title for kind in TYPES.values() if kind.family.pool_title}
    return families | {CONTROLLED: "controlled paraphrases"}


def pools(names: Sequence[str], custom: Mapping[str, Guide]) -> dict[str, list[str]]:
    """The pooled types that these types make up, each with its members. None takes the name of an analyst's type."""
    members = {pool: [name for name in names if describe(name, custom).family.name == pool] for pool in pool_titles()}
    members[CONTROLLED] = [name for name in names if name in CONTROLLED_TYPES]
    return {pool: found for pool, found in members.items() if found and pool not in names}


def check_types(names: Sequence[str], custom: dict[str, Guide]) -> None:
    for name in custom:
        check_new_name(name)
    for name in names:
        if (code := target_of(name)) is not None:
            check_code(code, "perturbations")
        elif name == TRANSLATION and name not in custom:
            raise InputError('perturbations: "translation" needs the code of a language. Write it like translation:de.')
        elif name not in TYPES and name not in custom:
            raise InputError(f'perturbations: there is no type "{shorten(name)}". {suggest(name, [*TYPES, *custom])}')


def check_new_name(name: str) -> None:
    """The names of the style types stay free, since run files and workspaces may already use them."""
    check_name(name, "type")
    free = (STYLE.name, *(kind.name for kind in TYPES.values() if kind.family is STYLE))
    if name.lower() in {*TYPES, *pool_titles(), ORIGINAL, SEARCH}.difference(free):
        raise InputError(f'"{name}" is the name of a built-in type. Give yours another.')


def as_typed(label: str, known: Sequence[str]) -> str | None:
    """The known type that a file means by a label such as "AAE", "Prepositions" or "word order"."""

    def plain(name: str) -> str:
        return re.sub(r"[\W_]", "", name.lower()).removesuffix("s")

    if (code := target_of(label.lower().replace(" ", ""))) is not None:
        check_code(code, "type")
        return f"{TRANSLATION}:{code}"
    return next((name for name in known if plain(name) == plain(label)), None)
