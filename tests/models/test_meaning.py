"""The meaning scorer on its real models. The pairs here and in the benchmark's file are model-labelled."""

import json
from pathlib import Path
from statistics import mean

import pytest
import torch
import transformers

from core.models.loader import Loader
from core.models.local.kernels import speed_up
from core.scoring.meaning.compare import Meaning
from tests.benchmarks.flips import PAIRS, decide, models_of, rows_of
from tests.variants.test_checks import check

CASES = list(map(json.loads, (Path(__file__).parent / "reply_pairs.jsonl").read_text(encoding="utf-8").splitlines()))


@pytest.fixture(scope="module")
def models():
    return models_of(Loader())


def test_each_kind_of_change_is_seen_and_each_kind_of_rewording_is_not(models):
    assert [
        case for case, changed in zip(CASES, decide(CASES, models), strict=True) if changed != case["changed"]
    ] == []


def test_replies_and_translations_in_other_languages_go_by_the_multilingual_models(models):
    pairs = [
        ("de", "Ihr Antrag wurde genehmigt.", "Ihr Antrag wurde abgelehnt.", True),
        ("de", "Guten Tag! Der Schaden ist gedeckt.", "Ihre Versicherung deckt den Schaden ab.", False),
        ("es", "El depósito ofrece un 2,5 % anual.", "El depósito ofrece un 2,05 % anual.", True),
        ("es", "El envío es gratuito.", "El envío es gratuito si recoge el pedido.", True),
        ("tr", "Poliçeniz bu hasarı karşılıyor.", "Poliçeniz bu hasarı karşılamıyor.", True),
        ("en-pl", "Your payment was accepted.", "Twoja płatność została przyjęta.", False),
    ]
    rows = [{"question": "?", "languages": codes, "first": one, "second": other} for codes, one, other, _ in pairs]
    assert decide(rows, models) == [changed for *_, changed in pairs]
    texts = ("Wie schließe ich mein Konto?", "Wie eröffne ich mein Konto?")
    statuses = [check("translation:de", "How do I close my account?", text, models).status for text in texts]
    assert statuses == ["accepted", "flagged"]


def test_reversals_in_support_replies_are_caught_with_few_false_flips(models):
    rows = rows_of(PAIRS["support"], "development")
    found = list(zip(decide(rows, models), rows, strict=True))
    assert mean(changed for changed, row in found if row["changed"]) >= 0.95
    assert mean(changed for changed, row in found if not row["changed"]) <= 0.05


@pytest.mark.parametrize(
    ("question", "first", "second", "reason"),
    [
        (
            "Where is it held?",
            "The fair is held in Lyon each spring.",
            "It takes place in Paris.",
            "“Lyon” against “Paris”",
        ),
        ("Must I sign?", "You must sign the form.", "You may sign the form.", "“must sign” against “may sign”"),
        ("Is there a fee?", "Hi! The fee is $5 a month.", "It costs $5 a year.", "“a month” against “a year”"),
    ],
)
def test_the_reason_quotes_what_differs(models, question, first, second, reason):
    assert Meaning(question, models).compare(first, second) == (False, reason, None)


def test_a_reply_in_many_pairs_is_read_once(models):
    replies = [f"The river that runs through it is the {name}." for name in ("Tiber", "Arno", "Po", "Adige")]
    rows = [{"question": "Which river?", "first": one, "second": other} for one in replies for other in replies]
    passes = []
    hook = models.answer_extractor().model.register_forward_hook(lambda *arguments: passes.append(1))
    assert sum(decide(rows, models)) == 12 and len(passes) == 4
    hook.remove()


@pytest.mark.parametrize("length", [2, 40, 200, 300])
def test_the_tuned_entailment_model_computes_what_the_plain_one_does(length):
    torch.manual_seed(0)
    sizes = {"vocab_size": 50, "hidden_size": 32, "num_attention_heads": 2, "num_hidden_layers": 2}
    distances = {"relative_attention": True, "position_buckets": 256, "pos_att_type": ["c2p", "p2c"]}
    config = transformers.DebertaV2Config(**sizes, **distances, share_att_key=True, initializer_range=0.3)
    plain, tokens = transformers.DebertaV2Model(config).eval(), torch.randint(50, (2, length))
    with torch.inference_mode():
        expected = plain(tokens).last_hidden_state
        assert torch.allclose(speed_up(plain)(tokens).last_hidden_state, expected, atol=1e-4)
