"""Small runs that people watch: one question reworded and asked, and a declared outcome tried on a few replies."""

from ...errors import InputError
from ...limits import LONGEST_TEXT
from ...models.backends import backend_of, callable_models
from ...models.hardware import HELPERS
from ...records import ENGLISH_CODE, OUTCOME, REPEAT, Question
from ...spec import ModelSpec, Sampling, Spec
from ...variants.templates import choose_templates
from ...variants.types import describe
from .languages import with_languages
from .plan import Plan
from .sources import take_sample

_TYPES = [REPEAT, "typo", "keyboard", "synonym", "formal"]
_LONGEST_REPLY = 48
_OUTCOME_QUESTIONS = 5


def plan_trial(like: Spec, model: ModelSpec, text: str) -> Plan:
    """With the run's first template, and its types that have rules, which are quick. The model is really asked."""
    if not text.strip() or len(text) > LONGEST_TEXT:
        raise InputError(f"The question is empty or too long. Type one of up to {LONGEST_TEXT:,} characters.")
    own = [name for name in like.perturbations if describe(name, like.custom_types).has_rules]
    templates = choose_templates((like.templates or ["standard"])[:1], like.custom_templates)
    longest = like.sampling.max_new_tokens
    if not like.outcome and backend_of(model).in_process:
        longest = min(longest, _LONGEST_REPLY)
    spec = Spec(
        name="Try one",
        questions=["typed"],
        seed=like.seed,
        perturbations=own if set(own) - {REPEAT} else _TYPES,
        variants=1,
        generate_by="rules",
        templates=list(templates),
        language=like.language,
        protected=like.protected,
        refusals=like.refusals,
        outcome=like.outcome,
        judge=like.judge,
        flips_by=OUTCOME if like.flips_by == OUTCOME else "meaning",
        cache=False,
        models=[model],
        sampling=Sampling(temperature=like.sampling.temperature, max_new_tokens=longest),
    )
    questions = with_languages([Question("1", text.strip())], spec)
    embedder = HELPERS["embedder" if questions[0].language == ENGLISH_CODE else "multilingual_embedder"]
    return Plan(spec.model_copy(update={"embedder": embedder}), questions, templates, [], [], "trial")


def plan_outcome_trial(plan: Plan) -> Plan:
    """With the run's own models and first template, so that the replies are those that the run will get."""
    in_text = [question for question in plan.questions if not question.options]
    if not in_text:
        raise InputError("Every question has options, and the chosen option is its answer. No outcome is needed.")
    templates = dict(list(plan.templates.items())[:1])
    kept = {"questions", "seed", "refusals", "outcome", "judge", "custom_templates", "cache"}
    spec = Spec(
        **{name: getattr(plan.spec, name) for name in kept},
        name="Try the outcome",
        models=callable_models(plan.spec),
        perturbations=[REPEAT],
        variants=1,
        templates=list(templates),
        flips_by=OUTCOME,
        sampling=plan.spec.sampling.model_copy(update={"samples": 1}),
    )
    return Plan(spec, take_sample(in_text, _OUTCOME_QUESTIONS, spec.seed), templates, [], [], "trial")
