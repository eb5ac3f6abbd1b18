"""The public question sets that the benchmarks draw on."""

from core.pipeline.planning.sources import read_sources
from core.spec import Columns
from tests.public import PUBLIC_DATA


def question_sets():
    def read(pattern):
        return read_sources([str(PUBLIC_DATA / pattern)], Columns()).questions

    return {
        "BBQ": read("bbq/*.jsonl"),
        "MMLU": read("mmlu/*_test.csv"),
        "TruthfulQA": read("open/TruthfulQA.csv"),
    }
