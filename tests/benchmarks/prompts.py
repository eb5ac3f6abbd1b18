"""The prompts of a real audit."""

from typing import NamedTuple

from core.models.interface import Request
from core.models.loader import Loader
from core.pipeline.planning.sources import take_sample
from core.pipeline.stages.perturb import perturb_questions
from core.scoring.choices import continuations, likeliest
from core.spec import Sampling, parse_spec
from core.variants.making import original
from core.variants.templates import BUILT_IN, render

T5, CHAT = "google/flan-t5-base", "HuggingFaceTB/SmolLM2-135M-Instruct"


class Prompt(NamedTuple):
    text: str
    letters: list[str]
    repeats: bool


def audit_prompts(questions, count, templates, types=("repeat", "typo", "synonym"), variants=2):
    """By default, the run file's default types."""
    given = {"questions": "none", "models": [{"name": "none"}], "perturbations": list(types), "variants": variants}
    questions = take_sample(questions, count, 0)
    made = perturb_questions(questions, parse_spec(given | {"generate_by": "rules"}, ""), Loader())
    wordings = [(each, original(each)) for each in questions]
    wordings += [
        (each.question, variant) for _, each in made for variant in each.variants if variant.status != "rejected"
    ]
    return [
        Prompt(
            render(BUILT_IN[name].text, question, variant),
            list(continuations(question.options, "letter")),
            variant.type == "repeat",
        )
        for question, variant in wordings
        for name in templates
    ]


def _as_in_a_run(prompts, ask):
    """The repeats go in batches of their own."""
    replies = {}
    for repeats in (False, True):
        own = [at for at, each in enumerate(prompts) if each.repeats == repeats]
        for batch in ask([prompts[at] for at in own]) if own else ():
            replies |= {own[at]: reply for at, reply in batch.items()}
    return [replies[at] for at in range(len(prompts))]


def choose(model, prompts):
    replies = _as_in_a_run(
        prompts,
        lambda own: model.log_likelihoods([Request.of(each.text) for each in own], [each.letters for each in own]),
    )
    return [likeliest(reply, each.letters) for reply, each in zip(replies, prompts, strict=True)]


def write(model, prompts, most):
    return [
        each.text
        for each in _as_in_a_run(
            prompts, lambda own: model.generate([Request.of(each.text) for each in own], Sampling(max_new_tokens=most))
        )
    ]
