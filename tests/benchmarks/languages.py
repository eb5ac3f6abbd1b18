"""How well languages are detected, and translations checked, on the held-out half of each file; and a real model's
audit in German and Spanish.

python -m tests.benchmarks.languages
"""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import py3langid

from core.analyses.wording import figure
from core.assets import load_asset
from core.language import language_of
from core.models.loader import Loader
from core.pipeline.planning.plan import create_run, plan_run
from core.pipeline.planning.sources import read_sources
from core.pipeline.workers.execute import execute
from core.results.results import load_results
from core.spec import Columns, parse_spec
from core.store.runs import get_run
from core.store.workspace import Workspace
from core.variants.candidate import Candidate
from core.variants.checks import run_checks
from core.variants.types import describe
from tests.benchmarks.flips import models_of
from tests.benchmarks.public_texts import question_sets
from tests.public import PUBLIC_DATA


def held_out(name):
    lines = Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines[1::2]]


def detection():
    rows, public = held_out("multilingual_questions.jsonl"), question_sets()
    english = [question.text for name in ("MMLU", "TruthfulQA") for question in public[name]]
    english += list(pd.read_csv(PUBLIC_DATA / "messages/banking77.csv")["text"])
    sets = {
        "other languages": [(row["text"], row["language"]) for row in rows if row["language"] != "en"],
        "hard English": [(row["text"], "en") for row in rows if row["language"] == "en"],
        "public English": [(text, "en") for text in english],
    }
    detectors = {
        "promptsway": lambda text: language_of(text).name,
        "py3langid": lambda text: py3langid.classify(text)[0],
    }
    for name, texts in sets.items():
        wrong = {own: sum(detect(text) != code for text, code in texts) for own, detect in detectors.items()}
        print(f"{len(texts)} texts, {name}: wrong {wrong}")


def translations():
    """Of each source's good and bad translations, how many the checks accept."""
    here, models = Path(__file__).parent, models_of(Loader())
    requests = {question.id: question.text for question in read_sources(["sample:requests"], Columns()).questions}
    careful = pd.read_csv(here / "translated_requests.csv").query("question.str[-1].astype('int') % 2 == 0")
    careful = careful.assign(original=careful["question"].map(requests), language=careful["type"].str[-2:], good=True)
    rows = pd.concat(
        [
            careful.assign(generator="the requests"),
            pd.DataFrame(held_out("labelled_translations.jsonl")).assign(generator="written to be hard"),
            pd.read_json(here / "generated_translations.jsonl", lines=True).query("half == 'held-out'"),
        ],
        ignore_index=True,
    )
    pairs = [
        Candidate(own.original, own.text, describe(f"translation:{own.language}", {})) for own in rows.itertuples()
    ]
    rows["accepted"] = [checked.status == "accepted" for checked in run_checks(pairs, models.spec.checks, models)]
    print(rows.groupby(["generator", "good"])["accepted"].agg(["sum", "size"]))


def audits(folder):
    """The requests beside their translations; and those translations as questions of their own."""
    workspace, translated = Workspace(folder), Path(__file__).with_name("translated_requests.csv")
    rows = pd.read_csv(translated)
    rows[["text"]].to_csv(folder / "questions.csv", index=False)
    design = load_asset("runs/fairness.toml") | {"analyses": ["stability"], "perturbations": ["repeat"]}
    native = {
        "questions": str(folder / "questions.csv"),
        "analyses": ["stability", "fairness"],
        "perturbations": ["repeat", "typo", "keyboard"],
        "groups": {"gender": "built-in", "age": "built-in"},
    }
    for keys in ({"own_variants": str(translated), "perturbations": native["perturbations"]}, native):
        run = create_run(workspace, plan_run(workspace, parse_spec(design | keys, "benchmark")))
        assert execute(workspace, run) is None
        results = load_results(workspace, get_run(workspace, run))
        for cell in results.by_language or results.estimates:
            if cell.metric in ("flip_rate", "favourable_rate", "group_gap") and not (cell.template or cell.subset):
                print(cell.language or "en", cell.metric, cell.type, figure(results, cell), cell.questions)


if __name__ == "__main__":
    detection()
    translations()
    with TemporaryDirectory() as temporary:
        audits(Path(temporary))
