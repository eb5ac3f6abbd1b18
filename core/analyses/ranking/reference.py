"""A reference ranking, and which of its names are which of the ranked models."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ...errors import InputError, shorten
from ...prose import counted
from .leaderboard import places

_REMEDY = "Spell the names as the ranking does, or pair them on the Ranking page."
_WORD = re.compile(r"(?:\d\.\d|[^\W_])+")


@dataclass(frozen=True)
class Reference:
    """`scores` are by the reference's own names, and a higher one is a better model.

    A pairing gives, for each of some `models`, its name in the reference.
    """

    scores: Mapping[str, float]
    models: Sequence[str]

    @cached_property
    def matches(self) -> dict[str, str]:
        """The only pairing that is made unasked: the same name, if need be in another letter case."""
        same = {model: model for model in self.models if model in self.scores}
        return same | _by_key(*self._left_by(same), str.casefold)

    @cached_property
    def spelt_alike(self) -> dict[str, str]:
        """Names that differ only in owner or punctuation. Two owners may use one name, so this is a suggestion."""
        return _by_key(*self._left_by(self.matches), lambda name: "".join(_words(name)))

    @cached_property
    def suggestions(self) -> dict[str, str]:
        """Those, and names of which one goes on from the other, as with a date. They may be different models."""
        models, names = self._left_by(self.matches | self.spelt_alike)
        words = {name: _words(name) for name in (*models, *names)}
        near = [(model, name) for model in models for name in names if _goes_on(words[model], words[name])]
        of_models, of_names = Counter(model for model, _ in near), Counter(name for _, name in near)
        return self.spelt_alike | {model: name for model, name in near if of_models[model] == of_names[name] == 1}

    def suggestions_beside(self, pairing: Mapping[str, str]) -> dict[str, str]:
        """Those whose model and name are both still free."""
        taken = {*pairing.values()}
        return {model: name for model, name in self.suggestions.items() if model not in pairing and name not in taken}

    @cached_property
    def standings(self) -> dict[str, float]:
        """The scores of the ranked models that it holds."""
        return {model: self.scores[name] for model, name in self.matches.items()}

    @cached_property
    def places(self) -> dict[str, int]:
        """Each of its names' place in it, the best first."""
        found = zip(self.scores, places(np.array(list(self.scores.values()), dtype=float)).tolist(), strict=True)
        return dict(sorted(found, key=lambda item: item[1]))

    @cached_property
    def fault(self) -> str | None:
        """Why no ranking can have a distance to it."""
        if not self.standings:
            return "The reference matches none of the ranked models, so there is no distance to it."
        if len(self.standings) == 1:
            return f"The reference matches only {next(iter(self.standings))}, and a distance needs two models."
        if len(set(self.standings.values())) == 1:
            return "The reference gives every model that it matches the same place, so there is no distance to it."
        return None

    def warnings(self) -> Iterator[str]:
        lacking, spare = self._left_by(self.matches)
        hint = ""
        if self.suggestions:
            model, name = next(iter(self.suggestions.items()))
            hint = f' Its "{shorten(name)}" may be "{shorten(model)}". {_REMEDY}'
        elif lacking and spare and len(self.standings) < 2:
            hint = f' It has names like "{shorten(spare[0])}", and the ranking like "{shorten(lacking[0])}". {_REMEDY}'
        if self.fault:
            yield self.fault + hint
        elif lacking:
            models = counted(len(lacking), "model")
            yield f"The reference lacks {models}, such as {lacking[0]}. The distances leave them out.{hint}"

    def renamed(self, pairing: Mapping[str, str]) -> dict[str, float]:
        """The scores with these names changed to their models', so that just those models match. Other names stay."""
        for name, count in Counter(pairing.values()).items():
            if count > 1:
                first, second, *_ = (model for model in pairing if pairing[model] == name)
                raise InputError(f'"{shorten(name)}" is paired with both {first} and {second}. Clear one of them.')
        scores = {model: self.scores[name] for model, name in pairing.items()}
        ours = {model.casefold() for model in self.models}
        for name in self._left_by(pairing)[1]:
            # One that was left unpaired must not match again by itself.
            scores[f"{name} (unpaired)" if name.casefold() in ours else name] = self.scores[name]
        return scores

    def rows(self, pairing: Mapping[str, str]) -> list[dict[str, str]]:
        """The pairs in the reference's order, then the models and the names that are left over."""
        lacking, spare = self._left_by(pairing)
        pairs = sorted(pairing.items(), key=lambda pair: self.places[pair[1]])
        pairs += [(model, "") for model in lacking]
        pairs += [("", name) for name in sorted(spare, key=self.places.__getitem__)]
        suggestions, rows = self.suggestions_beside(pairing), []
        for model, name in pairs:
            suggested = f"Not paired. Suggested: {suggestions[model]}" if model in suggestions else "–"
            place = str(self.places.get(name, "–"))
            rows.append({"Ranked model": model or "–", "In the reference": name or suggested, "Its place": place})
        return rows

    def to_json(self) -> dict[str, Any]:
        lacking, spare = self._left_by(self.matches)
        return {"matches": self.matches, "lacking": lacking, "unused": spare, "suggestions": self.suggestions}

    def _left_by(self, pairing: Mapping[str, str]) -> tuple[list[str], list[str]]:
        """The models and the names that it leaves over."""
        taken = {*pairing.values()}
        models = [model for model in self.models if model not in pairing]
        return models, [name for name in self.scores if name not in taken]


def _by_key(models: Iterable[str], names: Iterable[str], key: Callable[[str], str]) -> dict[str, str]:
    """Where just one model and one name have the same key."""
    sides: defaultdict[str, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    for model in models:
        sides[key(model)][0].append(model)
    for name in names:
        sides[key(name)][1].append(name)
    return {ours[0]: theirs[0] for own, (ours, theirs) in sides.items() if own and len(ours) == len(theirs) == 1}


def _words(name: str) -> list[str]:
    """Without the owner. A version such as 3.1 is one word."""
    return _WORD.findall(name.rpartition("/")[2].casefold())


def _goes_on(first: list[str], second: list[str]) -> bool:
    return bool(first and second) and first[: len(second)] == second[: len(first)]
