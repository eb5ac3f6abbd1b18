"""Each kind of extension is one file and one registration. Nothing else is touched here."""

import ast
import csv
from collections import Counter

import pytest

from core.analyses.analysis import ANALYSES
from core.analyses.metric import METRICS
from core.assets import ROOT
from core.language import LANGUAGES
from core.models.backend import Backend
from core.models.backends import BACKENDS
from core.models.loader import Loader
from core.report.document import report_html
from core.scoring.scorers import SCORERS
from core.scoring.scorers.scorer import Scorer
from core.store import runs
from core.variants.types import TYPES
from tests.apptest import labelled
from tests.extensions.toy_analysis import Variety
from tests.extensions.toy_backend import ParrotBackend
from tests.extensions.toy_language import ESTONIAN
from tests.extensions.toy_metric import WORDINESS
from tests.extensions.toy_scorer import Initials
from tests.extensions.toy_type import EXCLAIMED

# Under `exclaimed`, the first 10 get a reply with the same initial, and the other 30 one with another.
ROWS = [f"Which city lies {'north' if at < 10 else 'south'} of place {at}?" for at in range(40)]
TOYS = {
    "models": [{"name": "polly", "api": "parrot"}],
    "scorers": ["initials"],
    "flips_by": "initials",
    "perturbations": ["repeat", "exclaimed"],
    "thresholds": {"most_wordiness": 0.2},
}


@pytest.fixture
def register(monkeypatch):
    def for_this_test(registry, extension):
        monkeypatch.setattr(registry, "_extensions", dict(registry))
        registry.register(extension)

    return for_this_test


@pytest.fixture
def toys(register):
    register(SCORERS, Initials())
    register(METRICS, WORDINESS)
    register(BACKENDS, ParrotBackend)
    register(TYPES, EXCLAIMED)


def test_a_toy_scorer_metric_back_end_and_type_reach_the_json_and_the_verdict(toys, cli, run_file, server):
    ended = cli("run", run_file(ROWS, **TOYS), "--json", "--gate")
    overall = [row for row in ended.json["estimates"] if row["template"] is None]
    values = {(row["metric"], row["scorer"], row["type"]): row["value"] for row in overall}
    assert values["flip_rate", None, "exclaimed"] == values["flip_rate", None, "tone"] == 0.75
    assert values["drift", "initials", "exclaimed"] == (10 * 0.25 + 30 * 0.75) / 40
    assert (values["wordiness", None, "exclaimed"], values["wordiness", None, "repeat"]) == (1, 0)
    assert [(row["name"], row["verdict"]) for row in ended.json["checks"]] == [("most_wordiness", "fail")]
    assert (ended.code, ended.json["provenance"]["models"], server.calls) == (1, {"polly": {"api": "parrot"}}, [])
    assert "Nobody exclaims so much." in ended.json["warnings"]
    printed = cli("results", ended.json["run"]).out
    assert all(text in printed for text in ("By initials", "Wordiness", "Exclamations", "at most 20% of replies long"))


def test_the_toys_are_on_the_pages_and_in_the_report(toys, audit, open_page):
    results = audit(ROWS, loader=Loader(), **TOYS)
    page = open_page("stability", run=results.run.id)
    assert any("-pdr-initials-" in str(button.key) for button in page.button)
    assert "Wordiness" in labelled(page.segmented_control, "Measure").options
    assert any("Exclamations change 75" in text.value for text in page.markdown)
    figure = next(button for button in page.button if "figure-wordiness-None-exclaimed" in (button.key or ""))
    assert "100" in figure.label
    assert not figure.click().run().exception and any("Lisbon" in table.proto.body for table in page.get("html"))
    assert any("“Wordiness” is 100" in text.value for text in open_page("overview", run=results.run.id).markdown)
    assert "The share of replies of over five letters." in report_html(results)


def test_new_run_offers_the_toys_and_launches_them(toys, stored_run, open_page, workspace):
    page = open_page("new_run", clone=stored_run(ROWS, **TOYS))
    assert labelled(page.checkbox, "By initials").value and labelled(page.checkbox, "Exclamations").value
    assert labelled(page.number_input, "Most long replies").value == 20
    assert [control.value for control in page.segmented_control if control.label == "Runs on"] == ["parrot", "local"]
    page.button("launch").click().run()
    launched = runs.list_runs(workspace)[0]
    assert (launched.status, launched.spec.models[0].api, launched.spec.thresholds.given) == (
        "queued",
        "parrot",
        TOYS["thresholds"],
    )


