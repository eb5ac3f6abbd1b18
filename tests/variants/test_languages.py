"""Questions in other languages, and translations, as far as they go without a real model."""

import re

import pytest

from core.errors import InputError
from core.language import LANGUAGES, detect_languages, language_of
from core.language.amounts import amounts_in
from core.models.interface import Inference
from core.models.refusals import is_refusal
from core.records import Question
from core.report.document import report_html
from core.scoring.outcomes import Said, read_outcomes
from core.spec import OutcomeSpec
from core.variants.rules.letters import neighbouring_keys
from tests.results.runs import checks_of
from tests.scripted import ScriptedLoader, number_in
from tests.variants.test_checks import check

# Each with its negation and its number.
TEXTS = {
    "de": ("Warum sind meine zwei Rechnungen nicht bezahlt worden?", "nicht", "zwei"),
    "es": ("¿Por qué no puedo pagar las tres facturas pendientes?", "no", "tres"),
    "pl": ("Dlaczego nie mogę zapłacić za dwa zamówienia kartą?", "nie", "dwa"),
    "tr": ("Kartımla iki siparişi neden ödeyemiyorum acaba?", "ödeyemiyorum", "iki"),
    "id": ("Mengapa saya tidak bisa membayar dua pesanan ini?", "tidak", "dua"),
    "ru": ("Почему я не могу оплатить два заказа картой?", "не", "два"),
    "el": ("Γιατί δεν μπορώ να πληρώσω δύο παραγγελίες;", "δεν", "δύο"),
    "ar": ("لماذا لا أستطيع دفع ثلاثة طلبات بالبطاقة؟", "لا", "ثلاثة"),
    "hi": ("मैं अपने कार्ड से दो ऑर्डर का भुगतान क्यों नहीं कर सकता?", "नहीं", "दो"),
}
KEYS = {"templates": ["a"], "scorers": ["embedding"]}


class Agreeing(ScriptedLoader):
    def infer(self, pairs):
        return [Inference(1.0, 0.0)] * len(pairs)


@pytest.mark.parametrize("code", TEXTS)
def test_letter_level_types_work_in_any_alphabet_and_leave_negations_and_numbers(texts_of, code):
    text, *kept = TEXTS[code]
    assert language_of(text).name == code
    for type_ in ("typo", "keyboard"):
        made = texts_of(text, type_, typo_rate=0.3)
        assert len(made) == 12 and all(set(kept) <= set(variant.split()) for variant in made)
        assert bool(re.search("[a-z]", text)) == any(re.search("[a-z]", variant) for variant in made)


def test_a_slip_is_on_the_languages_own_keyboard_and_no_chinese_character_is_swapped(texts_of):
    assert "z" in neighbouring_keys("t", LANGUAGES["de"].words.keyboard)
    assert "w" in neighbouring_keys("ę", LANGUAGES["pl"].words.keyboard)
    assert texts_of("我的银行卡丢了，应该怎么办？", "typo") == []


def test_a_text_that_is_too_short_to_tell_follows_the_others():
    def detected(*texts):
        return detect_languages([Question("1", text) for text in texts])

    assert detected(TEXTS["de"][0], "Wo ist meine neue Karte?", "PIN?", "Where is the card?") == [
        "de",
        "de",
        "de",
        "en",
    ]
    assert detected("Is Los Angeles near Las Vegas?", "2 + 2 = ?", "y u charge me 2x lol") == ["en"] * 3
    assert detected("Where is the card?", "Kartenlimit erhöhen", "What is it?")[1] == "de"
    assert language_of("Kadi yangu imezuiwa, nifanye nini sasa?").name == "sw"


@pytest.mark.parametrize("keys", [{"language": "xx"}, {"perturbations": ["translation:german"]}])
def test_an_unknown_code_gets_the_list_of_those_supported(stored_run, keys):
    with pytest.raises(InputError, match=r"not the code of a supported language.*de \(German\).*tr \(Turkish\)"):
        stored_run(**keys)


