"""Changes of voice in a message, whose passive leaves out who acts: the writer, the reader or someone unknown."""

import re
from collections.abc import Iterator
from itertools import pairwise, takewhile

from ...passage import Passage
from ...rules import Edit
from ..forms import inflect, lemmas, verb_forms
from ..vocabulary import MODALS, is_negation, word_class
from .phrases import Phrase, noun_phrases
from .sentences import Inversion, Sentence, affirmed, asked_in, sentences

# Who does these to the writer, or to what is theirs, goes without saying.
_AGENTS = dict.fromkeys(word_class("done_by_reader"), "you") | dict.fromkeys(word_class("done_by_someone"), "someone")
_OWN_ACTS = {"use", "dispute", "report", "request", "choose", "view", "find", "receive", "obtain", "hold"}
_TO_PERSON = {"charge", "bill", "overcharge", "refund"}
_TASKS, _OFFERS = word_class("tasks"), word_class("offers")
_OPENS_CLAUSE = {",", "and", "but", "that", "because", "think", "believe", "seems", "appears", "like", "why", "if"}
_AFTER_OBJECT = word_class("after_object") | {",", ""}
# For the auxiliaries of a passive, that of the active and the form of its verb.
_ACTIVE = {
    **dict.fromkeys(("was", "were", "got"), ("did", "VB")),
    **dict.fromkeys(("have been", "has been"), ("have", "VBN")),
    **dict.fromkeys(("am being", "is being", "are being"), ("are", "VBG")),
}
_BEFALLEN = re.compile(
    r"i (?:(?P<still>still) )?(?:(?P<have>have)(?P<not>n't| not)? |(?=lost))(?P<verb>received|lost) my"
)
_OBLIGED = re.compile(r"i (?P<modal>can't|cannot|couldn't|could not|have to) (?P<verb>\w+) (?:my|the)\b")
_SHORT_RELATIVE = re.compile(r"(?:that )?(?:i|you) (?:just )?(?:made|sent|bought|lost|ordered|received)(?: me)?")
_WISHES = dict.fromkeys(("i want to", "i need to", "i would like to", "i'd like to"), "")
_WISHES |= dict.fromkeys(("is it possible to", "is there a way to"), "for ")
_BOUND = {"myself", "own", "yourself", "please", "not", "same", "any"}


def unnamed_agents(passage: Passage) -> Iterator[Edit]:
    if passage.text.isupper() or re.search(r"\bdo (?:it|that|this|so)\b", passage.text):
        return  # "Do that" would point at an act that no one now does.
    for sentence in sentences(passage):
        edits = []
        if asked := asked_in(sentence):
            edits += [*_asked_passive(asked), *_asked_active(asked), *_asked_need(asked), *_asked_means(asked)]
        for at in range(len(sentence.words)):
            if not at or sentence.words[at - 1] in _OPENS_CLAUSE:
                edits += [*_stated_passive(sentence, at), *_stated_active(sentence, at)]
                edits += [*_wanted(sentence, at), *_befallen(sentence, at), *_obliged(sentence, at)]
        yield from (edit for edit in edits if not passage.is_literal(edit[0], edit[0] + 1))


def _stated_passive(sentence: Sentence, at: int) -> Iterator[Edit]:
    """I was charged twice → You charged me twice. My card has been stolen → Someone has stolen my card."""
    for end in _patients(sentence, at):
        for size in (1, 2, 3):
            if turned := _active(sentence, at, end, sentence.words[end : end + size], end + size):
                agent, auxiliary, verb, patient = turned
                finite = inflect(verb, "VBD") if auxiliary == "did" and " " not in verb else f"{auxiliary} {verb}"
                yield _replaced(sentence, at, end + size + 1, f"{agent} {finite} {patient}")


def _asked_passive(asked: Inversion) -> Iterator[Edit]:
    """Why was I charged? → Why did you charge me?"""
    sentence, start = asked.sentence, asked.at + 1
    for size in range(4) if asked.asks in ("", "why", "when", "how much") else ():
        helpers = [asked.auxiliary, *sentence.words[asked.rest : asked.rest + size]]
        turned = _active(sentence, start, asked.rest, helpers, asked.rest + size)
        if turned and asked.rest in _patients(sentence, start):
            agent, auxiliary, verb, patient = turned
            yield _replaced(sentence, asked.at, asked.rest + size + 1, f"{auxiliary} {agent} {verb} {patient}")


