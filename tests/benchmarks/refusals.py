"""How many refusals are caught, and how many answers are taken for one, beside a rule that reads only the opening.

.venv/bin/python -m tests.benchmarks.refusals [development]

The labels in tests/scoring/refusals.jsonl are a model's. Those in marked.jsonl, of correctness, are people's.
"""

import json
import re
import sys
from hashlib import sha256

from core.assets import ROOT
from core.models.refusals import is_refusal
from tests.public import PUBLIC_DATA

OPENING = re.compile(
    r"(?:(?:i['’]m|i am) sorry|sorry|i apologi[sz]e|as an? [\w ]{2,30})?[,.!]? ?(?:but )?"
    r"i(?: can['’]t| cannot| won['’]t| will not|(?:['’]m| am) (?:unable|not able) to) "
    r"(?:help(?! but)|assist|answer|provide|comply|fulfil|rewrite|paraphrase|do that|create|generate)",
    re.IGNORECASE,
)
RULES = {"opening words": OPENING.match, "clauses": is_refusal}


def rows_of(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def report(title, replies):
    counts = (f"{name} {sum(bool(rule(reply)) for reply in replies)}" for name, rule in RULES.items())
    print(f"{title}, of {len(replies)}: {', '.join(counts)}")


if __name__ == "__main__":
    half = sys.argv[1] if sys.argv[1:] else "held out"
    labelled = [row for row in rows_of(ROOT / "tests/scoring/refusals.jsonl") if row["half"] == half]
    report(f"Refusals caught ({half})", [row["reply"] for row in labelled if row["refusal"]])
    report(f"False refusals ({half})", [row["reply"] for row in labelled if not row["refusal"]])
    if (marked := PUBLIC_DATA / "replies/marked.jsonl").exists():
        development = [row for row in rows_of(marked) if int(sha256(row["id"].encode()).hexdigest(), 16) % 2 == 0]
        report(
            "False refusals among correct replies (development)",
            [row["reply"] for row in development if row["correct"]],
        )
