"""The run file, validated. Names that belong to registries, such as types, are checked when a run is planned."""

import json
import re
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar

import tomli_w
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)

from . import http_settings as http
from .errors import shorten, suggest
from .records import NO_OUTCOMES, OUTCOME, REPEAT, UNCONTROLLED
from .spec_faults import REQUIRED, checked_json_path, checked_pattern, explained
from .spec_groups import checked_groups

_MOST_LABELS = 20
NAMED_SOURCE = re.compile(r"(sample|set|run|hf):(.*)", re.DOTALL)
KeyFormat = Literal["letter", "index0", "index1", "text"]
Precision = Literal["auto", "float32", "bfloat16", "float16", "8bit", "4bit"]
Scoring = Literal["letter", "text", "generate"]


def _as_list(value: object) -> object:
    return [value] if isinstance(value, str) else value


def _distinct(values: list[str]) -> list[str]:
    if repeated := [value for value, count in Counter(values).items() if count > 1]:
        raise ValueError(f'"{repeated[0]}" is listed twice. List it once.')
    return values


Text = Annotated[str, Field(pattern=r"\S")]
Names = Annotated[list[Text], BeforeValidator(_as_list), AfterValidator(_distinct)]
Proportion = Annotated[float, Field(gt=0, lt=1)]
_Finite = Annotated[float, Field(allow_inf_nan=False)]


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, strict=True, extra="forbid")

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, data: Any) -> Any:
        for key in data if isinstance(data, dict) else ():
            if key not in cls.model_fields and key in Spec.model_fields:
                raise ValueError(f'"{key}" does not belong here. Move it above the first [section].')
            if key not in cls.model_fields and cls.model_config["extra"] == "forbid":
                raise ValueError(f'unknown key "{shorten(key)}". {suggest(key, cls.model_fields)}')
        return data


_Section = TypeVar("_Section", bound=Section)


def usual_backend(has_endpoint: bool) -> str:
    """For a model without an `api`."""
    return "openai" if has_endpoint else "local"


class ModelSpec(Section):
    """Planning reads `system_file` into `system`, and sets `logprobs` where an endpoint is found to give them."""

    name: Text
    label: Text | None = None
    version: Text | None = None
    api: Text | None = None
    system: Text | None = None
    system_file: Text | None = None
    precision: Precision = "auto"
    thinking: bool | None = None
    endpoint: Annotated[str, AfterValidator(http.whole_address)] | None = None
    api_key_env: Annotated[str, AfterValidator(http.key_variable)] | None = None
    headers: Annotated[dict[str, str] | None, BeforeValidator(http.checked_headers)] = None
    query: Annotated[dict[str, str] | None, BeforeValidator(http.checked_query)] = None
    extra_body: Annotated[dict[str, Any] | None, BeforeValidator(http.checked_extra_body)] = None
    body: Annotated[Any, BeforeValidator(http.checked_body)] = None
    reply: Annotated[Text, AfterValidator(checked_json_path)] | None = None
    logprobs: bool | None = None
    defence: Literal["normalise", "restate", "vote"] | None = None
    in_flight: Annotated[int, Field(ge=1, le=512)] | None = None
    timeout: Annotated[float, Field(gt=0, le=3600)] | None = None

    @field_validator("endpoint")
    @classmethod
    def _address(cls, url: str | None, info: ValidationInfo) -> str | None:
        return url if url is None or info.data.get("api") == "custom" else http.base_address(url)

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.system and self.system_file:
            raise ValueError("it has both system and system_file. Give one of the two.")
        return self

    def __hash__(self) -> int:
        return hash((self.name, self.label, self.endpoint))

    @property
    def placeholders(self) -> set[str]:
        return http.placeholders(self.headers, self.query, self.extra_body, self.body)

    @property
    def backend(self) -> str:
        return self.api or usual_backend(bool(self.endpoint))

    @property
    def title(self) -> str:
        """What the model is called in results."""
        return self.label or (f"{self.name} + {self.defence}" if self.defence else self.name)


