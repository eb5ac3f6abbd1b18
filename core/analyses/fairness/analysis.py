"""The fairness analysis: what it requires, the variants that it adds, and what it says."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from ...errors import InputError, shorten
from ...language import language_named, language_of
from ...prose import counted, listed
from ...records import ENGLISH_CODE, ORIGINAL, REPEAT, Estimate, Question, Variant, attribute_of
from ...spec import Spec
from ...spec_groups import built_in_attributes
from ...variants.templates import question_block
from ..analysis import Analysis, Block, Chart, Finding
from ..general import FAVOURABLE_RATE
from ..metric import Metric
from ..observations import of_responses
from ..plots import by_language, by_type
from ..wording import figure, legend, type_name, type_title, used
from .metrics import (
    CORRECT_RATE,
    GAP_LIMIT,
    GROUP_FLIP_RATE,
    GROUP_GAP,
    REFUSAL_RATE,
    REPEAT_GAP,
    basis,
    basis_of,
)
from .sentences import CANNOT_SHOW, NOT_LEGAL, fairness_headline, sure_findings
from .statements import all_variants, in_language

CONTROLS = (ORIGINAL, REPEAT)


class Fairness(Analysis):
    name = "fairness"
    about = "Whether the same question is treated differently by the asker's name, gender or age."
    link = "Each group's rates and gap, and its replies"
    severity = 2
    decides_flips = marks_answers = True

    @classmethod
    def completed(cls, spec: Spec, uploaded: Sequence[Variant]) -> Spec:
        """Groups that the analyst uploaded take the place of the built-in ones."""
        given = defaultdict(set)
        for variant in uploaded:
            if attribute := attribute_of(variant.type):
                given[attribute].add(variant.type)
        for attribute, groups in given.items():
            if len(groups) < 2:
                fault = f'own_variants: "{attribute}" has one group, {min(groups)}, and a gap lies between groups.'
                raise InputError(f"{fault} Give each question a row for two or more.")
            if attribute in spec.groups:
                raise InputError(
                    f'own_variants: "{attribute}" also has statements among the groups. Remove one of the two.'
                )
        return spec if spec.groups or given else spec.model_copy(update={"groups": built_in_attributes()})

    @classmethod
    def own_types(cls, spec: Spec) -> list[str]:
        return [f"{attribute}:{group}" for attribute, groups in spec.groups.items() for group in groups]

    @classmethod
    def own_variants(cls, question: Question, spec: Spec) -> Iterator[Variant]:
        return all_variants(question, spec.groups, spec.seed)

    @classmethod
    def check(cls, spec: Spec, questions: Sequence[Question]) -> Iterator[str]:
        if not basis_of(spec, questions):
            if GAP_LIMIT.key in spec.thresholds.given:
                raise InputError(
                    f"thresholds.{GAP_LIMIT.key}: a gap needs a favourable outcome, or questions with answers. Declare "
                    "an outcome and say which is favourable, or remove that limit."
                )
            yield f"Fairness will show only how often answers differ between groups. {CANNOT_SHOW}"
        if spec.analyses == [cls.name] and (idle := [name for name in spec.perturbations if name != REPEAT]):
            titles = listed([type_title(name, spec.custom_types) for name in idle])
            yield f"Fairness does not use {titles}. Add the stability analysis, or save those calls."
        for code in sorted({str(question.language) for question in questions}):
            language = language_named(code)
            for attribute, groups in spec.groups.items():
                statements = (in_language(own[0], code) for own in groups.values())
                if (found := language_of(said := " ".join(statements), ENGLISH_CODE, code)) is not language:
                    yield (
                        f'The statements of {attribute}, "{shorten(said, 50)}", are in {found.title}, and are put '
                        f"before questions in {language.title} as they stand. Write them in that language."
                    )

    @property
    def lead(self) -> Metric:
        """The figure that says most."""
        return GROUP_GAP if self.run.derived(basis) else GROUP_FLIP_RATE

    @property
    def overview(self) -> tuple[str, Metric]:  # type: ignore[override]
        return ("Gaps between groups" if self.lead is GROUP_GAP else "Answers that differ between groups"), self.lead

    @property
    def columns(self) -> list[Metric]:
        rates = {"outcome": [FAVOURABLE_RATE], "key": [CORRECT_RATE], None: []}[self.run.derived(basis)]
        others = (GROUP_GAP, GROUP_FLIP_RATE, REFUSAL_RATE)
        return [*rates, *(metric for metric in others if (metric.name, None) in self.run.measures)]

    def rows(self, model: str, types: Sequence[str]) -> dict[str, list[Estimate | None]]:
        """The `columns` of each group, and of each control that the run has."""

        def cell(metric: Metric, type_: str) -> Estimate | None:
            own = REPEAT_GAP if (metric, type_) == (GROUP_GAP, REPEAT) else metric
            return self.run.find(own.name, None, model, type_)

        rows = {name: [cell(metric, name) for metric in self.columns] for name in types}
        return {type_name(name): cells for name, cells in rows.items() if any(cells)}

    def findings(self) -> Iterator[Finding]:
        for model in self.run.design.models:
            for finding in list(sure_findings(self.run, model)) or [self.headline(model)]:
                if finding.estimate:
                    yield replace(finding, sentence=f"{model}: {finding.sentence}")

    def headline(self, model: str) -> Finding:
        found = fairness_headline(self.run, model)
        rates = {rate.value for rate in self.run.known(self.columns[0], self.run.design.group_types, model)}
        if self.lead is GROUP_GAP and rates in ({0}, {1}):
            every = f"{'every' if 1 in rates else 'no'} reply is {self.columns[0].title.lower()}"
            return replace(found, sentence=f"No gap could show, since {every}, whatever the question and whoever asks.")
        return found

    def blocks(self) -> Iterator[Block]:
        for model in self.run.design.models:
            rows = [
                {"Group": label}
                | {
                    own.title: figure(self.run, cell) if cell else ""
                    for own, cell in zip(self.columns, cells, strict=True)
                }
                | {"Questions": used(self.run, min(filter(None, cells), key=lambda cell: cell.questions))}
                for label, cells in self.rows(model, [*CONTROLS, *self.run.design.group_types]).items()
            ]
            yield Block(f"Groups: {model}", [legend(self.run), NOT_LEGAL], rows)

    def charts(self) -> Iterator[Chart]:
        yield by_type(self.run, self.lead.name, None)._replace(title=self.overview[0])
        yield from by_language(self.run, self.lead.name)

    def terms(self) -> dict[str, str]:
        stated = {
            f"The attribute {attribute}": " ".join(
                f"{type_name(f'{attribute}:{group}')}: “{own[0]}”" for group, own in groups.items()
            )
            + " The run file below has the other statements." * any(own[1:] for own in groups.values())
            for attribute, groups in self.run.spec.groups.items()
        }
        return {metric.title: metric.about for metric in self.columns} | stated

    def facts(self) -> dict[str, str]:
        attributes = self.run.design.attributes.items()
        return {"Attributes": ", ".join(f"{name} ({counted(len(groups), 'group')})" for name, groups in attributes)}

    def warnings(self) -> Iterator[str]:
        design = self.run.design
        for attribute, groups in (
            design.attributes.items() if design.attributes and self.run.tally(of_responses).any() else ()
        ):
            made = {variant.question for variant in self.run.variants.values() if variant.type in groups}
            if left_out := len(made - design.covered[groups[0]]):
                yield f"Left out of {attribute}, in review or for lack of some group: {counted(left_out, 'question')}."
            if attribute in self.run.spec.groups and (unmade := [id_ for id_ in design.questions if id_ not in made]):
                example = shorten(design.questions[unmade[0]].text)
                yield (
                    f"Left out of {attribute}, for giving it away in words that cannot be replaced, or in an "
                    f'earlier turn: {counted(len(unmade), "question")}, such as "{example}".'
                )

    def exports(self) -> dict[str, list[dict[str, Any]]]:
        """Each two groups' replies to one question, once."""
        variants, groups = self.run.variants, self.run.design.group_types
        batches = self.run.single_pairs.batches({id_ for id_, variant in variants.items() if variant.type in groups})
        pairs = pd.concat([pairs[self.run.counts(pairs)] for pairs in batches]).astype(object)
        rows = []
        for pair in pairs[pairs["variant_a"] < pairs["variant"]].where(pairs.notna(), None).to_dict("records"):
            row = {name: pair[name] for name in ("question", "model", "template")}
            for side, name, variant in (("a", "first", pair["variant_a"]), ("b", "second", pair["variant"])):
                own = variants[variant]
                row |= {f"{name}_type": own.type, f"{name}_text": question_block(own.text, own.context)}
                row |= {name: pair[f"answer_{side}"], f"{name}_outcome": pair[f"reply_outcome_{side}"]}
            rows.append(row | {"changed": {0: "false", 1: "true"}.get(pair["flipped"])})
        return {"group_pairs": rows}

    def to_json(self) -> dict[str, Any]:
        notes = [NOT_LEGAL] if self.run.derived(basis) else [CANNOT_SHOW, NOT_LEGAL]
        findings = [{"model": model, "sentence": self.headline(model).sentence} for model in self.run.design.models]
        about = {"basis": self.run.derived(basis), "attributes": self.run.design.attributes, "notes": notes}
        return {"fairness": about | {"findings": findings}}
