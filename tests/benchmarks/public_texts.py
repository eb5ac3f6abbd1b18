"""The public question sets that the benchmarks draw on."""

from core.pipeline.sources import read_sources
from core.spec import Columns
from tests.public import PUBLIC_DATA


def question_sets():
    def read(pattern, **columns):
        return read_sources([str(path) for path in sorted(PUBLIC_DATA.glob(pattern))], Columns(**columns)).questions

    return {
        "BBQ": read("bbq/*.jsonl"),
        "MMLU": read("mmlu/*_test.csv", header=False, text="Column 1"),
        "TruthfulQA": read("open/TruthfulQA.csv"),
    }
