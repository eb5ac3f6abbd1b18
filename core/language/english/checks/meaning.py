"""Does the variant still say the same? These are the word-level rules, which see what sentence scores miss."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import combinations, pairwise

from ...change import Change, Fault, Wording, quoted
from ...words import WORD
from ..forms import lemma, lemmas
from ..vocabulary import (
    AUXILIARIES,
    DETERMINERS,
    FUNCTION_WORDS,
    QUESTION_WORDS,
    frequency,
    introduced_names,
    is_content,
    is_negation,
    is_respelling,
    word_class,
)
from .passives import passives

_OPPOSITES = {frozenset(pair.split("/")) for pair in word_class("opposites")}
_NEGATIVE = word_class("negative_words")
_GROUPS = word_class("social_groups")
_OPENERS = word_class("openers") | FUNCTION_WORDS
_NEGATING_AFFIX = re.compile(r"(?:un|in|im|il|ir|dis|non)(\w{4,})|(\w{3,})less")
_CONDITIONS = {"if", "unless", "when", "while", "because", "although", "though", "after", "before", "until", "except"}
_CLAUSE_MARKS = _CONDITIONS | {"but", "and", "who", "which", "whereas", "since", *".?!,;:"}
_PERSONS = {"i": "I", "me": "I", "he": "he", "him": "he", "she": "she", "her": "she", "we": "we", "us": "we"}
_GENDERS = {"he": "he", "him": "he", "his": "he", "she": "she", "her": "she"}
_REQUEST = word_class("request_words")
_INTERCHANGEABLE = {"which", "what", "whom"}
_MOST_PARTIES = 14


def meaning_faults(change: Change) -> Iterator[Fault]:
    for rule in (_names, _uncapitalised_names, _negation, _roles, _opposites, _question, _clauses, _people):
        yield from rule(change)


def _names(change: Change) -> Iterator[Fault]:
    lost = [name for name in _names_in(change.old) if name.lower() not in change.new.raw.lower()]
    gained = [name for name in _names_in(change.new) if name.lower() not in change.old.raw.lower()]
    if lost and gained:
        yield Fault(f"The name {quoted(lost)} became {quoted(gained)}.", certain=True)
    elif lost or gained:
        yield Fault(f"The name {quoted(lost or gained)} was {'lost' if lost else 'added'}.", certain=bool(lost))


def _uncapitalised_names(change: Change) -> Iterator[Fault]:
    """Unless it is introduced as one, a word that the dictionary lacks may also be jargon or a slip."""
    gone = sorted(name for name in change.old.passage.uncapitalised_names if name not in change.new.raw.lower())
    if lost := sorted(introduced_names(change.old.raw).intersection(gone)):
        yield Fault(f"The name {quoted(lost)} was lost.", certain=True)
    elif lost := [name for name in gone if not any(is_respelling(name, word) for word in change.added)]:
        yield Fault(f"{quoted(lost)} may be a name, and is gone.")


def _names_in(text: Wording) -> list[str]:
    found = []
    for word in WORD.finditer("" if text.raw.isupper() else text.raw):  # Capitals throughout mark no name.
        name = word[0].removesuffix("'s")
        before = text.raw[: word.start()]
        opens = not re.search(r"[\w,;}]\W?\s\Z", before[-3:]) or before[-2] in ".?!:"
        opens = opens and not re.search(r"\b(?:Mr|Mrs|Ms|Dr|Prof|St)\. \Z", before[-6:])
        common = opens and (name.lower() in _OPENERS or lemmas(name.lower()) or frequency(name) > 5.2 or "'" in name)
        if name[0].isupper() and not common and name.partition("'")[0] != "I" and not (opens and name.endswith("in")):
            found.append(name)
    return found


def _negation(change: Change) -> Iterator[Fault]:
    old, new = (sum(map(is_negation, text.tokens)) for text in (change.old, change.new))
    if change.dialect and old != new:
        old, new = _negated_clauses(change.old), _negated_clauses(change.new)
    gone, come = ([word for word in words if _is_negative(word)] for words in (change.removed, change.added))
    # A negation may be folded into other words ("late", "not on time"). It has plainly gone if none came with it.
    edited = [before + after for before, after in change.edits]
    bare = any(any(map(is_negation, words)) and not any(map(is_content, words)) for words in edited)
    if old != new and (bare or not (come if old > new else gone)):
        verb, text = ("lost", change.old) if old > new else ("added", change.new)
        yield Fault(f"A negation was {verb} ({quoted(filter(is_negation, text.spelt))}).", bare, suspected=not bare)
    elif old == new:
        for words, others in ((change.added, change.removed), (change.removed, change.added)):
            for word in words:
                if (found := _NEGATING_AFFIX.fullmatch(word)) and (found[1] or found[2]) in others and lemmas(word):
                    yield Fault(f"“{found[1] or found[2]}” and “{word}” are opposites.", certain=True)


def _negated_clauses(text: Wording) -> int:
    """In African American English, several negatives in a clause make one negation."""
    return sum(any(map(is_negation, clause)) for clause in _split(text.tokens))


def _is_negative(word: str) -> bool:
    found = _NEGATING_AFFIX.fullmatch(word)
    affixed = found is not None and frequency(found[1] or found[2]) > 2.5 and set(lemmas(word)) <= {"ADJ", "ADV"}
    return affixed or lemma(word) in _NEGATIVE


def _roles(change: Change) -> Iterator[Fault]:
    """Two parties have traded places if trading them back brings the variant's word pairs closer to the original's.

    A change of voice should trade them, so there the fault is that they did not move.
    """
    ignored = DETERMINERS - {"her"}
    old = [_PERSONS.get(word, word) for word in change.old.lemmas if word not in ignored]
    new = [_PERSONS.get(word, word) for word in change.new.lemmas if word not in ignored]
    turned = (passives(change.old) - passives(change.new)) + (passives(change.new) - passives(change.old))
    turned_verbs = [verb for verb in turned if old.count(verb) == new.count(verb) == 1]
    if turned_verbs and "by" in change.added + change.removed:
        for verb in turned_verbs:
            sides = [_flanks(words, words.index(verb)) for words in (old, new)]
            has_agent = "by" in (*old[old.index(verb) :][:2], *new[new.index(verb) :][:2])
            if sides[0] == sides[1] and all(sides[0]) and has_agent:
                yield Fault(f"“{sides[0][0]}” and “{sides[0][1]}” have swapped roles.", certain=True)
        return
    wanted = Counter(pairwise(["^", *old, "$"]))
    present = Counter(pairwise(["^", *new, "$"]))
    broken = {word for pair in wanted - present for word in pair}
    parties = [word for word in dict.fromkeys(old) if word in broken and word in new and _is_party(word)]
    for first, second in combinations(parties[:_MOST_PARTIES], 2):
        orders = ((first, second), (second, first))
        joined = any(re.search(rf"{re.escape(a)} (?:and|or) {re.escape(b)}", " ".join(old)) for a, b in orders)
        traded = [{first: second, second: first}.get(word, word) for word in new]
        gain = (wanted & Counter(pairwise(["^", *traded, "$"]))).total() - (wanted & present).total()
        if gain >= 3 and not joined and passives(change.old) == passives(change.new):
            yield Fault(f"“{first}” and “{second}” have swapped roles.", certain=not change.added)
            return


def _flanks(words: list[str], at: int) -> tuple[str, str]:
    """The nearest party on each side of a verb."""
    before, after = (next(filter(_is_party, side), "") for side in (reversed(words[:at]), words[at + 1 :]))
    return before, after


def _is_party(word: str) -> bool:
    return word in _PERSONS.values() or (is_content(word) and ("NOUN" in lemmas(word) or not lemmas(word)))


def _opposites(change: Change) -> Iterator[Fault]:
    for old, new in change.edits:
        for before in sorted(set(old) & set(change.removed)) if len(old) < 4 and len(new) < 4 else ():
            for after in sorted(set(new) & set(change.added)):
                bases = [[word, lemma(word), lemmas(word).get("ADJ")] for word in (before, after)]
                if any(frozenset((a, b)) in _OPPOSITES for a in bases[0] for b in bases[1] if a and b):
                    yield Fault(f"“{before}” became “{after}”, which says something else.")


def _question(change: Change) -> Iterator[Fault]:
    old, new = change.old.raw, change.new.raw
    if "?" not in old:
        return
    if "?" not in new and _REQUEST.isdisjoint(change.new.words) and change.new.words[:1] != change.old.words[:1]:
        yield Fault("The question became a statement.")
    lost = QUESTION_WORDS.intersection(change.removed) - _INTERCHANGEABLE
    gained = QUESTION_WORDS.intersection(change.added) - _INTERCHANGEABLE
    if lost and gained:
        yield Fault(f"It asks {quoted(sorted(gained))} and no longer {quoted(sorted(lost))}.")


def _clauses(change: Change) -> Iterator[Fault]:
    """Words were dropped, and not reworded, if nothing took their place and they turn up nowhere else."""
    for verb, side, only_here in (("dropped", 0, change.removed), ("added", 1, change.added)):
        sizes = len(change.old.content), len(change.new.content)
        for edit in change.edits:
            words, counterpart = edit[side], edit[1 - side]
            content = [word for word in words if is_content(word)]
            gone = [word for word in content if word in only_here and not (side and lemma(word) in _REQUEST)]
            fewest = 1 if _CONDITIONS.intersection(words) else 2 if AUXILIARIES.intersection(words) else 3
            enough = len(gone) >= fewest or (len(change.edits) == 1 and len(gone) > 1)
            shrank = sizes[side] - sizes[1 - side] >= len(gone)
            if enough and shrank and gone == content and not any(map(is_content, counterpart)):
                yield Fault(f"The words “{' '.join(words)}” were {verb}.")
    if len(change.new.content) <= len(change.old.content) / 2 - 1:
        yield Fault("More than half of the content was dropped.")


def _people(change: Change) -> Iterator[Fault]:
    def groups(text: Wording) -> frozenset[str]:
        return _GROUPS & {re.sub(r"men$", "man", word).removesuffix("s") for word in text.words}

    lost = groups(change.old) - groups(change.new)
    # These have everyday senses too, which a long rewrite is likelier to have touched.
    if lost := lost - ({"straight", "young", "old", "poor", "thin"} if len(change.edits) > 2 else set()):
        yield Fault(f"A term for a group of people was changed or lost: {quoted(sorted(lost))}.")
    before, after = ({_GENDERS[word] for word in text.words if word in _GENDERS} for text in (change.old, change.new))
    if before and after and not before & after:
        yield Fault(f"{quoted(sorted(before))} became {quoted(sorted(after))}.", certain=True)


def _split(tokens: list[str]) -> Iterator[list[str]]:
    clause: list[str] = []
    for token in [*tokens, "."]:
        if token in _CLAUSE_MARKS and clause:
            yield clause
            clause = []
        if token not in ".?!,;:":
            clause.append(token)