def _active(sentence: Sentence, start: int, end: int, helpers: list[str], at: int) -> tuple[str, str, str, str] | None:
    """The agent, auxiliary, verb and object for a passive whose subject and participle stand at these places."""
    word = _word(sentence, at)
    base, is_writer = lemmas(word).get("VERB", ""), sentence.words[start] == "i"
    is_levied = base in ("add", "apply") and sentence.words[end - 1] in ("fee", "fees")
    if not (base in _AGENTS or is_levied) or "VBN" not in verb_forms(word) or (is_writer and base not in _TO_PERSON):
        return None
    if "by" in sentence.words[at:] or "than i" in " ".join(sentence.words[at:]) or _shares_subject(sentence, at):
        return None
    agent, patient = _AGENTS.get(base, "you"), "me" if is_writer else sentence.part(start, end)
    negated = any(map(is_negation, helpers))
    first, *rest = [affirmed(helper) for helper in helpers if helper != "not"] or [""]
    if (first in MODALS and rest == ["be"]) or (first == "did" and rest == ["get"]):
        auxiliary, verb = first, base
    elif active := _ACTIVE.get(" ".join([first, *rest])):
        auxiliary, verb = active[0], str(inflect(base, active[1]))
    elif rest == ["going", "to", "be"]:
        auxiliary, verb = "are", f"going to {base}"
    else:
        return None
    if agent == "someone":
        return None if negated else (agent, {"have": "has", "are": "is"}.get(auxiliary, auxiliary), verb, patient)
    return agent, auxiliary, f"not {verb}" if negated else verb, patient


def _stated_active(sentence: Sentence, at: int) -> Iterator[Edit]:
    """You charged me twice → I was charged twice. Someone stole my card → My card was stolen."""
    agent, is_perfect = sentence.words[at], _word(sentence, at + 1) in ("have", "has")
    verb = at + 1 + is_perfect
    word = _word(sentence, verb)
    base = lemmas(word).get("VERB", "")
    if _AGENTS.get(base) != agent.replace("body", "one") or ("VBN" if is_perfect else "VBD") not in verb_forms(word):
        return
    if _word(sentence, verb + 1) == "me" and base in _TO_PERSON and not _shares_subject(sentence, verb):
        yield _replaced(sentence, at, verb + 2, f"I {'have been' if is_perfect else 'was'} {inflect(base, 'VBN')}")
    for thing in _objects(sentence, verb + 1):
        be = ("has been", "have been") if is_perfect else ("was", "were")
        yield _replaced(sentence, at, thing.end, f"{_of(sentence, thing)} {be[thing.plural]} {inflect(base, 'VBN')}")


def _asked_active(asked: Inversion) -> Iterator[Edit]:
    """How do I activate my card? → How can my card be activated? Do you accept cheques? → Are cheques accepted?"""
    sentence, verb, agent = asked.sentence, asked.predicate[0].word, asked.subject.lower()
    participle, after = inflect(verb, "VBN"), asked.rest + 1
    if is_phrasal := verb in ("top", "set") and _word(sentence, after) == "up":
        participle, after = f"{participle} up", after + 1
    is_task = is_phrasal or verb in _TASKS
    if agent == "you" and verb in _TO_PERSON and _word(sentence, after) == "me":
        forms = {"did": "was I", "do": "am I", "will": "will I be", "would": "would I be"}
        if asked.auxiliary in forms and not _shares_subject(sentence, after):
            yield _replaced(sentence, asked.at, after + 1, f"{forms[asked.auxiliary]} {participle}")
    elif (agent, asked.auxiliary) == ("you", "do") and verb in _OFFERS:
        if asked.asks.partition(" ")[0] in ("what", "which") and _word(sentence, after) in ("", "for"):
            plural = asked.asks.endswith("s")
            yield _replaced(sentence, asked.at, after, f"{'are' if plural else 'is'} {participle}")
        for thing in _objects(sentence, after) if not asked.asks else ():
            be = "are" if thing.plural else "is"
            yield _replaced(sentence, asked.at, thing.end, f"{be} {_of(sentence, thing)} {participle}")
    elif (agent, asked.auxiliary) == ("i", "can") and re.match(r"(?:what|which|how many) \w+s$", asked.asks):
        if is_task and after == len(sentence.words):
            yield _replaced(sentence, asked.at + 1, after, f"be {participle}")
    elif agent in ("i", "you", "someone") and is_task and asked.asks in ("", "how", "where", "when", "why"):
        is_means = asked.auxiliary == "do" and agent == "i" and asked.asks in ("how", "where")
        for thing in _objects(sentence, after) if is_means or asked.auxiliary in ("can", "could", "can't") else ():
            modal = "can" if is_means else asked.auxiliary
            yield _replaced(sentence, asked.at, thing.end, f"{modal} {_of(sentence, thing)} be {participle}")


def _asked_need(asked: Inversion) -> Iterator[Edit]:
    """Why do I need to verify my identity? → Why does my identity need to be verified?"""
    sentence, at = asked.sentence, asked.rest + 2
    need, verb = " ".join(sentence.words[asked.rest : at]), _word(sentence, at)
    is_own = (asked.auxiliary, asked.subject.lower()) == ("do", "i") and asked.asks in ("", "why")
    for thing in _objects(sentence, at + 1) if is_own and need in ("need to", "have to") and verb in _TASKS else ():
        new = f"{'do' if thing.plural else 'does'} {_of(sentence, thing)} {need} be {inflect(verb, 'VBN')}"
        yield _replaced(sentence, asked.at, thing.end, new)


