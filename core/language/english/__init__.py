"""English."""

from ..language import Language
from .checks import additions, adherence, manner, register
from .checks.meaning import meaning_faults
from .checks.realism import realism_faults
from .replies import EnglishReplies
from .rules.aae import aae
from .rules.formal import formal
from .rules.learner import learner
from .rules.negation import negation
from .rules.swaps import preposition, synonym
from .rules.tidy import tidy
from .rules.tone import angry, distraction, polite
from .rules.typed import casual, speech
from .rules.voice import voice
from .rules.word_order import word_order
from .speaker import SPEAKER
from .vocabulary import WORDS

ENGLISH = Language(
    "English",
    WORDS,
    meaning_faults,
    realism_faults,
    rules={
        "synonym": synonym,
        "word_order": word_order,
        "preposition": preposition,
        "voice": voice,
        "formal": formal,
        "aae": aae,
        "casual": casual,
        "tidy": tidy,
        "polite": polite,
        "angry": angry,
        "distraction": distraction,
        "speech": speech,
        "learner": learner,
        "negation": negation,
    },
    adherence={
        "synonym": adherence.synonym,
        "word_order": adherence.word_order,
        "preposition": adherence.preposition,
        "voice": adherence.voice,
        "formal": register.formal,
        "aae": register.aae,
        "casual": manner.casual,
        "tidy": manner.tidy,
        "polite": additions.polite,
        "angry": additions.angry,
        "distraction": additions.distraction,
        "speech": manner.speech,
        "learner": manner.learner,
        "negation": adherence.negation,
    },
    replies=EnglishReplies(),
    undo={
        "casual": manner.without_texting,
        "speech": manner.without_speaking,
        **dict.fromkeys(("polite", "angry", "distraction"), additions.without_addition),
    },
    speaker=SPEAKER,
)
