import pytest

from core.records import Question
from core.spec import parse_spec
from core.variants.making import make_variants
from tests.scripted import ScriptedLoader


@pytest.fixture(scope="session")
def spec_of():
    return lambda **keys: parse_spec({"questions": "q", "models": [{"name": "m"}], "variants": 12, **keys}, "test")


@pytest.fixture(scope="session")
def variants_of(spec_of):
    """The accepted variants of a text, by the word-level checks alone unless real models are given."""

    def make(text, type_, context=None, models=None, id_="1", **keys):
        models = models or ScriptedLoader({text: [0.9, 0.19**0.5]})  # Each variant has a similarity of 0.9.
        (made,) = make_variants([Question(id_, text, context)], type_, spec_of(**keys), models)
        return [variant for variant in made.variants if variant.status == "accepted"]

    return make


@pytest.fixture(scope="session")
def texts_of(variants_of):
    return lambda *args, **keys: [variant.text for variant in variants_of(*args, **keys)]