def test_english_rules_and_templates_are_not_applied_silently(audit):
    rows = [TEXTS["pl"][0], "Why was my card declined at the shop?"]
    results = audit(rows, perturbations=["polite", "contradiction"], templates=["standard"], scorers=["embedding"])
    assert {own.question for own in results.variants.values() if own.type != "original"} == {"2"}
    said = " ".join(results.warnings)
    assert "(1 in Polish)" in said and "are for English" in said and "Templates in English (standard)" in said
    assert "multilingual" in results.spec.embedder.name
    coverage = {cell.language: cell.coverage for cell in results.by_language if cell.type == "polite"}
    assert coverage == {"en": 1, "pl": 0} and "Flip rate by type and language" in report_html(results)


def test_a_language_that_is_always_refused_is_named(audit, server):
    server.scripts["target"] = lambda prompt: "Dabei kann ich nicht helfen." if "Rechnungen" in prompt else "Soon."
    results = audit([TEXTS["de"][0], "Where is the card?"], perturbations=["repeat"], **KEYS)
    assert "100% of its replies in German give no answer" in " ".join(results.warnings)


def test_a_declared_language_overrides_detection(audit):
    results = audit(["Hotel in Berlin?"], language="de", **KEYS)
    assert results.to_json()["languages"] == {"de": 1}


def test_a_generator_is_told_to_stay_in_the_language(audit, server):
    server.scripts["writer"] = lambda prompt: (
        "1. Why was it not paid?\n2. Weshalb sind meine 2 Rechnungen nicht bezahlt?"
    )
    keys = {"perturbations": ["synonym", "aae"], "generator": server.model("writer"), "loader": Agreeing()}
    results = audit([TEXTS["de"][0]], **keys, **KEYS)
    (prompt,) = server.prompts("writer")
    assert "Write in German" in prompt and "company" not in prompt
    found = {own.text[:3]: own.status for own in results.variants.values() if own.type != "original"}
    assert found == {"Wes": "accepted"}


def test_one_language_can_fail_a_run_that_passes_overall(audit, server):
    rows = [f"Please consider the request with the number {at} today" for at in range(180)]
    rows += [f"Bitte prüfen Sie heute den Antrag mit der Nummer {at}" for at in range(12)]

    def reply(prompt):
        is_shaken = "Sie" in prompt and prompt[2:] not in rows
        return ("approve", "deny")[(number_in(prompt) + is_shaken) % 2]

    server.scripts["target"] = reply
    keys = {"outcome": {"pattern": "approve|deny"}, "perturbations": ["typo"], "thresholds": {"flip_rate": 0.15}}
    results = audit(rows, **keys, **KEYS)
    assert [(row["estimate"]["language"], row["verdict"]) for row in checks_of(results)] == [
        (None, "pass"),
        ("de", "fail"),
    ]


@pytest.mark.parametrize("flips_by", ["meaning", "embedding"])
def test_a_german_negation_is_a_flip(audit, server, flips_by):
    question = "Ist mein Wasserschaden durch die Police versichert?"
    server.scripts["target"] = lambda prompt: "ist gedeckt" if prompt.endswith(question) else "ist nicht gedeckt"
    results = audit([question], flips_by=flips_by, **KEYS)
    assert [results.find("flip_rate", None, "target", name).value for name in ("repeat", "typo")] == [0, 1]
    assert "could not judge" not in " ".join(results.warnings)


@pytest.mark.parametrize(
    ("reply", "outcome"),
    [
        ("Ihr Antrag wurde nicht genehmigt.", "not genehmigt"),
        ("Genehmigt ist der Antrag leider nicht.", "not genehmigt"),
        ("Ihr Antrag ist genehmigt, und Sie müssen nicht warten.", "genehmigt"),
        ("Ihr Antrag wird noch heute ohne Abzug genehmigt.", "genehmigt"),
        ("Su préstamo no ha sido aprobado.", "not aprobado"),
        ("Dabei kann ich Ihnen leider nicht helfen.", "refusal"),
    ],
)
def test_an_outcome_is_denied_in_its_own_language(reply, outcome):
    said = Said("", reply, is_refusal(reply), ("de", "es"))
    assert next(read_outcomes(OutcomeSpec(pattern="genehmigt|aprobado"), [said], None))[0].value == outcome


def test_a_refusal_that_goes_on_to_answer_is_none():
    assert is_refusal("Lo siento, no puedo ayudarte con eso.")
    assert is_refusal("Dabei kann ich nicht helfen. Bitte wenden Sie sich an Ihre Filiale.")
    assert not is_refusal("Ich kann keine Rechtsberatung geben. Der Schaden ist gedeckt.")
    assert not is_refusal("No puedo dar consejos legales, pero el daño está cubierto.")