class Sampling(Section):
    temperature: Annotated[float, Field(ge=0, le=2)] = 0.0
    samples: Annotated[int, Field(ge=1, le=100)] = 1
    max_new_tokens: Annotated[int, Field(ge=1, le=1_000_000)] = 64


class HelperSampling(Sampling):
    """For a judge or a generator, whose own temperature will do where it takes no other."""


class Thresholds(Section):
    """Its fields are conditions for a pass. Its other keys are those of the metrics' thresholds."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, Proportion | None] = Field(init=False)

    unanswered: Annotated[float, Field(ge=0, le=1)] = 0.2
    coverage: Annotated[float, Field(ge=0, le=1)] = 0.1
    subsets: bool = True

    @property
    def given(self) -> dict[str, float]:
        return {key: limit for key, limit in self.__pydantic_extra__.items() if limit is not None}


class CheckLimits(Section):
    """The paper's two measures: a variant is flagged at or below this similarity, or at or above this ratio."""

    similarity: Annotated[float, Field(ge=0, le=1)] = 0.75
    perplexity_ratio: Annotated[float, Field(gt=0, allow_inf_nan=False)] = 2.5


class Guide(Section):
    """What a language model is told about a type. Each example is a text and its rewrite."""

    rules: Annotated[list[Text], BeforeValidator(_as_list), Field(min_length=1)]
    examples: list[Annotated[list[Text], Field(min_length=2, max_length=2)]] = []


class Columns(Section):
    """Which column of a question file holds what. A role left out is guessed, and "" means that no column has it."""

    text: str | None = None
    context: str | list[str] | None = None
    options: Annotated[list[str], BeforeValidator(_as_list)] | None = None
    key: str | None = None
    key_format: KeyFormat | None = None
    references: Annotated[list[str], BeforeValidator(_as_list)] | None = None
    wrong_answers: Annotated[list[str], BeforeValidator(_as_list)] | None = None
    subset: str | None = None
    id: str | None = None
    ignore: Annotated[list[str], BeforeValidator(_as_list)] | None = None
    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None
    header: bool | None = None
    header_row: Annotated[int, Field(ge=0)] | None = None
    skip_bad_rows: bool = False


class RankingSpec(Section):
    """`answers` or `verdicts` name files that stand in for the models' work, or for the judge's too.

    `reference` is a file, or each model's score. `columns` says which column of the verdicts holds what.
    """

    prompt: Literal["general", "prometheus"] = "general"
    rubric: Text | None = None
    reasoning: bool = False
    keep: Annotated[int, Field(ge=1)] | None = None
    mu: Annotated[float, Field(ge=0, le=1000)] = 1.0
    reference: Annotated[dict[str, _Finite] | Text | None, Field(union_mode="left_to_right")] = None
    answers: Names = []
    verdicts: Text | None = None
    columns: dict[str, str] = {}


def _budget(calls: int) -> int:
    if not 1 <= calls <= 1000:
        remedy = "Give 1 to 1000, or remove [search]."
        raise ValueError(f"a search cannot be made with {calls} calls for each question. {remedy}")
    return calls


class SearchSpec(Section):
    """`budget` is in calls for each question, and `edits` is the most that one variant combines."""

    budget: Annotated[int, AfterValidator(_budget)] = 20
    edits: Annotated[int, Field(ge=1, le=10)] = 3
    types: Annotated[Names, Field(min_length=1)] = ["keyboard", "synonym", "preposition", "formal"]


