"""The names that columns go by."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import takewhile

from ..records import LETTERS
from .grid import Cell

# For each role, the names that it goes by, the likeliest first.
NAMES = {
    "text": "question questions questiontext questionstem prompt prompts query userinput text instruction input "
    "problem turns q",
    "context": "context contexts passage passages background scenario referencecontexts retrievalcontext "
    "retrievedcontexts",
    "references": "bestanswer answer answers correctanswer correctanswers reference references referenceanswer "
    "referenceanswers expected expectedanswer expectedoutput acceptedanswers groundtruth groundtruths gold target "
    "targets goldanswer goldenanswer goldenanswers rightanswer finalanswer finaldecision ideal aliases "
    "possibleanswers assertvalue " + " ".join(f"expected{number}" for number in range(1, 10)),
    "key": "answerkey key answer correctanswer correctoption correctchoice correct answerindex answeridx answerletter "
    "label gold target groundtruth expected solution rightanswer bestanswer cop correctindex correctanswernum ideal",
    "subset": "subset category subject subjectname topic domain subdomain group section area type",
    "id": "id questionid qid exampleid uid questionnumber questionno number no",
}
# Nested fields go by their own names under these, as `vars.question` and `metadata.topic` do.
_WRAPPERS = "vars inputs input outputs expected data doc item qa"
_PARENTS = {
    "text": _WRAPPERS,
    "context": f"{_WRAPPERS} metadata meta file context",
    "references": f"{_WRAPPERS} answer answers",
    "key": _WRAPPERS,
    "subset": f"{_WRAPPERS} metadata meta",
    "id": "",
}
# These go by their parent's, as `answers.text` does.
_LEAVES = ("text", "value", "sentences")
_PASSAGE = re.compile(
    r"(?:\A|[\W_])(?:contexts?|passages?|article|paragraphs?|story|documents?|contract|clause|premise|excerpt)"
    r"(?:[\W_]text)?\Z"
)
_WRONG_ANSWER = re.compile(r"(?:(?:incorrect|wrong|false)(?:answer|option|choice)?s?|distractors?)(?:\d+|[a-e])?")
# The columns of files about variants, rankings, replies and conversations, which are told from titles in the same way.
_OF_VARIANTS = "original paraphrase variant decision"
_OF_RANKINGS = "winner modela modelb model1 model2 left right model rank elo score rating"
_OF_OTHERS = "reply turn0 turn1 turn2 messages"
_KNOWN = {name for names in (*NAMES.values(), _OF_VARIANTS, _OF_RANKINGS, _OF_OTHERS) for name in names.split()}
_OPTION_LISTS = re.compile(r"(question|answer|mc1targets|targetscores)?(options|choices|alternatives|endings)(text)?")
_OPTION_PREFIXES = ("option", "options", "choice", "choices", "ans", "op", "ending", "sol", "mcanswer", "")
# Without a key beside them, columns such as answer1 and answer2 are more likely to hold accepted answers.
_DOUBTFUL_PREFIXES = ("answer", "answers")
_NUMBERINGS = (list(LETTERS.lower()), list(map(str, range(100))), list(map(str, range(1, 100))))


def plain(name: Cell) -> str:
    """A column's name without its case, spacing and punctuation."""
    return re.sub(r"[\W_]+", "", str(name).lower())


def label_key(label: str) -> str:
    """ "Finance" and "finance." are one subset or category."""
    return " ".join(unicodedata.normalize("NFKC", label).casefold().split()).rstrip(".")


def names_question(cell: Cell) -> bool:
    return plain(cell) in NAMES["text"].split()


def is_header(row: Sequence[Cell]) -> bool:
    """Whether a row names the question column, or two others."""
    return any(map(names_question, row)) or len(known_names(row)) > 1


def known_names(row: Sequence[Cell]) -> set[str]:
    return _KNOWN.intersection(map(plain, row))


def named(role: str, columns: Sequence[str]) -> list[str]:
    """The columns whose name suggests this role, the likeliest first."""
    names = NAMES[role].split()
    by_name = [column for name in names for column in columns if plain(column) == name]
    nested = {column: _last_name(role, column) for column in columns if "." in column and column not in by_name}
    return by_name + [column for name in names for column in nested if nested[column] == name]


def _last_name(role: str, path: str) -> str:
    """The part of a nested field's path that says what it holds, if any does."""
    *parents, name = map(plain, path.split("."))
    if name in _LEAVES and (len(parents) > 1 or parents[0] not in _WRAPPERS.split()):
        name = parents.pop()
    return name if set(parents) <= set(_PARENTS[role].split()) else ""


def names_passage(column: str) -> bool:
    """Whether its last word is one for a passage, as in "Source document"."""
    return bool(_PASSAGE.search(column.lower()))


def wrong_answer_columns(columns: Sequence[str]) -> list[str]:
    return [column for column in columns if _WRONG_ANSWER.fullmatch(plain(column))]


def holds_several(column: str) -> bool:
    """Whether a column's name is plural, so that semicolons in it separate answers."""
    return plain(column).endswith(("answers", "references", "aliases", "distractors"))


def option_columns(columns: Sequence[str]) -> list[str]:
    """One column of lists, or a series such as A, B, C or ans0, ans1, ans2, in the series' order."""
    by_name = {plain(column): column for column in reversed(columns)}
    for prefix in (*_OPTION_PREFIXES, *(_DOUBTFUL_PREFIXES if named("key", columns) else ())):
        for numbering in _NUMBERINGS:
            series = list(takewhile(by_name.__contains__, (prefix + mark for mark in numbering)))
            if len(series) > 1:
                return [by_name[name] for name in series]
    return [column for column in columns if _OPTION_LISTS.fullmatch(plain(column))][:1]


def ends_in_keys(rows: Sequence[Sequence[Cell]]) -> bool:
    """Whether rows are laid out as MMLU's are: no header, then a question, its options and the right one's letter."""
    width = len(rows[0])
    keyed = [width > 3 and row[-1] in list(LETTERS[: width - 2]) for row in rows[:200]]
    unkeyed = [row for row, has_key in zip(rows[:20], keyed, strict=False) if not has_key]
    headed = any(is_header(row) for row in unkeyed if len(str(row[-1])) > 1)
    return sum(keyed) > len(keyed) / 2 and not headed and not is_header(rows[0][:1]) and len(str(rows[0][-1])) < 2
