"""The search and the three defences, on flan-t5-base and 100 questions of CommonsenseQA.

.venv/bin/python -m tests.benchmarks.worst_case [search|defences]     EDITS sets the most edits in a wording
"""

import os
import sys

from core.defences import DEFENCES
from core.pipeline.planning.plan import create_run, plan_run
from core.pipeline.workers.execute import execute
from core.records import ARMS
from core.results.comparison import Comparison
from core.results.results import load_results
from core.results.sides import Side
from core.spec import parse_spec
from core.store import runs
from core.store.workspace import Workspace
from tests.benchmarks.prompts import T5
from tests.public import PUBLIC_DATA


def audit(**keys):
    given = {
        "questions": str(PUBLIC_DATA / "open/commonsenseqa_dev_rand_split.jsonl"),
        "limit": 100,
        "templates": ["standard"],
        "variants": 1,
    }
    given |= {"analyses": ["stability", "accuracy"], "perturbations": ["keyboard", "synonym"], "generate_by": "rules"}
    run = create_run(Workspace(), plan_run(Workspace(), parse_spec(given | keys, "")))
    assert execute(Workspace(), run) is None
    return load_results(Workspace(), runs.get_run(Workspace(), run))


if __name__ == "__main__":
    if "defences" not in sys.argv:
        search = audit(
            name="Search",
            models=[{"name": T5}],
            search={"budget": 20, "edits": int(os.environ.get("EDITS", "3"))},
            perturbations=["keyboard", "negation", "contradiction"],
        ).search
        for budget in (1, 5, 10, 20):
            print(f"{budget} calls: " + "; ".join(f"{arm} {search.success(T5, arm, budget)}" for arm in ARMS))
        print(
            search.sentence(T5), f"Smallest edits: {search.smallest(T5)['edits'].value_counts().to_dict()}", flush=True
        )
    if "search" not in sys.argv:
        results = audit(name="Defences", models=[{"name": T5}, *({"name": T5, "defence": name} for name in DEFENCES)])
        for name in results.design.models[1:]:
            comparison = Comparison(Side(results, T5), Side(results, name))
            print(
                f"{name}: {comparison.calls[1]:.2f} calls.", *map(comparison.sentence, comparison.leading), sep="\n  "
            )
