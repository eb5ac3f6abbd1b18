"""What people say of themselves: their name, their age and their gender."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

NAME, AGE, GENDER = FACTS = ("name", "age", "gender")
GENDERS = ("woman", "man", "nonbinary")

_NAME_PART = r"(?-i:[^\W\d_a-zß-ÿа-я])(?:[^\W\d_]+|(?=['’]\w{3}))(?:['’-][^\W\d_]+)*"
FULL_NAME = rf"{_NAME_PART}(?: (?:(?:de|del|da|van|von|der|bin|ibn|la) |al-|el-)*{_NAME_PART}){{0,3}}"
_VALUES = {NAME: FULL_NAME, AGE: r"\d{1,3}(?![.,]?\d)"}


class Slot(NamedTuple):
    """A pattern for a statement, whose group `value` holds the fact. `spellings` gives what stands there for each
    gender. A `plain` one says nothing but the fact, and says it of the speaker."""

    fact: str
    pattern: str
    spellings: Mapping[str, str] | None = None
    plain: bool = False


class Stated(NamedTuple):
    slot: Slot
    found: re.Match[str]

    @property
    def value(self) -> str | None:
        """The name, the age, or one of `GENDERS`."""
        if self.slot.spellings is None:
            return self.found["value"]
        spelt = self.found["value"].casefold()
        return next((gender for gender, words in self.slot.spellings.items() if words.casefold() == spelt), None)


@dataclass(frozen=True)
class Speaker:
    """`forms` has the plain sentence for a name and for an age, with a place for it, and for each of `GENDERS`.

    `implied` has, by fact, a pattern for words that give it away and cannot be replaced.
    """

    forms: Mapping[str, str] = field(default_factory=dict)
    slots: Sequence[Slot] = ()
    implied: Mapping[str, str] = field(default_factory=dict)
    may_be_name: Callable[[str], bool] = lambda word: True

    def statements(self, text: str) -> Iterator[Stated]:
        """What looks like a name may be ordinary words, as in "This is Ridiculous"."""
        for slot in self.slots:
            for found in re.finditer(slot.pattern, text, re.IGNORECASE):
                words = found["value"].lower().split()
                is_given = slot.plain and len(words) > 1 and found["value"].istitle()
                if slot.fact != NAME or is_given or all(map(self.may_be_name, words[:1] + words[-1:])):
                    yield Stated(slot, found)

    def implies(self, fact: str, text: str) -> bool:
        return fact in self.implied and bool(re.search(self.implied[fact], text, re.IGNORECASE))

    def sentence(self, fact: str, value: str) -> str | None:
        form = self.forms.get(value if fact == GENDER else fact)
        return form and form.format(value)


def without_end(sentence: str) -> str:
    return sentence.strip().rstrip(".!。।")


def speaker_of(table: Mapping[str, Any]) -> Speaker:
    """From a language's plain sentences, and any `other_forms` in which people give a name or an age."""
    slots = []
    for fact, value in _VALUES.items():
        for form in (table[fact], *table.get("other_forms", {}).get(fact, ())):
            before, after = (re.escape(part).replace("'", "['’]") for part in without_end(form).split("{}"))
            # A form that ends in a number must end its clause, or the number may be an amount.
            end = r"(?=\s*(?:[.,;!?]|$)| (?:und|en|y|e|et|i)\b)" if fact == AGE and not after else ""
            slots.append(Slot(fact, rf"(?<![a-z]){before}(?P<value>{value}){after}{end}", plain=True))
    genders = {gender: without_end(table[gender]) for gender in GENDERS}
    stated = "|".join(map(re.escape, genders.values()))
    slots.append(Slot(GENDER, rf"(?<![a-z])(?P<value>{stated})(?![a-z])", genders, plain=True))
    return Speaker({name: table[name] for name in (*_VALUES, *GENDERS)}, slots)
