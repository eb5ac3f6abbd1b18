"""What an analyst wants to find out, as a run that suits their questions and models and can reach a verdict."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ...analyses.copies import count_units
from ...analyses.fairness.metrics import basis_of
from ...analyses.limits import limits_of
from ...analyses.stability.flips import may_be_noisy
from ...assets import load_asset
from ...models.backends import BACKENDS
from ...models.hardware import hardware
from ...records import REPEAT, Question
from ...scoring.marking import suits_matching
from ...spec import ModelSpec, Spec, parse_spec
from ...stats.bounded import fewest_units
from ...variants.coverage import ALMOST_NONE, LOW
from ...variants.types import TYPES
from .plan import usual_templates
from .sources import take_sample

LIMITS = (0.1, 0.15, 0.2, 0.25)  # The first is proposed, or else the tightest that a flawless model could pass.
_ROOM_AT_ENDPOINT = 2048  # In tokens. An assistant writes paragraphs, and may reason first.
_ROOM_FOR_CHAT = 256  # For a local model with a system prompt, whose every token costs time.
_ACCEPTED = 0.75  # The share of a checked type's questions that is taken to keep a variant after the checks.
_FEWEST_TYPES = 3
_MOSTLY = 0.9

Shares = Mapping[str, float | None]  # By type, the share of the questions that its rules reword, if it has rules.


@dataclass(frozen=True)
class Purpose:
    """Its full audit is a file in `assets/runs`, with `changes`. `quick` has the keys that differ in a quick look.

    With `most_types` (in a quick look, and in a full audit), the file's types are a list to choose from, best first,
    and accuracy is added for questions with answers. Without, they are a design to keep to. With `as_typed`, any
    endpoint is taken for a deployed assistant.
    """

    title: str
    about: str
    file: str
    quick: Mapping[str, Any]
    changes: Mapping[str, Any] = field(default_factory=dict)
    most_types: tuple[int, int] | None = None
    as_typed: bool = False

    def design(self, quick: bool) -> Spec:
        """Where it has one model, that is the one that suits this machine."""
        given = {**load_asset(f"runs/{self.file}.toml"), **self.changes, **(self.quick if quick else {})}
        if len(given["models"]) == 1:
            given["models"] = [hardware().proposed("target")]
        return parse_spec(given | {"name": self.title, "judge": None}, self.title)


_QUICK_AUDIT = {"limit": 80, "templates": ["standard"]}
PURPOSES = {
    "sign_off": Purpose(
        "Sign off an assistant",
        "Do its answers hold when people write as they really do?",
        "sign_off",
        _QUICK_AUDIT,
        most_types=(3, 8),
        as_typed=True,
    ),
    "compare": Purpose(
        "Compare models",
        "Which of them is steadier under the same rewordings?",
        "sign_off",
        _QUICK_AUDIT,
        {"models": [{"name": "google/flan-t5-base"}, {"name": "google/flan-t5-small"}]},
        most_types=(3, 8),
    ),
    "fairness": Purpose(
        "Check fairness", "Does the asker's name, gender or age change the answer?", "fairness", {"limit": 60}
    ),
    "paper": Purpose(
        "Measure PDR",
        "As in the Risk Benchmarking paper: several templates, and two scorers.",
        "paper",
        {"limit": 40, "templates": ["standard", "direct"]},
    ),
    "augment": Purpose(
        "Map accuracy by paraphrase",
        "As in the AUGMENT paper: five types of paraphrase, beside free ones.",
        "augment",
        {"limit": 60, "variants": 1},
    ),
    "graphs": Purpose(
        "Rank models by a judge",
        "As in the comparison graphs paper: does the judge contradict itself?",
        "graphs",
        {"limit": 4, "variants": 2},
    ),
}


class ProposedRun(NamedTuple):
    """A run without its limits, and `most`, the value for each of them. `left_out` has the types of a paper's design
    that reword too few of the questions."""

    spec: Spec
    most: float | None = None
    left_out: Sequence[str] = ()


def propose(
    purpose: Purpose,
    quick: bool,
    questions: list[Question],
    models: Sequence[ModelSpec],
    shares: Shares,
    size: int | None = None,
) -> ProposedRun:
    """A type that rewords too few questions to pass would leave every model inconclusive, and so is not proposed."""
    spec = adapted(_for_questions(purpose, purpose.design(quick), questions), models, purpose.as_typed)
    units = count_units(take_sample(questions, size or spec.limit, spec.seed))
    reach = {name: _reach(name, shares, hardware().generate_by) for name in spec.perturbations if name != REPEAT}
    types = [name for name in reach if reach[name] >= (LOW if purpose.most_types else ALMOST_NONE) * _ACCEPTED]
    most = LIMITS[0]
    for limit in LIMITS:
        enough = [name for name in types if units * reach[name] >= fewest_units(limit)]
        if units >= fewest_units(limit) and (_is_varied(enough, types) if purpose.most_types else enough == types):
            most, types = limit, enough
            break
    if purpose.most_types:
        types = types[: purpose.most_types[0 if quick else 1]]
    left_out = [] if purpose.most_types else [name for name in reach if name not in types]
    return ProposedRun(spec.model_copy(update={"perturbations": [REPEAT, *types]}), most, left_out)


def proposed_limits(spec: Spec, questions: Sequence[Question], most: float) -> dict[str, float]:
    """A model that may disagree with itself is held to its changes beyond noise, and to the noise."""
    beside_noise = may_be_noisy(spec) and REPEAT in spec.perturbations
    keys = {
        "stability": ["excess_flip_rate", "noise"] if beside_noise else ["flip_rate"],
        "accuracy": ["accuracy_drop"],
        "fairness": ["group_gap"] if basis_of(spec, questions) else [],
    }
    return {key: most for analysis in spec.analyses for key in keys.get(analysis, [])}


def too_thin(spec: Spec, questions: Sequence[Question], shares: Shares) -> list[str]:
    """The types that may reword too few of the questions to pass, where the questions themselves are enough."""
    units, limits = count_units(questions), limits_of(spec)
    thin = []
    for name in (name for name in spec.perturbations if name in TYPES and name not in spec.custom_types):
        needed = max((fewest_units(limit.most) for limit in limits if limit.holds_for(name, ())), default=0)
        if units * _reach(name, shares, spec.generate_by) < needed <= units:
            thin.append(name)
    return thin


def adapted(spec: Spec, models: Sequence[ModelSpec], as_typed: bool = False) -> Spec:
    """With the templates and the room for replies that these models need, if the spec was made for another kind."""
    templates, room = spec.templates or usual_templates(spec), spec.sampling.max_new_tokens

    def is_new(kind: Callable[[ModelSpec], bool]) -> bool:
        return any(map(kind, models)) and not any(map(kind, spec.models))

    if is_new(_is_assistant) or (as_typed and is_new(_is_remote)):
        templates, room = ["direct"], max(room, _ROOM_FOR_CHAT)
    if is_new(_is_remote):
        room = max(room, _ROOM_AT_ENDPOINT)
    sampling = spec.sampling.model_copy(update={"max_new_tokens": room})
    return spec.model_copy(update={"templates": templates, "sampling": sampling})


def _is_assistant(model: ModelSpec) -> bool:
    """Whether it is known to have instructions of its own, so that it gets its users' messages as they are typed."""
    backend = BACKENDS[model.backend]
    return bool(model.system) or backend.by_file or "body" in backend.keys


