"""The letter-level types: `typo`, `keyboard` and `format`."""

import re
import unicodedata
from collections.abc import Iterator
from random import Random
from statistics import mode

from ...language.passage import Passage
from ...language.rules import Edit, Tools, apply_edits
from ...language.words import WORD, Words, script_of

# Each row of a keyboard sits half a key to the right of the one above.
_AROUND = ((0, -1), (0, 1), (-1, 0), (-1, 1), (1, -1), (1, 0))


def typo(passage: Passage, random: Random, tools: Tools) -> Iterator[str]:
    """Replace a share of the unprotected letters, at least one, by other letters."""
    vocabulary, alphabet = passage.vocabulary, _alphabet(passage)
    letters = [(word, at) for word in _typable(passage) for at, letter in enumerate(word[0]) if letter.isalpha()]
    while letters:
        spellings: dict[tuple[int, int], str] = {}
        for word, at in random.sample(letters, _how_many(len(letters), tools)):
            spelt = spellings.get(word.span(), word[0])
            others = alphabet.replace(spelt[at].lower(), "")
            slips = [spelt[:at] + _cased(other, spelt[at]) + spelt[at + 1 :] for other in others]
            spellings[word.span()] = _harmless_choice(slips, spelt, vocabulary, random)
        yield apply_edits(passage.text, [(*span, spelt) for span, spelt in spellings.items()])


def keyboard(passage: Passage, random: Random, tools: Tools) -> Iterator[str]:
    """Make slips at the same rate as `typo`, at most one in a word: a neighbouring key, a swap, a drop or a double."""
    words = _typable(passage)
    count = min(len(words), _how_many(sum(len(word[0]) for word in words), tools))
    while words:
        chosen = random.sample(words, count)
        edits = [(*word.span(), _slip(word[0], passage.vocabulary, random)) for word in chosen]
        yield apply_edits(passage.text, edits)


def reformat(passage: Passage, random: Random, tools: Tools) -> Iterator[str]:
    """Change letter case, end punctuation or spacing, or several of them."""
    while passage.free_words:
        kinds = random.sample([_case, _punctuation, _spacing], random.randint(1, 3))
        yield apply_edits(passage.text, [edit for kind in kinds for edit in kind(passage, random)])


def neighbouring_keys(letter: str, rows: tuple[str, ...]) -> list[str]:
    """A letter with an accent and no key of its own is typed on the plain letter's."""
    keys = (letter, unicodedata.normalize("NFD", letter)[0])
    found = [
        (row, keys_in_row.index(key)) for key in keys for row, keys_in_row in enumerate(rows) if key in keys_in_row
    ]
    places = [(row + down, column + right) for row, column in found[:1] for down, right in _AROUND]
    return [rows[y][x] for y, x in places if 0 <= y < len(rows) and 0 <= x < len(rows[y])]


def _alphabet(passage: Passage) -> str:
    """The keyboard's letters or, where none is listed, those of the text's main script.

    A Chinese character or a Korean syllable is no letter: another would make another word.
    """
    if passage.vocabulary.alphabet:
        return passage.vocabulary.alphabet
    letters = [letter for word in WORD.findall(passage.text.lower()) for letter in word if letter.isalpha()]
    script = mode(map(script_of, letters)) if letters else ""
    own = {letter for letter in letters if script_of(letter) == script}
    return "".join(sorted(letter for letter in own if unicodedata.east_asian_width(letter) not in "WH"))


def _typable(passage: Passage) -> list[re.Match[str]]:
    scripts = set(map(script_of, _alphabet(passage)))
    words = (word for word in passage.free_words if len(word[0]) > 1)
    return [word for word in words if scripts.issuperset(map(script_of, word[0]))]


def _how_many(letters: int, tools: Tools) -> int:
    return max(1, round(letters * tools.typo_rate))


def _cased(letter: str, like: str) -> str:
    return letter.upper() if like.isupper() else letter


def _slip(word: str, vocabulary: Words, random: Random) -> str:
    at = random.randrange(len(word))
    before, letter, after = word[:at], word[at], word[at + 1 :]
    keys = neighbouring_keys(letter.lower(), vocabulary.keyboard)
    slips = [before + _cased(random.choice(keys), letter) + after] if keys else []
    slips.append(before + letter + letter.lower() + after)
    if len(word) > 2:
        slips.append(before + after)
    if after and after[0] != letter:
        slips.append(before + after[0] + letter + after[1:])
    return _harmless_choice(slips, word, vocabulary, random)


def _harmless_choice(slips: list[str], word: str, vocabulary: Words, random: Random) -> str:
    """A slip of one letter can spell a negation, a number, a term for a group of people or a coarse word."""

    def harms(slip: str) -> bool:
        return vocabulary.is_logic_word(slip) or not vocabulary.sensitive.isdisjoint((slip, slip.removesuffix("s")))

    return random.choice([slip for slip in slips if not harms(slip.lower())] or [word])


def _case(passage: Passage, random: Random) -> list[Edit]:
    change = random.choice([str.lower, str.lower, str.upper, str.capitalize])
    # Some letters, such as ß, do not come back from a change of case.
    words = [word for word in passage.free_words if change(word[0]).lower() == word[0].lower()]
    return [(*word.span(), change(word[0])) for word in words]


def _punctuation(passage: Passage, random: Random) -> list[Edit]:
    """Only the final mark changes, since a comma can carry meaning."""
    end = len(passage.text)
    mark = passage.text[-1]
    if mark in "?.!؟？。।" and passage.is_free(end - 1, end):
        return [(end - 1, end, random.choice(["", f" {mark}", "..." if mark == "." else mark * 2]))]
    return [(end, end, " ...")] if mark.isalpha() else []


def _spacing(passage: Passage, random: Random) -> list[Edit]:
    spaces = [space.span() for space in re.finditer(" ", passage.text) if passage.is_free(*space.span())]
    return [(*space, "  ") for space in random.sample(spaces, min(len(spaces), random.randint(1, 3)))]