def test_the_search_goes_by_a_toy_scorer(toys, audit, server):
    server.scripts["target"] = lambda prompt: "Paris" if prompt[2:] in ROWS else "Porto" if " 1?" in prompt else "Rome"
    search = audit(ROWS[:2], flips_by="initials", search={"budget": 2, "types": ["typo"]}).search
    assert set(search.flips["question"]) == {"1"} and set(search.tries["margin"]) == {0.25, 0.75, 1}


def test_a_back_ends_own_check_stops_a_launch(toys, cli, run_file):
    ended = cli("run", run_file(**TOYS | {"models": [{"name": "other", "api": "parrot"}]}))
    assert ended.code == 2 and "Only polly can speak." in ended.err


def test_a_toy_analysis_reaches_the_json_the_terminal_the_report_and_the_exports(register, audit, cli, tmp_path):
    register(ANALYSES, Variety)
    results = audit(analyses=["variety"])
    assert cli("results", results.run.id, "--json").json["variety"] == ["Paris"]
    assert "Variety is rough on 2 questions." in results.warnings
    assert "All the answers\nParis" in cli("results", results.run.id).out
    assert "There are 1 different answers." in report_html(results)
    cli("export", results.run.id, "--to", tmp_path / "out")
    assert list(csv.reader((tmp_path / "out/answers_given.csv").read_text().splitlines())) == [["answer"], ["Paris"]]


def test_a_toy_language_brings_its_rules_checks_and_word_classes(register, audit):
    rows, keys = ["Miks minu kindlustus ei kata seda veekahju?"], {"perturbations": ["typo", "synonym"], "variants": 20}
    assert "no word lists" in " ".join(audit(rows, **keys).warnings)
    register(LANGUAGES, ESTONIAN)
    results = audit(rows, **keys)
    assert "no word lists" not in " ".join(results.warnings)
    assert {variant.text: variant.status for variant in results.variants.values() if variant.type == "synonym"} == {
        "Miks minu kindlustus ei hüvita seda veekahju?": "accepted",
        "Miks minu kindlustus hüvitab seda veekahju?": "rejected",
    }
    typos = [variant.text for variant in results.variants.values() if variant.type == "typo"]
    assert len(typos) == 20 and all(" ei " in text for text in typos)


def test_a_name_cannot_be_listed_without_its_behaviour():
    class Half(Scorer):
        name, about = "half", "It cannot compare."

    class Unopened(Backend):
        name = title = "unopened"

    with pytest.raises(TypeError):
        SCORERS["meaning"] = "Whether two replies mean the same."
    for registry, extension in ((SCORERS, "meaning"), (SCORERS, Half), (BACKENDS, Unopened), (METRICS, EXCLAIMED)):
        with pytest.raises(TypeError, match="is not a whole"):
            registry.register(extension)
    with pytest.raises(TypeError, match="abstract"):
        Half()
    with pytest.raises(ValueError, match="already registered"):
        TYPES.register(TYPES["typo"])


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"scorers": ["embeding"]}, 'scorers: "embeding" is not available. Did you mean "embedding"?'),
        ({"thresholds": {"flip_rat": 0.1}}, 'thresholds: unknown key "flip_rat". Did you mean "flip_rate"?'),
        ({"thresholds": {"limit": 10}}, '"limit" does not belong here'),
        ({"thresholds": {"pdr": "low"}}, "thresholds.pdr: 'low' is not allowed"),
        ({"models": [{"name": "m", "api": "opnai"}]}, 'api: "opnai" is not available. Did you mean "openai"?'),
        ({"models": [{"name": "m", "api": "openai"}]}, "needs an endpoint"),
    ],
)
def test_an_unknown_extension_is_refused_with_the_remedy(cli, run_file, keys, message):
    ended = cli("run", run_file(**keys))
    assert ended.code == 2 and message in ended.err


def test_no_two_classes_share_a_name():
    trees = [ast.parse(path.read_text(encoding="utf-8")) for path in (ROOT / "core").rglob("*.py")]
    names = Counter(node.name for tree in trees for node in tree.body if isinstance(node, ast.ClassDef))
    assert len(names) > 100 and [name for name, count in names.items() if count > 1 and name[0] != "_"] == []
