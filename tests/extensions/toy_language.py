"""A little German."""

from core.language.change import Fault
from core.language.language import Language
from core.language.words import Words


class GermanWords(Words):
    code = "de"
    keyboard = ("qwertzuiopü", "asdfghjklöä", "yxcvbnm")
    negations = frozenset(("nicht", "kein"))
    openers = frozenset(("ist",))


def synonym(passage, random, tools):
    yield passage.text.replace("gedeckt", "versichert")
    yield passage.text.replace("nicht gedeckt", "abgesichert")


def meaning(change):
    if any(map(change.old.vocabulary.is_negation, change.removed + change.added)):
        yield Fault("Eine Verneinung fehlt.", certain=True)


GERMAN = Language(
    "German", GermanWords(), lambda text: text.startswith("Ist "), meaning, lambda change: (), {"synonym": synonym}
)
