"""Limits, and the parsers under random input. `PROMPTSWAY_TEST_EXAMPLES` makes the fuzzing longer."""

import csv
import io
import json
import os
import resource
import subprocess
import sys
import zipfile
from contextlib import suppress

import pyarrow
import pyarrow.parquet
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from core import limits
from core.assets import ROOT
from core.errors import InputError
from core.readers.contestants import read_answers, read_reference
from core.readers.lists import split_lists
from core.readers.questions import read_questions
from core.readers.run_file import read_spec
from core.readers.table import read_table
from core.readers.verdicts import read_votes
from core.report.diff import highlighted
from core.scoring.reading.choice import extract_choice
from core.scoring.reading.number import read_number
from core.scoring.reading.verdict import read_judgement
from core.spec import Columns

fuzz = settings(max_examples=int(os.environ.get("PROMPTSWAY_TEST_EXAMPLES", "100")))
PIECES = [
    *"\",;\t\n\r|[]{}():.'\\ AB01é\0\ufeff²",
    "question",
    "answer",
    "choices",
    "model",
    "model_a",
    "model_b",
    "winner",
    "tie",
    "turn",
    "score",
    "sep=",
    "[[",
    "]]",
    "The answer is ",
    "null",
    "array(",
]
SOUP = st.lists(st.sampled_from(PIECES), max_size=40).map("".join)
HEADERS = ["", "question,choices,answer\n", "model_a,model_b,winner\n", "question,model,answer\n", "model,score\n"]
NAMES = st.sampled_from(
    [
        "question",
        "choices",
        "answer",
        "turns",
        "model_a",
        "model_b",
        "winner",
        "model_id",
        "question_id",
        "text",
        "label",
    ]
)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 3) | SOUP,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(NAMES, inner, max_size=5),
    max_leaves=10,
)


def read_every_way(name, data):
    """Each reader gives a result or a message. Anything else fails the test."""
    for read in (
        lambda table: read_questions(table, Columns()),
        lambda table: read_votes(table, {}),
        lambda table: list(read_answers(table)),
        read_reference,
    ):
        try:
            assert len(getattr(found := read(read_table(name, data)), "questions", found)) > 0
        except InputError as error:
            assert name in str(error)


@fuzz
@given(
    st.sampled_from(HEADERS),
    SOUP,
    st.sampled_from(["csv", "txt", "json"]),
    st.sampled_from(["utf-8", "utf-16", "cp1252"]),
)
def test_any_text_is_read_or_refused_in_words(header, text, ending, encoding):
    read_every_way(f"f.{ending}", (header + text).encode(encoding, "ignore"))
    with suppress(InputError):
        read_spec("f.toml", text.encode())


@fuzz
@given(st.lists(st.dictionaries(NAMES, VALUES, max_size=6), max_size=3))
def test_any_json_is_read_or_refused_in_words(records):
    read_every_way("f.json", json.dumps(records).encode())


@fuzz
@given(
    st.lists(st.text("ab ,;|\t\"\n'é", min_size=1).map(lambda text: f"Q{text}?"), min_size=1, max_size=6),
    st.sampled_from(",;\t|"),
)
def test_a_table_comes_back_as_it_was_written_with_any_separator(texts, separator):
    csv.writer(file := io.StringIO(), delimiter=separator).writerows(
        [["question", "answer"], *([text, "x"] for text in texts)]
    )
    assert [
        each.text for each in read_questions(read_table("f.csv", file.getvalue().encode()), Columns()).questions
    ] == texts


@fuzz
@given(st.lists(SOUP.map(lambda text: f"x{text}x"), min_size=1, max_size=4), SOUP)
def test_a_list_comes_back_from_its_cell_and_extraction_stays_in_range(items, reply):
    assert split_lists([repr(items), json.dumps(items), reply])[:2] == [items, items]
    assert extract_choice(reply, items, False) in (None, *range(len(items)))
    assert read_judgement(reply) in (None, 0, 0.5, 1) and 0 <= (read_number(reply) or 0) <= 1


def workbook(*cells):
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        for cell in cells:
            sheet.write(*cell)
    return file.getvalue()


def zip_bomb():
    with (
        zipfile.ZipFile(
            file := io.BytesIO(workbook((0, 0, "question"))), "a", zipfile.ZIP_DEFLATED, compresslevel=1
        ) as archive,
        archive.open("xl/x.xml", "w") as member,
    ):
        for _ in range(limits.MOST_UNPACKED // 10**6 + 1):
            member.write(bytes(10**6))
    return file.getvalue()


def parquet_bomb():
    column = pyarrow.DictionaryArray.from_arrays([0] * 100_000, ["why " * 40_000])
    pyarrow.parquet.write_table(pyarrow.table({"question": column}), file := io.BytesIO(), store_schema=False)
    return file.getvalue()


@pytest.mark.parametrize(
    ("name", "make", "said"),
    [
        ("rows.csv", lambda: b"question\n" + b"a\n" * 20_000_000, "2,000,000 lines"),
        ("cells.csv", lambda: b"question,answer\n" + b"," * 20_000_000, "15,000,000 cells"),
        ("columns.csv", lambda: b"question" + b",c" * 50_000 + b"\nWhy?", "1,000 columns"),
        ("long.csv", lambda: b"question\n" + b"why " * 1_000_000, "row 2: it comes to"),
        ("many.json", lambda: b"[" + b"{}," * 20_000_000 + b"{}]", "15,000,000 values"),
        ("deep.json", lambda: b'{"a":' * 200 + b"1" + b"}" * 200, "50 levels"),
        ("deeper.json", lambda: b"[" * 1_000_000, "50 levels"),
        ("sparse.xlsx", lambda: workbook((0, 0, "question"), (1_048_575, 16_383, "x")), "15,000,000 cells"),
        ("spread.xlsx", lambda: workbook((0, 0, "question"), (100_000, 900, "x")), "15,000,000 cells"),
        ("bomb.xlsx", zip_bomb, "300 MB"),
        ("bomb.parquet", parquet_bomb, "300 MB"),
        ("huge.csv", None, "100 MB"),
    ],
)
@pytest.mark.slow
def test_a_file_past_a_limit_is_refused_within_two_gigabytes(tmp_path, name, make, said):
    with (tmp_path / name).open("wb") as file:
        file.write(make()) if make else file.truncate(10**10)
    found = subprocess.run(
        [sys.executable, "-m", "core", "questions", tmp_path / name],
        cwd=ROOT,
        capture_output=True,
        text=True,
        check=False,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (2 * 10**9,) * 2),
    )
    assert found.returncode == 2 and said in found.stderr


def test_too_many_calls_are_refused_before_launch(stored_run):
    with pytest.raises(InputError, match="the limit is 20,000,000"):
        stored_run([f"Why {at}?" for at in range(1000)], variants=50, sampling={"samples": 100})


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_run_file_is_read_in_any_encoding_and_with_any_line_ends(encoding):
    text = 'name = "Sinistres réglés"\nquestions = "q.csv"\n[[models]]\nname = "m"\n'
    assert [read_spec("a.toml", text.replace("\n", end).encode(encoding)).name for end in ("\r\n", "\r")] == [
        "Sinistres réglés"
    ] * 2


def test_a_change_deep_in_a_long_text_is_the_only_one_marked():
    words = [f"w{at}" for at in range(5000)]
    before, after = highlighted(" ".join(words), " ".join([*words[:4000], "new", *words[4000:]]))
    assert "<del" not in before and after.count("<ins") == 1
