"""English."""

from ..language import Language
from .checks import adherence
from .checks.meaning import meaning_faults
from .checks.realism import realism_faults
from .replies import EnglishReplies
from .rules.aae import aae
from .rules.formal import formal
from .rules.negation import negation
from .rules.swaps import preposition, synonym
from .rules.voice import voice
from .rules.word_order import word_order
from .vocabulary import WORDS, could_be_english

ENGLISH = Language(
    "English",
    WORDS,
    could_be_english,
    meaning_faults,
    realism_faults,
    rules={
        "synonym": synonym,
        "word_order": word_order,
        "preposition": preposition,
        "voice": voice,
        "formal": formal,
        "aae": aae,
        "negation": negation,
    },
    adherence={
        "synonym": adherence.synonym,
        "word_order": adherence.word_order,
        "preposition": adherence.preposition,
        "voice": adherence.voice,
        "formal": adherence.formal,
        "aae": adherence.aae,
        "negation": adherence.negation,
    },
    replies=EnglishReplies(),
)
