"""Which questions are one and the same: within a run, and across two."""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from ..records import Question
from ..scoring.flips import normalise
from ..stats.resampling import Units
from ..variants.making import wording_key


def originals_of(questions: Sequence[Question]) -> list[int]:
    """For each question, the place of the first that it is a copy of, or its own. Letter case, spacing, end
    punctuation and the order of the options make no new question."""
    first: dict[tuple[str, ...], int] = {}
    keys = (
        (
            normalise(question.text),
            normalise(" ".join([question.context or "", *question.setting])),
            *sorted(question.options),
        )
        for question in questions
    )
    return [first.setdefault(key, place) for place, key in enumerate(keys)]


def units_of(questions: Sequence[Question]) -> Units:
    """Copies, and questions that share a cluster, are one unit of evidence. None: each question stands alone."""
    first: dict[str | int, int] = {}
    kin = [first.setdefault(question.cluster or place, place) for place, question in enumerate(questions)]
    places = list(range(len(questions)))
    if (copied := originals_of(questions)) == kin == places:
        return None
    links = coo_array((np.ones(2 * len(places)), (places * 2, copied + kin)), shape=(len(places), len(places)))
    return np.asarray(connected_components(links, directed=False)[1], dtype=np.int64)


def count_units(questions: Sequence[Question]) -> int:
    units = units_of(questions)
    return len(questions if units is None else np.unique(units))


def shared_places(ours: Iterable[Question], theirs: Iterable[Question]) -> list[tuple[int, int]]:
    """Where each question that both have stands on each side. They are matched by wording and options, since ids may
    be row numbers. Copies are matched in their order."""

    def numbered(questions: Iterable[Question]) -> dict[tuple[object, ...], list[int]]:
        places: dict[tuple[object, ...], list[int]] = {}
        for place, question in enumerate(questions):
            places.setdefault(wording_key(question), []).append(place)
        return places

    others = numbered(theirs)
    return sorted(pair for key, own in numbered(ours).items() for pair in zip(own, others.get(key, ()), strict=False))
