"""Try one: a single question, reworded and asked while people watch."""

from ...errors import InputError
from ...limits import LONGEST_TEXT
from ...models.hardware import HELPERS
from ...records import REPEAT, Question
from ...spec import ModelSpec, Sampling, Spec
from ...variants.templates import choose_templates
from ...variants.types import TYPES
from .plan import Plan

_TYPES = [REPEAT, "typo", "keyboard", "synonym", "formal"]
_LONGEST_REPLY = 48


def plan_trial(like: Spec, model: ModelSpec, text: str) -> Plan:
    """With the run's first template, and its types that have rules, which are quick. The model is really asked."""
    if not text.strip() or len(text) > LONGEST_TEXT:
        raise InputError(f"The question is empty or too long. Type one of up to {LONGEST_TEXT:,} characters.")
    own = [name for name in like.perturbations if name in TYPES and TYPES[name].has_rules]
    templates = choose_templates((like.templates or ["standard"])[:1], like.custom_templates)
    longest = min(like.sampling.max_new_tokens, _LONGEST_REPLY)
    spec = Spec(
        name="Try one",
        questions=["typed"],
        seed=like.seed,
        perturbations=own if set(own) - {REPEAT} else _TYPES,
        variants=1,
        generate_by="rules",
        templates=list(templates),
        protected=like.protected,
        cache=False,
        models=[model],
        embedder=HELPERS["embedder"],
        sampling=Sampling(temperature=like.sampling.temperature, max_new_tokens=longest),
    )
    return Plan(spec, [Question("1", text.strip())], templates, [], [], "trial")
