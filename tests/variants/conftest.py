import pytest

from core.records import Question
from core.spec import parse_spec
from core.variants.generator import Tools
from core.variants.types import make_variants


class Indifferent:
    """A masked model to which every word fits equally well."""

    def fit(self, gaps):
        return [0.0] * len(gaps)


@pytest.fixture(scope="session")
def variants_of():
    def make(text, type_, context=None, masked_model=None, id_="1", **keys):
        spec = parse_spec({"questions": "q", "models": [{"name": "m"}], "variants": 12, **keys}, "test")
        tools = Tools(spec.typo_rate, lambda: masked_model or Indifferent())
        return make_variants(Question(id_, text, context), type_, spec, tools, [])

    return make


@pytest.fixture(scope="session")
def texts_of(variants_of):
    return lambda *args, **keys: [variant.text for variant in variants_of(*args, **keys)]