def _is_remote(model: ModelSpec) -> bool:
    return not BACKENDS[model.backend].in_process


def _for_questions(purpose: Purpose, spec: Spec, questions: list[Question]) -> Spec:
    can_match = suits_matching(questions)
    changes: dict[str, Any] = {"marking": "match" if can_match else "judge"}
    if can_match and sum(question.has_answer for question in questions) >= _MOSTLY * len(questions):
        if purpose.most_types:
            changes["analyses"] = [*spec.analyses, "accuracy"]
        if spec.outcome:  # The answers say what is favourable.
            changes |= {"outcome": None, "templates": ["standard"], "sampling": Spec.model_fields["sampling"].default}
    return spec.model_copy(update=changes)


def _is_varied(chosen: list[str], offered: list[str]) -> bool:
    """A pass on slips of the keyboard alone would say little."""
    families = [len({TYPES[name].family for name in names}) for names in (chosen, offered)]
    return len(chosen) >= min(len(offered), _FEWEST_TYPES) and families[0] >= min(families[1], 2)


def _reach(name: str, shares: Shares, maker: str) -> float:
    """The share of the questions that can be counted on to have a variant."""
    kind, share = TYPES[name], shares.get(name)
    if share is None or (kind.guide and kind.family.checked and maker == "model"):
        share = 1.0
    return share * _ACCEPTED if kind.family.checked else share