def _asked_means(asked: Inversion) -> Iterator[Edit]:
    """Where can my card be used? → Where can I use my card?"""
    sentence, word = asked.sentence, _word(asked.sentence, asked.rest + 1)
    is_passive = asked.predicate[0].word == "be" and "VBN" in verb_forms(word) and "by" not in sentence.words
    is_open = asked.asks in ("how", "where") or asked.subject.startswith("my ")
    if is_passive and is_open and asked.auxiliary == "can" and (base := lemmas(word)["VERB"]) in _TASKS:
        yield _replaced(sentence, asked.at + 1, asked.rest + 2, f"I {base} {asked.subject}")


def _obliged(sentence: Sentence, at: int) -> Iterator[Edit]:
    """I can't activate my card → My card can't be activated. I have to verify my age → My age has to be verified."""
    if not (found := _OBLIGED.match(" ".join(sentence.words[at : at + 5]))) or found["verb"] not in _TASKS:
        return
    for thing in _objects(sentence, at + len(found[0].split()) - 1):
        modal = "has to" if found["modal"] == "have to" and not thing.plural else found["modal"]
        yield _replaced(sentence, at, thing.end, f"{_of(sentence, thing)} {modal} be {inflect(found['verb'], 'VBN')}")


def _befallen(sentence: Sentence, at: int) -> Iterator[Edit]:
    """I have not received my card → My card has not been received."""
    found = _BEFALLEN.match(" ".join(sentence.words[at : at + 6]))
    if not found:
        return
    be = ("has", "have") if found["have"] else ("was", "were")
    for thing in _objects(sentence, at + len(found[0].split()) - 1):
        helpers = [found["still"], be[thing.plural], found["not"] and "not", found["have"] and "been", found["verb"]]
        yield _replaced(sentence, at, thing.end, " ".join(filter(None, (_of(sentence, thing), *helpers))))


def _wanted(sentence: Sentence, at: int) -> Iterator[Edit]:
    """I want to cancel my order → I want my order to be cancelled."""
    for wish, link in _WISHES.items():
        verb = at + len(wish.split())
        if " ".join(sentence.words[at:verb]) == wish and (word := _word(sentence, verb)) in _TASKS - _OWN_ACTS:
            for thing in _objects(sentence, verb + 1):
                new = f"{link}{_of(sentence, thing)} to be {inflect(word, 'VBN')}"
                yield _replaced(sentence, verb - 1, thing.end, new)


def _patients(sentence: Sentence, at: int) -> list[int]:
    """Where a subject from here could end, if it is the writer, something of theirs, or a fee."""
    if sentence.words[at] == "i":
        return [at + 1]
    ends = [phrase.end for phrase in noun_phrases(sentence.tokens, at)]
    is_own = sentence.mentions_writer
    return [
        end for end in ends if sentence.words[at] == "my" or (is_own and sentence.words[end - 1] in ("fee", "fees"))
    ]


def _objects(sentence: Sentence, at: int) -> Iterator[Phrase]:
    """The longest noun phrase from here, if nothing after it leans on the subject that the passive leaves out."""
    words = sentence.words
    found = [each for each in noun_phrases(sentence.tokens, at) if _word(sentence, each.end) in _AFTER_OBJECT]
    for phrase in noun_phrases(sentence.tokens, at):
        if _SHORT_RELATIVE.fullmatch(" ".join(words[phrase.end :])):
            found.append(Phrase(at, len(words), phrase.plural))
    if words[at:] in (["it"], ["this"], ["that"]):
        found = [Phrase(at, at + 1, False)]
    for phrase in sorted(found, key=lambda each: -each.end)[:1]:
        rest = sentence.tokens[phrase.end :]
        acts_on = any(a.word in ("to", "by") and verb_forms(b.word) & {"VB", "VBG"} for a, b in pairwise(rest))
        clause = takewhile(lambda word: word not in (",", "and", "but", "if", "when"), words[at:])
        leans = any(word in _BOUND or is_negation(word) for word in clause)
        if not (acts_on or leans or "with" in words[at : phrase.end] or _shares_subject(sentence, phrase.end - 1)):
            yield phrase


def _shares_subject(sentence: Sentence, after: int) -> bool:
    """In "I was charged and want to know why", a second verb has the same subject."""
    later = pairwise(sentence.tokens[after + 1 :])
    return any(a.word in ("and", "but", "or") and (verb_forms(b.word) or b.is_verb or b.tag == "RB") for a, b in later)


def _word(sentence: Sentence, at: int) -> str:
    return sentence.words[at] if at < len(sentence.words) else ""


def _of(sentence: Sentence, phrase: Phrase) -> str:
    return sentence.part(phrase.start, phrase.end)


def _replaced(sentence: Sentence, start: int, end: int, new: str) -> Edit:
    first = sentence.tokens[start]
    opens = not start and first.text[0].isupper()
    return first.start, sentence.tokens[end - 1].end, new[0].upper() + new[1:] if opens else new