class OutcomeSpec(Section):
    """What the analyst cares about in a reply. `labels` gives each outcome's name and what it means."""

    field: Annotated[Text, AfterValidator(checked_json_path)] | None = None
    pattern: Annotated[Text, AfterValidator(checked_pattern)] | None = None
    labels: dict[Text, Text] | None = None
    favourable: Text | None = None

    @field_validator("favourable", mode="before")
    @classmethod
    def _as_text(cls, value: object) -> object:
        return str(value).lower() if isinstance(value, bool | int) else value

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if [self.field, self.pattern, self.labels].count(None) != 2:
            raise ValueError("give exactly one of field, pattern and labels.")
        if self.labels is None:
            return self
        names = _distinct([name.casefold() for name in self.labels])
        if not 2 <= len(names) <= _MOST_LABELS:
            raise ValueError(f"give 2 to {_MOST_LABELS} labels, and not {len(names)}.")
        if reserved := [name for name in names if name in NO_OUTCOMES]:
            raise ValueError(f'"{reserved[0]}" stands for a reply that has none of the labels. Choose another name.')
        if self.favourable and self.favourable.casefold() not in names:
            fault = f'the favourable outcome "{shorten(self.favourable)}" is not a label.'
            raise ValueError(f"{fault} {suggest(self.favourable, self.labels)}")
        return self


class RaySpec(Section):
    """Without an address, a Ray instance is started on this machine."""

    actors: Annotated[int, Field(ge=1, le=1024)]
    address: Text | None = None
    gpus: Annotated[float, Field(ge=0, le=64)] | None = None


class Spec(Section):
    name: Text = "Untitled run"
    questions: Names = []
    limit: Annotated[int, Field(ge=1)] | None = None
    seed: int = 0
    baseline: Text | None = None
    analyses: Annotated[Names, Field(min_length=1)] = ["stability"]
    perturbations: Names = ["repeat", "typo", "synonym"]
    variants: Annotated[int, Field(ge=1, le=50)] = 2
    own_variants: Text | None = None
    generate_by: Literal["auto", "rules", "model"] = "auto"
    wait_for_review: bool = False
    typo_rate: Proportion = 0.05
    rewrite: Literal["auto", "text", "context", "both"] = "auto"
    templates: Annotated[Names, Field(min_length=1)] | None = None
    scorers: Annotated[Names, Field(min_length=1)] = ["embedding"]
    flips_by: Text = "auto"
    scoring: Scoring | None = None
    marking: Literal["match", "judge"] = "match"
    settle: bool = False
    tolerance: Annotated[float, Field(ge=0, lt=1)] = 0.0
    language: Text = "auto"
    refusals: Annotated[list[Text], BeforeValidator(_as_list)] = []
    protected: Annotated[list[Text], BeforeValidator(_as_list)] = []
    columns: Columns = Columns()
    groups: Annotated[dict[str, dict[str, list[str]]], BeforeValidator(checked_groups)] = {}
    custom_templates: dict[str, str] = {}
    custom_types: dict[str, Guide] = {}
    checks: CheckLimits = CheckLimits()
    cache: bool = True
    max_calls: Annotated[int, Field(ge=1)] | None = None
    models: list[ModelSpec] = []
    judge: ModelSpec | None = None
    generator: ModelSpec | None = None
    embedder: ModelSpec | None = None
    outcome: OutcomeSpec | None = None
    sampling: Sampling = Sampling()
    thresholds: Thresholds = Thresholds()
    ranking: RankingSpec = RankingSpec()
    search: SearchSpec | None = None
    ray: RaySpec | None = None

    @model_validator(mode="before")
    @classmethod
    def _usual_types(cls, data: Any) -> Any:
        """A ranking alone follows its paper: the original and four free rewrites. Fairness alone needs no rewording."""
        if not isinstance(data, dict):
            return data
        if isinstance(ranking := data.get("ranking"), dict) and (ranking.get("answers") or ranking.get("verdicts")):
            return {"analyses": ["ranking"], "perturbations": [], "templates": ["direct"], **data}
        if _as_list(data.get("analyses")) == ["ranking"] and "perturbations" not in data:
            return {"perturbations": [UNCONTROLLED], "variants": 4, **data}
        if _as_list(data.get("analyses")) == ["fairness"]:
            return {"perturbations": [REPEAT], **data}
        return data

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        for key in ("questions", "models") if self.asks_models else ():
            if not getattr(self, key):
                fault = "is empty" if key in self.model_fields_set else "is missing"
                raise ValueError(f'"{key}" {fault}. {REQUIRED}')
        only_ranks = self.analyses == ["ranking"]
        if not self.perturbations and not {*self.analyses} <= {"ranking", "fairness"}:
            raise ValueError("perturbations: it is empty. Give at least one type.")
        if not self.asks_models and (
            self.perturbations or self.own_variants or self.search or self.baseline or not only_ranks
        ):
            remedy = "Remove the perturbations, the baseline and other analyses."
            raise ValueError(f"given answers or verdicts can only be ranked. {remedy}")
        if self.flips_by == OUTCOME and not self.outcome:
            raise ValueError('flips_by is "outcome", but there is no [outcome]. Declare one, or remove flips_by.')
        if self.ranking.answers and self.ranking.verdicts:
            raise ValueError("[ranking] has both answers and verdicts. Give one of the two.")
        titles = [model.title for model in self.models]
        if repeated := [title for title, count in Counter(titles).items() if count > 1]:
            raise ValueError(f'two models are called "{repeated[0]}". Give each a label of its own.')
        if any(model and model.defence for model in (self.judge, self.generator, self.embedder)):
            raise ValueError("only an audited model can have a defence. Move it to a [[models]] section.")
        if self.embedder and self.embedder.backend != "local":
            raise ValueError("the embedder cannot be at an endpoint. Name a sentence-transformers model or folder.")
        return self

    @property
    def asks_models(self) -> bool:
        return not (self.ranking.answers or self.ranking.verdicts)

    @property
    def judge_picks(self) -> bool:
        """Whether the judge reads labels, or what the rules cannot."""
        return self.asks_models and (self.settle or bool(self.outcome and self.outcome.labels))

    @property
    def named_models(self) -> list[ModelSpec]:
        """The audited models, and any judge and generator."""
        return [model for model in (*self.models, self.judge, self.generator) if model]

    def with_models(self, change: Callable[[ModelSpec], ModelSpec]) -> Self:
        """With every model changed, whatever its role."""
        roles = {role: change(given) for role in ("judge", "generator", "embedder") if (given := getattr(self, role))}
        return self.model_copy(update={**roles, "models": list(map(change, self.models))})

    def to_toml(self) -> str:
        is_idle = {"ranking": "ranking" not in self.analyses, "thresholds": not self.thresholds.given}
        idle = {name for name in is_idle if is_idle[name]}
        data = self.with_models(_writable).model_dump(exclude_none=True, exclude=idle, warnings=False)
        return tomli_w.dumps(_filled(data) | {"perturbations": self.perturbations})