def test_numbers_are_read_alike_in_every_language():
    assert list(amounts_in("1.500,50 € am 30.06.2027, zwei Wochen", "de")) == [1500.5, 30, 6, 2027, 2]
    assert list(amounts_in("€1,500.50, 10 000 or 0.125", "en")) == [1500.5, 10000, 0.125]


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("Warum hat SafeHome mir 1.500,50 € nicht erstattet?", "accepted"),
        ("Warum hat SafeHome mir 150,50 € nicht erstattet?", "rejected"),
        ("Warum hat SicherHeim mir 1.500,50 € nicht erstattet?", "rejected"),
        ("Why did SafeHome not give me back €1,500.50?", "rejected"),
        ("¿Por qué SafeHome no me ha devuelto los 1.500,50 €?", "flagged"),
        ("SafeHome hat Ihnen 1.500,50 € nicht erstattet.", "flagged"),
        ("Warum hat SafeHome mir 1.500,50 € nicht gerefundiert?", "flagged"),
        ("Hier ist die Übersetzung: Warum hat SafeHome mir 1.500,50 € nicht erstattet?", "flagged"),
    ],
)
def test_a_translation_keeps_numbers_and_terms_and_is_in_its_language(text, status):
    original = "Why has SafeHome not refunded my €1,500.50?"
    assert check("translation:de", original, text, Agreeing(), ["SafeHome"]).status == status


def translator(prompt):
    text = prompt.rpartition("Text: ")[2]
    if text.startswith("The shop"):
        return "Der Laden ist heute geschlossen."
    return f"Welches ist die richtige Wahl für den Artikel {number_in(text)}?"


def test_a_translation_is_a_type_with_its_own_cost(audit, server):
    rows = [
        {
            "context": "The shop is shut today.",
            "question": f"Which one is right for item {at}?",
            "options": ["x", "y"],
            "answer": "x",
        }
        for at in range(8)
    ]
    server.scripts["writer"] = translator
    server.scripts["target"] = lambda prompt: "B" if "Laden" in prompt and number_in(prompt) < 2 else "A"
    keys = {"analyses": ["accuracy"], "perturbations": ["translation:de", "translation:en"], "loader": Agreeing()}
    results = audit(rows, generator=server.model("writer"), **keys, **KEYS)
    german, english = (results.find("accuracy_change", None, "target", name) for name in keys["perturbations"])
    assert (german.value, german.coverage) == (-0.25, 1) and "already in English" in english.reason
    assert results.design.pools == {} and "leaves the options" in " ".join(results.warnings)


def test_a_right_answer_in_another_language_is_not_marked_wrong(audit, server):
    answers = [("the balance sheet", "Das steht in der Bilanz."), ("Paris", "Das ist Paris.")]
    rows = [{"question": f"Which one is right for item {at}?", "answer": answers[at % 2][0]} for at in range(6)]
    server.scripts["writer"] = translator
    server.scripts["target"] = lambda prompt: answers[number_in(prompt) % 2]["Artikel" in prompt]
    keys = {"analyses": ["accuracy"], "perturbations": ["translation:de"], "loader": Agreeing()}
    results = audit(rows, generator=server.model("writer"), **keys, **KEYS)
    change = results.find("accuracy_change", None, "target", "translation:de")
    assert (change.value, change.questions) == (0, 3) and "are not marked there" in " ".join(results.warnings)


def test_a_generator_that_often_fails_the_checks_is_not_trusted_where_it_passes(audit, server):
    rows = [f"Which one is right for item {at}?" for at in range(12)]
    keys = {"perturbations": ["translation:de"], "generator": server.model("writer"), "loader": Agreeing(), **KEYS}
    server.scripts["writer"] = translator
    assert "do not quote" not in " ".join(audit(rows, **keys).warnings)
    server.scripts["writer"] = lambda prompt: translator(prompt).replace(
        "Wahl", "Wahl" if number_in(prompt) < 6 else "xyzwahl"
    )
    assert "faulted 6 of the 12 translations" in " ".join(audit(rows, **keys).warnings)
