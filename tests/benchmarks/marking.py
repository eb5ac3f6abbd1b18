"""How often `match` marks a chat reply as people did, beside a plain search for a reference.

python -m tests.benchmarks.marking [development] [held-out]
"""

import hashlib
import json
import sys
import time
from statistics import mean

from core.models.answers import read_answer
from core.models.interface import Reply
from core.records import Question
from core.scoring.marking import matches
from tests.public import PUBLIC_DATA

HALVES = ("development", "held-out")


def half_of(row):
    """By question, so that no rule was written with a held-out question in view."""
    return HALVES[int(hashlib.sha256(row["id"].encode()).hexdigest(), 16) % 2]


def by_match(row):
    answer, state = read_answer(Reply(row["reply"]))
    question = Question(row["id"], row["question"], references=row["references"])
    return state != "refused" and matches(question, answer, False)


def by_search(row):
    return any(reference.lower() in row["reply"].lower() for reference in row["references"])


def report(half, rows):
    labels = [row["correct"] for row in rows]
    print(f"{half}: {len(rows)} replies, of which people marked {mean(labels):.1%} right")
    for name, rule in (("match", by_match), ("plain search", by_search)):
        started = time.perf_counter()
        pairs = [(rule(row), row["correct"]) for row in rows]
        seconds = time.perf_counter() - started
        print(
            f"  {name}: agrees on {mean(mark == label for mark, label in pairs):.1%};"
            f" accuracy {mean(mark for mark, _ in pairs):.1%};"
            f" wrong marked right {mean(mark for mark, label in pairs if not label):.1%};"
            f" right marked wrong {mean(not mark for mark, label in pairs if label):.1%};"
            f" {1000 * seconds / len(rows):.2f} ms a reply"
        )


if __name__ == "__main__":
    lines = (PUBLIC_DATA / "replies" / "marked.jsonl").read_text(encoding="utf-8").splitlines()
    marked = [json.loads(line) for line in lines]
    for half in sys.argv[1:] or HALVES:
        report(half, [row for row in marked if half_of(row) == half])