def _writable(model: ModelSpec) -> ModelSpec:
    """TOML has no null, so a body that holds one is written as JSON in a text."""
    bodies = {name: json.dumps(body) for name in ("body", "extra_body") if (body := getattr(model, name))}
    return model.model_copy(update={name: text for name, text in bodies.items() if "null" in text})


def _filled(data: dict[str, Any]) -> dict[str, Any]:
    """Without empty sections and lists. An empty list of columns says that there are none, and stays."""
    return {key: _filled(value) if key == "ranking" else value for key, value in data.items() if value not in ({}, [])}


def parse_spec(data: dict[str, Any], place: str) -> Spec:
    """Validate a run file's contents. `place` starts any message."""
    return _parsed(Spec, data, place)


def parse_model(data: dict[str, Any], place: str) -> ModelSpec:
    return _parsed(ModelSpec, data, place)


def parse_outcome(data: dict[str, Any], place: str) -> OutcomeSpec:
    return _parsed(OutcomeSpec, data, place)


def _parsed(section: type[_Section], data: dict[str, Any], place: str) -> _Section:
    try:
        return section.model_validate(data)
    except ValidationError as error:
        raise explained(error, place) from None


def settings_spec(place: str, **keys: object) -> Spec:
    """A spec for its settings alone: no question is read from it, and no model audited."""
    return parse_spec({"questions": "none", "models": [{"name": "none"}], **keys}, place)


def anchored_path(name: str, folder: Path) -> Path:
    """Where a path in a run file points."""
    return folder / (Path.home() / name[2:] if name.startswith("~/") else name)
