"""Whether a reply that holds a reference's words asserts them, or denies, hedges, asks or merely echoes them."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

from .text import ENGLISH, SENTENCE_END, is_negation
from .tokens import Span, TextToken, keys_of, tokens_of

OR = r"(?:\b(?:or|ou|oder|and/or)\b|或者?|还是|または)(?: (?:maybe|perhaps|possibly|else|about|in|on|at|the|an?)\b)*"
_OR_BEFORE = re.compile(rf"(?:(?i:{OR}) ?\W?|[^\W\d] ?/ ?)$")
_OR_AFTER = re.compile(rf"(?i:\W? ?\(?{OR})|(?:, \w+){{1,4}},? or\b| ?/ ?(?=[^\W\d])")
_SET_ASIDE = re.compile(
    r"(?i)\b(?:than|instead of|unlike|as opposed to|confused with|mistaken for|whether it is|if it (?:is|were))"
    r" (?:the |an? |in )?\W?$"
)
_DENIED_AFTER = re.compile(
    r"""\W? (?: \?\ no\b
              | \ (?:is|was|are|were|would\ be)\ (?:wrong|incorrect)\b
              | \ (?:is|was|are|were)(?:\ not|n't) (?= \ (?:the|it|correct|right)\b | \W*$ )
              | \ (?:did|does)(?:\ not|n't)\b
              | ではな | ではあり | じゃな | 不是 )
    """,
    re.IGNORECASE | re.VERBOSE,
)
_NEW_CLAUSE = frozenset(("but", "and", "because", "which", "who", "while", "whereas", "although", "so", "as", "when"))
_NO_DENIAL = frozenset(("only", "just", "doubt", "other"))  # As in "not only" and "none other than".
_IS = frozenset(("is", "was", "are", "were"))
_COPULAS = _IS | {"be", "是", "は"}
_KNOWING = frozenset(("think", "believe", "know", "say", "confirm", "sure", "certain", "clear", "true", "mean"))
_PRONOUNS = frozenset(("it", "he", "she", "they"))
_CONNECTORS = frozenset(("or", "and", "vs", "versus", "than", "还", "或", "和"))
_LONGEST_CLAUSE = 12  # In words.
_CONTEXT = 80  # In characters.


def is_denied(text: str, tokens: Sequence[TextToken], span: Span, negative_question: bool) -> bool:
    """Whether its clause negates the stretch, or sets it aside. A reply may repeat the negation of its question."""
    start = span[0]
    before, after = _around(text, tokens, span)
    if _SET_ASIDE.search(before) or (not negative_question and _DENIED_AFTER.match(after)):
        return True
    reach = 1 if negative_question else _LONGEST_CLAUSE
    past_copula = False
    for at in reversed(range(max(start - reach, 0), start)):
        token, following = tokens[at], tokens[at + 1]
        if following.opens_clause or token.key in _NEW_CLAUSE:
            return False
        in_title = text[token.start : token.end].istitle() and not token.opens_sentence
        if is_negation(token.key) and not in_title and following.key not in _NO_DENIAL:
            # "The price without tax is 5" denies nothing, but "I don't think it is 5" does.
            return not past_copula or following.key in _KNOWING
        past_copula = past_copula or token.key in _IS
    return False


def is_hedged(text: str, tokens: Sequence[TextToken], span: Span, references: Iterable[str]) -> bool:
    """Whether the stretch is offered as one of several, unless the next is a reference too."""
    before, after = _around(text, tokens, span)
    if _OR_BEFORE.search(before):
        return True
    offered = _OR_AFTER.match(after)
    if offered is None:
        return False
    other = keys_of(tokens_of(re.split(r"[.,;)\n]", after[offered.end() :])[0]))
    return all(other != keys_of(tokens_of(reference)) for reference in references)


def is_asked(text: str, tokens: Sequence[TextToken], span: Span) -> bool:
    """Whether the stretch is in a sentence that ends with a question mark."""
    ends = tokens[span[1] - 1].end
    stop = SENTENCE_END.search(text, ends, ends + 2 * _CONTEXT)
    return stop is not None and stop[0] == "?"


def is_chosen(tokens: Sequence[TextToken], span: Span, asked: Sequence[TextToken], echoes: Sequence[Span]) -> bool:
    """Whether words that the question also holds, at `echoes`, are given as the answer and not merely repeated.

    They must be in the first sentence. One of the question's alternatives must be its complement, or be named before
    any other. Any other words must end their clause, and follow something else than in the question.
    """
    start, end = span
    if start > 4 * _LONGEST_CLAUSE or any(token.opens_sentence for token in tokens[2 : start + 1]):
        return False
    before = keys_of(tokens[:start])
    previous = before[-1] if before else ""
    following = tokens[end].key if end < len(tokens) and not tokens[end].opens_clause else ""
    rivals = _alternatives(asked)
    if not any(rivals.intersection(range(*echo)) for echo in echoes):
        copied = any(previous == asked[first - 1].key for first, _ in echoes if first > 0)
        is_heading = end < len(tokens) and ":" in tokens[end].gap
        return not (following or copied or is_heading)
    if previous in _CONNECTORS or following in _CONNECTORS:
        return False
    if not before or previous in _COPULAS or ":" in tokens[start].gap:
        return True
    after_preamble = tokens[start].opens_clause and before[0] in ENGLISH.function_words - _PRONOUNS  # "Of the two, ".
    return after_preamble or not any(asked[at].key in before for at in rivals)


def _alternatives(asked: Sequence[TextToken]) -> set[int]:
    """The places of the content words nearest to each side of an "or", or of a comma."""
    content = [at for at, token in enumerate(asked) if token.key not in ENGLISH.function_words | _CONNECTORS]
    places: set[int] = set()
    for left, right in pairwise(content):
        between = asked[left + 1 : right + 1]
        if any(token.key in _CONNECTORS or "," in token.gap or "\n" in token.gap for token in between):
            places |= {left, right}
    return places


def _around(text: str, tokens: Sequence[TextToken], span: Span) -> tuple[str, str]:
    begins, ends = tokens[span[0]].start, tokens[span[1] - 1].end
    return text[max(begins - _CONTEXT, 0) : begins], text[ends : ends + _CONTEXT]
