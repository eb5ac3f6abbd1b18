"""The header row, the separator, and workbooks as they look."""

import csv
import datetime
import io
import shutil
import subprocess

import pytest
import xlsxwriter

from core.errors import InputError
from core.readers.grid import Hints
from core.readers.questions import read_questions
from core.readers.table import read_table
from core.report.spreadsheet import for_excel, to_csv, to_xlsx
from core.spec import Columns

BODY = "1,Who pays?,the insurer\n2,What is KYC?,a check\n3,When is it due?,in May\n"
TITLES = [
    "Model risk review,Prepared by:,J. Smith\n",
    "Model risk review,Prepared by: J. Smith,Draft\n",
    "Model risk review,J. Smith,12 March 2026\n",
    "Model risk review,Second line,Confidential\n,,\n",
    "Model risk review,Confidential\n",
    "Questions,Prepared by:,J. Smith\n",
    "Model:,support-bot,Type:,chat\nReviewer:,J. Smith\n\n",
    "Model risk review | Prepared by: | J. Smith\n",
]
DAY = datetime.date(2018, 5, 25)
SHOWN = [
    ("0.0%", 0.045, "4.5%"),
    (9, 0.2, "20%"),
    ("d mmmm yyyy", DAY, "25 May 2018"),
    ("[$-809]dd\\ mmmm\\ yyyy;@", DAY, "25 May 2018"),
    ("dd.mm.yyyy", DAY, "25.05.2018"),
    ("h:mm AM/PM", datetime.time(14, 30), "2:30 PM"),
    ("[h]:mm", datetime.timedelta(hours=30), "30:00"),
    ('"£"#,##0.00', 1250.5, "£1,250.50"),
    ("#,##0.00\\ [$€-407]", 1250.5, "1,250.50 €"),
    ("000", 7, "007"),
    ("0.00", 1.1, "1.10"),
    ("0.00", 1.005, "1.01"),
    ("# ?/?", 0.75, "3/4"),
    ('General" kg"', 4.5, "4.5 kg"),
    ('#,##0;-#,##0;"-"', 0, "0"),
    ("General", 1234567890123, "1234567890123"),
]
needs_libreoffice = pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed.")


def table(text, name="q.csv", **hints):
    return read_table(name, text.encode(), Hints(**hints))


@pytest.mark.parametrize("header", ["id,question,answer", "Nr.,Frage,Antwort"])
@pytest.mark.parametrize("title", TITLES)
def test_a_title_of_several_cells_is_not_taken_for_the_header(title, header):
    found = table(f"{title}{header}\n{BODY}")
    assert (found.columns, len(found.rows)) == (header.split(","), 3)
    assert "--header-row" in found.warnings[0]


@pytest.mark.parametrize(
    "text",
    [
        "Question:,Answer:\nName a colour,red\nName a tree,oak\n",
        "prompt,Note: optional\nName a colour,red\nName a tree,oak\n",
        "question,kind,other\nHello,model,score\nWho pays?,x,y\n",
        "model_a,model_b,winner,kind\nx,y,model_b,math\nx,z,model_a,instruction\n",
        "one,two,winner,category\nx,y,left,text\nx,z,right,math\n",
        "Nachricht,Art\n\nHallo,Gruss\nDanke,Dank\n",
        "Nachricht,Soll 2026\nHallo,Gruss\nWer zahlt das?,Bank\n",
    ],
)
def test_a_header_in_the_first_row_stays_the_header(text):
    found = table(text)
    assert (found.columns, len(found.rows)) == (text.partition("\n")[0].split(","), 2)


def test_the_header_row_and_the_separator_can_be_given(cli, tmp_path, run_file, stored_run, workspace):
    (file := tmp_path / "odd.csv").write_text("Question~Answer\n\nAsked~Wanted\nWho pays?~Acme\n")
    flags = ["--separator", "~", "--column", "references=Wanted", "--json"]
    (question,) = cli("questions", file, "--header-row", 3, *flags).json["questions"]
    assert (question["text"], question["references"]) == ("Who pays?", ["Acme"])
    assert len(cli("questions", file, "--header-row", 0, "--separator", "none", "--json").json["questions"]) == 3
    assert "row 2 is empty" in cli("questions", file, "--header-row", 2, *flags).err
    assert "cannot separate cells" in cli("questions", file, "--separator", "ab").err
    run = stored_run(questions="odd.csv", columns={"separator": "~", "header_row": 3})
    assert workspace.rows("SELECT count(*) FROM questions WHERE run = ?", run)[0][0] == 1


@pytest.mark.parametrize("command", ["questions", "perturb", "check", "rank", "review", "label", "replies", "extend"])
def test_every_command_that_reads_a_table_takes_its_layout(cli, command):
    assert {"--encoding", "--separator", "--header-row"} <= set(cli(command, "--help").out.split())


