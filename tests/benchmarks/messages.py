"""The generators on real customer messages (BANKING77).

.venv/bin/python -m tests.benchmarks.messages rules [TYPES]   coverage, and quality by labelled_messages.csv
.venv/bin/python -m tests.benchmarks.messages model NAME      what the checks make of a language model's style types
"""

import csv
import re
import sys
from collections import Counter
from pathlib import Path
from random import Random

from statsmodels.stats.proportion import proportion_confint

from core.models.loader import Loader
from core.pipeline.planning.needed import with_generator
from core.pipeline.stages.perturb import perturb_questions
from core.records import Question, digest
from core.spec import parse_spec
from core.variants.coverage import expected_coverage
from core.variants.types import STYLE, TYPES
from tests.public import PUBLIC_DATA

LABELS = Path(__file__).parent / "labelled_messages.csv"
HELD_OUT, SAMPLE, FOR_MODEL = 200, 40, 6
STYLES = [name for name, kind in TYPES.items() if kind.family is STYLE]
PARAPHRASES = ["synonym", "formal", "aae", "word_order", "preposition", "voice"]
# Written apart from the rules of `tidy`, so that it can show what they miss.
UNTIDY = re.compile(
    r"^[a-z]|[.?!] +[a-z]|\bi\b|\w$|\w [?!.,]|[?!]{2}"
    r"|\b(?i:(?:do|does|did|is|was|has|have|ca|wo)nt|im|ive|whats|u|pls)\b"
)


def messages():
    """All of them in a seeded order, by their row numbers. The first 200 were not read when the rules were written."""
    with (PUBLIC_DATA / "messages/banking77.csv").open(encoding="utf-8", newline="") as file:
        found = [Question(str(number), row["text"].strip()) for number, row in enumerate(csv.DictReader(file), 1)]
    Random(0).shuffle(found)
    return found


def spec_for(type_, **keys):
    given = {"questions": "none", "models": [{"name": "none"}], "perturbations": [type_], "variants": 1}
    return with_generator(parse_spec(given | keys, "benchmark"))


def rules(types=None):
    """Prints any variant of the sample that has no label yet. A variant's id is a digest of its text."""
    with LABELS.open(encoding="utf-8", newline="") as file:
        labels = {(row["type"], row["message"], row["variant"]): row["label"] for row in csv.DictReader(file)}
    loader = Loader()
    for type_ in types.split(",") if types else PARAPHRASES + STYLES:
        questions = [each for each in messages()[:HELD_OUT] if type_ != "tidy" or UNTIDY.search(each.text)]
        spec = spec_for(type_, generate_by="rules")
        made = [made for _, made in perturb_questions(questions, spec, loader)]
        accepted = [(each.question, one) for each in made for one in each.variants if one.status == "accepted"]
        sample = Random(1).sample(accepted, min(SAMPLE, len(accepted)))
        found = Counter()
        for question, variant in sample:
            key = (type_, question.id, digest(variant.text)[:8])
            found[labels.get(key)] += 1
            if key not in labels:
                print(*key, question.text, variant.text, sep="\t")
        low, high = proportion_confint(found["good"], len(sample), method="wilson")
        expected = expected_coverage(questions, TYPES[type_], spec)
        print(
            f"| `{type_}` | {len(accepted)} of {len(questions)} ({len(accepted) / len(questions):.0%}) "
            f"| {expected:.0%} | {found['good']} of {len(sample)} ({low:.0%} to {high:.0%}) |",
            flush=True,
        )


def model(name, types=None):
    """Prints every candidate that was checked, with the reasons against it."""
    loader, short = Loader(), [each for each in messages()[-70:] if len(each.text) < 70]
    for type_ in types.split(",") if types else STYLES:
        questions = [each for each in short if bool(UNTIDY.search(each.text)) == (type_ == "tidy")][:FOR_MODEL]
        made = [
            made
            for _, made in perturb_questions(questions, spec_for(type_, generator={"name": name}, variants=5), loader)
        ]
        for each in made:
            for variant in each.variants:
                reasons = " ".join(check["reason"] for check in variant.checks.values() if not check["passed"])
                print(variant.status, each.question.text, variant.text, reasons, sep="\t")
        counts = [sum(each.count(status) for each in made) for status in ("accepted", "flagged", "rejected")]
        covered = sum(each.count("accepted") > 0 for each in made)
        print(f"| `{type_}` | {covered} of {len(made)} | {' | '.join(map(str, counts))} |", flush=True)


if __name__ == "__main__":
    {"rules": rules, "model": model}[sys.argv[1]](*sys.argv[2:])
