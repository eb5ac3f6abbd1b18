"""A little Estonian."""

from core.language.change import Fault
from core.language.language import Language
from core.language.words import Words


class EstonianWords(Words):
    code = "et"
    keyboard = ("qwertyuiopüõ", "asdfghjklöä", "zxcvbnm")
    negations = frozenset(("ei", "mitte"))
    openers = frozenset(("miks",))


def synonym(passage, random, tools):
    yield passage.text.replace("kata", "hüvita")
    yield passage.text.replace("ei kata", "hüvitab")


def meaning(change):
    if any(map(change.old.vocabulary.is_negation, change.removed + change.added)):
        yield Fault("Eitus on kadunud.", certain=True)


ESTONIAN = Language("Estonian", EstonianWords(), meaning, rules={"synonym": synonym})
