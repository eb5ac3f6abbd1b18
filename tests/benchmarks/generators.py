"""Coverage and quality of the generators under the cpu preset.

.venv/bin/python -m tests.benchmarks.generators coverage TYPES [TEXTS]   on public question sets
.venv/bin/python -m tests.benchmarks.generators quality TYPES [TEXTS]    against labelled_variants.csv
"""

import csv
import json
import sys
from collections import Counter
from pathlib import Path

from statsmodels.stats.proportion import proportion_confint

from core.models.loader import Loader
from core.pipeline.planning.needed import with_generator
from core.pipeline.planning.sources import read_sources, take_sample
from core.pipeline.stages.perturb import perturb_questions
from core.review.order import shuffled
from core.spec import Columns, parse_spec
from tests.benchmarks.public_texts import question_sets

HERE = Path(__file__).parent
SAMPLE = 40


def make(questions, type_, variants, loader):
    keys = {"perturbations": [type_], "variants": variants, "generate_by": "rules"}
    spec = with_generator(parse_spec({"questions": "none", "models": [{"name": "none"}], **keys}, "benchmark"))
    return [made for _, made in perturb_questions(questions, spec, loader)]


def coverage(types, size=100, loader=None):
    loader, transitive = loader or Loader(), json.loads((HERE / "transitive_texts.json").read_text())
    for name, questions in question_sets().items():
        chosen = take_sample(questions, int(size), 0)
        for type_ in types:
            made = make(chosen, type_, 1, loader)
            found = Counter(
                "accepted" if each.count("accepted") else "flagged" if each.count("flagged") else "none"
                for each in made
            )
            line = f"{name} {type_}: {found['accepted']} of {len(made)} accepted, and {found['flagged']} more flagged"
            if type_ == "voice":
                among = [each for each in made if each.question.id in transitive[name]]
                line += (
                    f"; {sum(each.count('accepted') for each in among)} of the {len(among)} with a transitive clause"
                )
            print(line, flush=True)


def quality(types, size=100, loader=None):
    """Prints any variant of the sample that has no label yet."""
    with (HERE / "labelled_variants.csv").open(encoding="utf-8", newline="") as file:
        labels = {(row["type"], row["original"], row["text"]): row["label"] for row in csv.DictReader(file)}
    loader, questions = loader or Loader(), read_sources(["sample:general"], Columns()).questions
    questions = take_sample(questions, int(size), 0)
    originals = {question.id: question.text for question in questions}
    for type_ in types:
        accepted = [
            each for made in make(questions, type_, 2, loader) for each in made.variants if each.status == "accepted"
        ]
        keys = [(type_, originals[each.question], each.text) for each in shuffled(accepted, 0)[:SAMPLE]]
        csv.writer(sys.stdout, lineterminator="\n").writerows(key for key in keys if key not in labels)
        good = sum(labels.get(key) == "good" for key in keys)
        low, high = proportion_confint(good, len(keys), method="wilson")
        covered = len({each.question for each in accepted})
        print(
            f"# {type_}: {good} of {len(keys)} good ({low:.0%} to {high:.0%}); covers {covered} questions", flush=True
        )


if __name__ == "__main__":
    {"coverage": coverage, "quality": quality}[sys.argv[1]](sys.argv[2].split(","), *sys.argv[3:])