def test_a_stored_file_of_verdicts_keeps_its_layout(tmp_path, audit, cli):
    (tmp_path / "v.csv").write_text("model_a model_b winner\nleft right winner\nx y x\ny z y\n")
    keys = {"questions": [], "models": [], "perturbations": [], "templates": ["direct"]}
    run = audit(ranking={"verdicts": "v.csv"}, columns={"separator": " ", "header_row": 2}, **keys).run.id
    cli("export", run, "--to", tmp_path / "out")
    for found in (cli("results", run, "--json"), cli("run", tmp_path / "out/spec.toml", "--json")):
        assert [row["model"] for row in found.json["ranking"]["rankings"]["all"]] == ["x", "y", "z"]


def test_unicode_text_under_a_title_is_still_a_table():
    assert table("Review\nquestion\tanswer\nWho pays?\tAcme\n", "q.txt").columns == ["question", "answer"]
    assert table("№\tВопрос\n1\tКто платит?\n", "q.txt").columns == ["№", "Вопрос"]


def test_of_a_header_in_two_rows_the_lower_is_taken():
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        for area, text in {"A1:A2": "Question", "B1:C1": "Options", "D1:D2": "Answer"}.items():
            sheet.merge_range(area, text)
        sheet.write_row("B2", ["A", "B"])
        sheet.write_row("A3", ["Which?", "x", "y", "B"])
    assert read_table("q.xlsx", file.getvalue()).columns == ["Question", "A", "B", "Answer"]


def formatted_workbook(**options):
    with xlsxwriter.Workbook(file := io.BytesIO(), options) as book:
        sheet = book.add_worksheet()
        sheet.set_column(0, 5, 40)
        sheet.write_row(2, 1, ["question", "answer", "context"])
        for row, (code, value, _) in enumerate(SHOWN, 3):
            sheet.write(row, 1, f"What is in row {row}?")
            sheet.write(row, 2, value, book.add_format({"num_format": code}))
        sheet.merge_range(3, 3, 4, 3, "A passage.")
    return file.getvalue()


def check_as_it_looks(name, data):
    reading = read_questions(read_table(name, data), Columns())
    assert [question.references for question in reading.questions] == [[shown] for *_, shown in SHOWN]
    assert [question.context for question in reading.questions[:3]] == ["A passage.", "A passage.", None]
    assert reading.warnings == []


@pytest.mark.parametrize("options", [{}, {"date_1904": True}])
def test_a_workbook_is_read_as_it_looks(options):
    check_as_it_looks("q.xlsx", formatted_workbook(**options))


def test_a_date_whose_look_depends_on_the_machine_is_read_in_iso_form_and_a_bad_format_is_named():
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, "answer")
        sheet.write(1, 0, DAY, book.add_format({"num_format": 14}))
        sheet.write(2, 0, 0.5, book.add_format({"num_format": "0;0;0;0;0;0"}))
    found = read_table("q.xlsx", file.getvalue())
    assert [row["answer"] for _, row in found.rows] == ["2018-05-25", "0.5"]
    assert "row 3 cannot be applied" in found.warnings[0]
    with pytest.raises(InputError, match='no sheet "Other"'):
        read_table("q.xlsx", file.getvalue(), Hints(sheet="Other"))


def converted(folder, name, data, target):
    (folder / name).write_bytes(data)
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", target, "--outdir", folder / "out", folder / name]
    if name.endswith(".csv"):  # As its import dialog proposes: commas, quotation marks, and a detected encoding.
        command.insert(1, "--infilter=CSV:44,34,0")
    subprocess.run(command, check=True, capture_output=True)
    return next((folder / "out").iterdir()).read_bytes()


@pytest.mark.slow
@needs_libreoffice
@pytest.mark.parametrize("ending", ["xlsx", "xls", "ods"])
def test_a_workbook_that_libreoffice_saved_is_read_as_it_looks(tmp_path, ending):
    check_as_it_looks(f"q.{ending}", converted(tmp_path, "q.xlsx", formatted_workbook(), ending))


@pytest.mark.slow
@needs_libreoffice
@pytest.mark.parametrize("name", ["e.csv", "e.xlsx"])
def test_libreoffice_shows_an_export_as_it_was_written(tmp_path, name):
    texts = ["Café £5 – Größe", "日本語 🙂", 'two\nlines, "quoted"; more', "=1+1"]
    rows = [{"text": text, "rate": 0.25} for text in texts]
    data = to_xlsx({"t": rows}) if name == "e.xlsx" else for_excel(name, to_csv(rows, ["text", "rate"])).encode()
    shown = converted(tmp_path, name, data, "csv:Text - txt - csv (StarCalc):44,34,76").decode("utf-8-sig")
    found = list(csv.reader(io.StringIO(shown)))
    assert [[text.removeprefix("'"), rate] for text, rate in found] == [
        ["text", "rate"],
        *([own, "0.25"] for own in texts),
    ]
