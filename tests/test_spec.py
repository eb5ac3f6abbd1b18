import tomllib

import pytest

from core.assets import ASSETS
from core.errors import InputError
from core.pipeline.planning.paths import load_spec
from core.pipeline.planning.plan import plan_run
from core.spec import parse_spec

MODEL = '\n[[models]]\nname = "m"\n'


def load(tmp_path, text):
    (tmp_path / "march.toml").write_text(text)
    return load_spec(tmp_path / "march.toml")


def test_defaults_are_the_documented_ones(tmp_path, workspace):
    spec = plan_run(workspace, load(tmp_path, 'questions = "sample:general"' + MODEL)).spec
    assert (spec.name, spec.limit, spec.seed, spec.variants) == ("march", None, 0, 2)
    assert (spec.analyses, spec.scorers) == (["stability"], ["embedding"])
    assert spec.perturbations == ["repeat", "typo", "synonym"]
    assert len(spec.templates) == 8
    assert spec.sampling.model_dump() == {"temperature": 0.0, "samples": 1, "max_new_tokens": 64}


def test_paths_are_relative_to_the_file_and_a_folder_keeps_its_given_name(tmp_path):
    (tmp_path / "m").mkdir()
    spec = load(tmp_path, 'questions = ["a.csv", "sample:general"]' + MODEL)
    assert spec.questions == [str(tmp_path / "a.csv"), "sample:general"]
    assert (spec.models[0].name, spec.models[0].title) == (str(tmp_path / "m"), "m")


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("varients = 2", "", 'unknown key "varients". Did you mean "variants"?'),
        ("", 'endpont = "x"', 'models[1]: unknown key "endpont". Did you mean "endpoint"?'),
        ("", "[sampling]\ntemprature = 1", 'sampling: unknown key "temprature". Did you mean "temperature"?'),
        ("", "limit = 5", "Move it above the first [section]"),
        ("limit = 0", "", "limit: 0 is not allowed. It should be greater than or equal to 1"),
        ('limit = "ten"', "", "limit: 'ten' is not allowed"),
        ("limit = true", "", "limit: True is not allowed"),
        ("perturbations = []", "", "perturbations: it is empty"),
        ('perturbations = ["typo", "typo"]', "", '"typo" is listed twice'),
        ('judge = "x"', "", "Write [judge] on a line of its own"),
        ("", 'endpoint = "localhost:8000"', "not a web address"),
        ("", 'endpoint = "http://127.0.0.1:port"', "not a web address"),
        ("", MODEL, 'two models are called "m"'),
        ("", "[thresholds]\npdr = 5", "thresholds.pdr: 5 is not allowed"),
        ("", "[sampling]\ntemperature = nan", "sampling.temperature: nan is not allowed"),
        ("name = oops", "", "line 2"),
    ],
)
def test_a_fault_is_named_with_its_place(tmp_path, before, after, expected):
    with pytest.raises(InputError, match=r"^march\.toml") as caught:
        load(tmp_path, f'questions = "q.csv"\n{before}{MODEL}{after}')
    assert expected in str(caught.value)


@pytest.mark.parametrize("line", ['api_key_env = "sk-secret"', 'endpoint = "http://me:sk-secret@127.0.0.1/v1"'])
def test_a_secret_in_the_run_file_is_refused_without_being_echoed(tmp_path, line):
    with pytest.raises(InputError) as caught:
        load(tmp_path, f'questions = "q.csv"{MODEL}{line}')
    assert "sk-secret" not in str(caught.value)


def test_a_spec_written_as_toml_reads_back_the_same(workspace):
    spec = plan_run(workspace, load_spec(ASSETS / "runs/paper.toml")).spec
    assert parse_spec(tomllib.loads(spec.to_toml()), "again") == spec
