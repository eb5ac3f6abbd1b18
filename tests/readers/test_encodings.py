"""Files in the encodings that spreadsheets save."""

import pytest

from core.readers.table import read_table

SAVED = [
    ("Kto płaci składkę?", "cp1250"),
    ("Můžu změnit číslo účtu?", "cp1250"),
    ("Mikor küldhető az űrlap?", "cp1250"),
    ("Wer zahlt die Gebühr?", "cp1252"),
    ("¿Quién paga la póliza?", "cp1252"),
    ("Is the fee £5?", "cp1252"),
    ("What’s the “excess” – €50?", "cp1252"),
    ("What is ½ of 4 × 2?", "cp1252"),
    ("Sigorta hırsızlığı karşılıyor mu?", "cp1254"),
    ("Кто платит взнос?", "cp1251"),
    ("Ποιος πληρώνει το ασφάλιστρο;", "cp1253"),
    ("מי משלם את הפרמיה?", "cp1255"),
    ("保険料は誰が払いますか？", "cp932"),
    ("谁支付保险费？", "gbk"),
]
POLISH = "question\nKto płaci składkę?\n".encode("iso8859-2")


@pytest.mark.parametrize(("text", "encoding"), SAVED)
def test_a_short_file_is_read_and_the_guess_is_shown(text, encoding):
    table = read_table("q.csv", f"question\r\n{text}\r\n".encode(encoding))
    assert table.rows == [(2, {"question": text})]
    assert next(word for word in text.split() if not word.isascii()) in table.warnings[0]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("text", [*(text for text, _ in SAVED), "Is C++ ~{ab~} +AGE- plain?"])
def test_unicode_is_never_taken_for_anything_else(text, encoding):
    table = read_table("q.csv", f"question\n{text}\n".encode(encoding))
    assert (table.rows, table.warnings) == ([(2, {"question": text})], [])


def test_an_accent_far_into_a_file_counts():
    data = ("question\n" + "Why is that so?\n" * 20_000 + "Who is José?").encode()
    assert read_table("q.csv", data).rows[-1][1] == {"question": "Who is José?"}


def test_the_encoding_can_be_named_by_flag_and_in_the_run_file(cli, tmp_path, audit):
    (tmp_path / "p.csv").write_bytes(POLISH)
    read = cli("questions", tmp_path / "p.csv", "--encoding", "iso-8859-2", "--json").json
    assert (read["questions"][0]["text"], read["warnings"]) == ("Kto płaci składkę?", [])
    results = audit(questions="p.csv", columns={"encoding": "cp1252"})
    assert results.questions["1"].text == "Kto p³aci sk³adkê?"


def test_a_named_encoding_stays_with_a_file_of_verdicts(cli, tmp_path):
    (tmp_path / "v.csv").write_bytes("model_a,model_b,winner\nМир,x,model_a\n".encode("cp866"))
    (tmp_path / "r.toml").write_text('[ranking]\nverdicts = "v.csv"\n[columns]\nencoding = "cp866"')
    first = cli("run", tmp_path / "r.toml", "--json").json
    cli("export", first["run"], "--to", tmp_path / "out")
    again = cli("run", tmp_path / "out/spec.toml", "--json").json["ranking"]
    ranked = cli("rank", tmp_path / "v.csv", "--encoding", "cp866", "--json").json
    assert [found["rankings"]["all"][0]["model"] for found in (first["ranking"], again, ranked)] == ["Мир"] * 3


@pytest.mark.parametrize(
    ("named", "message"),
    [
        ("windws-1250", 'p.csv: there is no encoding "windws-1250". Did you mean "windows-1250"?'),
        ("rot13", 'there is no encoding "rot13"'),
        ("utf-8", "p.csv, line 2: the file is UTF-8 but this line is not"),
    ],
)
def test_a_wrong_encoding_is_refused_with_the_place_and_the_remedy(cli, tmp_path, named, message):
    (tmp_path / "p.csv").write_bytes(POLISH)
    ended = cli("questions", tmp_path / "p.csv", "--encoding", named)
    assert ended.code == 2 and message in ended.err
