"""What a language brings: its words, its generators by rules, and its part of the three checks."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from .change import Adherence, Change, Fault, Undo
from .replies import ReplyRules
from .rules import Generator
from .speaker import Speaker
from .words import Words


@dataclass(frozen=True)
class Language:
    """`rules` and `adherence` are by type, and take the place of the type's own. So is `undo`, for the types whose
    own change would be taken for a fault of meaning.

    `meaning` and `realism` find the faults that take grammar to see. Those that hold in any language are found anyway.
    Without `meaning`, the checks go by multilingual models. Without `replies`, so does the meaning scorer.
    """

    title: str
    words: Words
    meaning: Callable[[Change], Iterable[Fault]] | None = None
    realism: Callable[[Change], Iterable[Fault]] = lambda change: ()
    rules: Mapping[str, Generator] = field(default_factory=dict)
    adherence: Mapping[str, Adherence] = field(default_factory=dict)
    replies: ReplyRules | None = None
    undo: Mapping[str, Undo] = field(default_factory=dict)
    speaker: Speaker = field(default_factory=Speaker)

    @property
    def name(self) -> str:
        return self.words.code
