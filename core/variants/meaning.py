"""The rules of the meaning check that hold in any language: numbers, protected spans and the options' words."""

import re
from collections.abc import Iterator, Sequence

from ..language.change import Change, Fault, Wording, quoted, straighten
from ..language.passage import Passage
from ..language.words import Words

_PLAIN_NUMBER = re.compile(r"[(\"']?-?\d[\d,]*(?:\.\d+)?(?:-[a-z-]+)?[)\"']?")


def option_words(options: Sequence[str], vocabulary: Words) -> frozenset[str]:
    """The lemmas by which a model can match an option to the text. Small words count only in an option of no others."""
    texts = [Wording(Passage(option, vocabulary)) for option in options]
    return frozenset(word for text in texts for word in text.content or (text.lemmas if len(text.lemmas) < 3 else ()))


def option_faults(change: Change, words: frozenset[str]) -> Iterator[Fault]:
    """Losing a word that an option repeats can hide the answer, and gaining one can give it away."""
    old, new = set(change.old.lemmas), set(change.new.lemmas)
    if lost := sorted(words & (old - new)):
        yield Fault(f"An option repeats {quoted(lost)}, which is gone.")
    if gained := sorted(words & (new - old) - change.new.vocabulary.function_words):
        yield Fault(f"It brings in {quoted(gained)}, which an option holds.")


def literal_faults(change: Change) -> Iterator[Fault]:
    """Quotations, code, formulas, addresses, amounts with their signs, and the analyst's terms."""
    text, spans = change.old.passage.text, change.old.passage.literal_spans
    reached = 0
    for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):
        if end <= reached:  # It lies inside another.
            continue
        reached = end
        part = straighten(text[start:end]).removesuffix("'s")
        core = part.strip("\"'").rstrip(".,?!") if part[:1] in "\"'" else part.strip("," if "(" in part[1:] else "(),")
        kept = core in change.new.raw or core[:1].swapcase() + core[1:] in change.new.raw
        if not kept and not _PLAIN_NUMBER.fullmatch(part):
            yield Fault(f"“{core}” must stay as it is, and did not.", certain=True)


def number_faults(change: Change) -> Iterator[Fault]:
    vocabulary = change.old.vocabulary

    def without_vague(text: str) -> str:
        text = re.sub(r"\{\{\w+\}\}", "", text)
        return re.sub(r"\w+", lambda word: "" if word[0].lower() in vocabulary.vague_numbers else word[0], text)

    old, new = without_vague(change.old.raw), without_vague(change.new.raw)
    lost = vocabulary.numbers(old) - vocabulary.numbers(change.new.raw)
    gained = vocabulary.numbers(new) - vocabulary.numbers(change.old.raw)
    if vocabulary.pair_words.intersection(re.findall(r"\w+", f"{old} {new}".lower())) and not (lost and gained):
        lost, gained = lost - {2}, gained - {2}
    before, after = (", ".join(sorted(map(str, numbers))) for numbers in (lost, gained))
    if lost and gained:
        yield Fault(f"The number {before} became {after}.", certain=True)
    elif lost or gained:
        in_digits = bool(re.search(r"\d", old + new))
        yield Fault(f"The number {before or after} was {'lost' if lost else 'added'}.", certain=in_digits)
