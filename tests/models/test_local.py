"""The local back end, on real small models."""

import shutil
import weakref
from collections import Counter
from datetime import date

import numpy as np
import pytest
import torch
from tokenizers.processors import TemplateProcessing

from core.errors import InputError
from core.models.answers import read_answer
from core.models.backends import backend_of
from core.models.interface import Request
from core.models.loader import Loader
from core.models.local import hub
from core.models.local.engines.decoding import SeededSampler, batches
from core.models.local.model import LocalModel
from core.models.local.random_models import save_model
from core.models.local.weights import load_tokenizer
from core.pipeline.planning.workload import LOADING, STARTING, Workload
from core.pipeline.workers.execute import execute
from core.spec import ModelSpec, Sampling
from core.store import library, runs
from tests.scripted import choice_rows

T5, CHAT = "google/flan-t5-small", "HuggingFaceTB/SmolLM2-135M-Instruct"
EMBEDDER = ModelSpec(name="sentence-transformers/all-MiniLM-L6-v2")
PROMPTS = ["Translate to German: Good morning, how are you today, my friend?", "Is ice cold?", "Name a red fruit."]


@pytest.fixture(scope="module", params=[T5, CHAT])
def model(request):
    return Loader().model(ModelSpec(name=request.param))


@pytest.fixture(scope="module")
def plain(model):
    return LocalModel(model.name, hub.on_disk(model.name), "float32", tuned=False)


def in_order(batches):
    return [reply for _, reply in sorted(item for batch in batches for item in batch.items())]


def ask(model, prompts, seeds=None, **sampling):
    requests = list(map(Request.of, prompts, seeds or [0] * len(prompts)))
    return in_order(model.generate(requests, Sampling(**{"max_new_tokens": 8, **sampling})))


def test_a_prompt_gets_the_same_reply_in_a_tuned_batch_and_alone_on_the_plain_path(model, plain):
    together = ask(model, PROMPTS)
    assert together == [ask(plain, [prompt])[0] for prompt in PROMPTS]
    assert all(reply.text.strip() for reply in together)
    assert model.model.dtype == torch.float32 or torch.cuda.is_available()


def test_word_probabilities_are_the_same_alone_and_in_a_batch(model):
    prompts = ["Is ice cold? Answer yes or no.", PROMPTS[0]]
    together = in_order(model.first_word(list(map(Request.of, prompts)), ("yes", "no")))[0].probabilities
    assert together == pytest.approx(
        in_order(model.first_word([Request.of(prompts[0])], ("yes", "no")))[0].probabilities, abs=1e-3
    )
    assert sum(together) > 0.5


def plain_likelihood(model, prompt, continuation):
    """One unpadded pass, with transformers' own loss."""
    start, end = model.encode(Request.of(prompt)), model.tokenizer(continuation, add_special_tokens=False)["input_ids"]
    tokens, labels = (start + end, [-100] * len(start) + end) if model.causal else (start, end)
    with torch.inference_mode():
        inputs = torch.tensor([tokens], device=model.model.device)
        return -float(model.model(inputs, labels=inputs.new_tensor([labels])).loss) * len(end)


def test_likelihoods_in_a_batch_equal_those_of_single_plain_passes(model, plain):
    offered = [["Guten Morgen", "Guten Abend, mein Freund", "X"], "ABQ", ["an apple", "an"]]
    expected = [
        plain_likelihood(plain, prompt, each) for prompt, own in zip(PROMPTS, offered, strict=True) for each in own
    ]
    for engine in (model, plain):
        found = [
            each
            for reply in in_order(engine.log_likelihoods(list(map(Request.of, PROMPTS)), offered))
            for each in reply.likelihoods
        ]
        assert found == pytest.approx(expected, abs=2e-3)


def test_a_sample_follows_its_seed_and_not_its_batch(model):
    replies = ask(model, ["Write a story."] * 3, [1, 2, 3], temperature=1.5)
    assert len({reply.text for reply in replies}) == 3
    assert ask(model, [PROMPTS[0], "Write a story."], [9, 2], temperature=1.5)[1] == replies[1]


def test_a_prompt_beyond_the_window_fails_and_is_not_cut(model):
    long, short = ask(model, ["word " * 9000, PROMPTS[1]])
    assert (long.state, long.text, short.error) == ("failed", "", None)
    assert long.error.startswith("The prompt is too long")


def test_a_reply_that_reaches_the_limit_is_marked(model):
    assert ask(model, PROMPTS[:1], max_new_tokens=2)[0].state == "truncated"


def test_the_start_token_appears_once_when_template_and_tokenizer_both_add_it():
    model = Loader().model(ModelSpec(name=CHAT))
    start = model.tokenizer.bos_token
    marks = [(start, model.tokenizer.bos_token_id)]
    model.tokenizer.backend_tokenizer.post_processor = TemplateProcessing(single=f"{start} $A", special_tokens=marks)
    model.tokenizer.chat_template = "{{ bos_token }}User: {{ messages[0].content }}"
    assert model.tokenizer("Hi")["input_ids"][0] == model.tokenizer.bos_token_id
    assert model.tokenizer.decode(model.encode(Request.of("Hi"))) == f"{start}User: Hi"


TURNS = "{% for message in messages %}CHECK[{{ message.role }}: {{ message.content }}]{% endfor %}"


@pytest.mark.parametrize(
    ("template", "seen"),
    [
        (TURNS.replace("CHECK", ""), "[system: Be kind.][user: Hi][assistant: Yes?][user: Why?]"),
        (
            TURNS.replace("CHECK", "{{ raise_exception('No') if message.role == 'system' }}"),
            "[user: Be kind.\n\nHi][assistant: Yes?][user: Why?]",
        ),
        (
            TURNS.replace("messages %}CHECK", "messages if message.role == 'user' %}"),
            "[user: Be kind.\n\nHi][user: Why?]",
        ),
        (None, "Be kind.\n\nHi\n\nYes?\n\nWhy?"),
    ],
)
def test_a_system_prompt_reaches_the_model_even_if_its_template_has_no_place_for_one(tmp_path, template, seen):
    model = Loader().model(ModelSpec(name=str(save_model(tmp_path))))
    model.tokenizer.chat_template = template
    assert (
        model.tokenizer.decode(model.encode(Request.of("Why?", history=["Hi", "Yes?"]).with_system("Be kind."))) == seen
    )


def test_two_system_prompts_on_one_local_model_give_each_its_own_replies(audit):
    models = [{"name": CHAT, "label": name, "system": f"Your name is {name}."} for name in ("Anna", "Boris")]
    keys = {"templates": ["direct"], "perturbations": ["repeat"], "sampling": {"max_new_tokens": 6}, "cache": True}
    results = audit(["What is your name?"], **keys, models=models, loader=(loader := Loader()))
    assert [row.model in row.answer for row in results.responses.itertuples()] == [True] * 4
    assert len(loader.load_seconds) == 1


def test_the_sampler_draws_from_the_tempered_distribution():
    scores = torch.tensor([[0.8, 0.2]]).log().repeat(3000, 1)
    draws = Counter(SeededSampler(2.0, list(range(3000))).choose(scores).tolist())
    assert draws[0] / 3000 == pytest.approx(2 / 3, abs=0.03)


def test_batches_are_within_the_budget_when_padded():
    assert list(batches(dict(enumerate([200, 50, 51, 5, 5, 5, 5, 90])), 3, 110)) == [[0], [1, 2], [3, 4, 5], [6], [7]]


def test_a_model_is_dropped_before_the_next_one_loads(monkeypatch):
    loader = Loader()
    first = weakref.ref(loader.model(ModelSpec(name=T5)).model)
    assert loader.model(ModelSpec(name=T5)).model is first()
    alive = []
    monkeypatch.setattr(LocalModel, "__init__", lambda *args, **options: alive.append(first() is not None))
    loader.model(ModelSpec(name=CHAT))
    assert alive == [False]


def test_a_model_that_cannot_write_is_refused_before_it_loads():
    loader = Loader()
    loader.fetch(EMBEDDER, {}, lambda done, total: None)
    with pytest.raises(InputError, match="does not write text"):
        loader.verify(EMBEDDER)


def test_the_embedder_matches_its_library_and_reads_a_long_reply_to_the_end():
    embedder = Loader().embedder(EMBEDDER)
    texts = ["The loss is covered.", "Paris"]
    assert embedder.embed(texts) == pytest.approx(embedder.model.encode(texts, normalize_embeddings=True), abs=1e-5)
    start = "The committee met to discuss the annual budget. " * 40
    long = [start + "Cats purr and chase mice. " * 60, start + "Rockets fly to the distant moon. " * 60]
    assert np.prod(embedder.model.encode(long, normalize_embeddings=True), axis=0).sum() == pytest.approx(1, abs=1e-4)
    assert np.prod(embedder.embed(long), axis=0).sum() < 0.85


@pytest.fixture(scope="module")
def reasoner(tmp_path_factory):
    """A real tokenizer with special tokens for reasoning, and a template that may open it."""
    folder = tmp_path_factory.mktemp("reasoner")
    shutil.copytree(hub.on_disk(CHAT), folder, dirs_exist_ok=True)
    tokenizer = load_tokenizer(folder)
    tokenizer.add_tokens(["[THINK]", "[/THINK]", "<|channel|>", "<|message|>", "<|other|>"], special_tokens=True)
    tokenizer.save_pretrained(folder)
    return LocalModel(CHAT, folder, "float32", tuned=False)


@pytest.mark.parametrize(
    ("prompt", "written", "answer"),
    [
        ("Where?", "[THINK]Lyon[/THINK]Paris<|other|>", "Paris"),
        ("Where?", "<|channel|>analysis<|message|>Lyon<|channel|>final<|message|>Paris", "Paris"),
        ("Where?[THINK]", "Lyon[/THINK]Paris", "Paris"),
        ("Where?[THINK]", "Lyon, or", ""),
    ],
)
def test_decoding_keeps_what_marks_the_reasoning(reasoner, monkeypatch, prompt, written, answer):
    tokens = reasoner.tokenizer.encode(written, add_special_tokens=False)
    monkeypatch.setattr(reasoner.tokenizer, "chat_template", "{{ messages[0].content }}\n")
    monkeypatch.setattr(reasoner.engine, "generate", lambda *_: [{0: tokens}])
    assert read_answer(ask(reasoner, [prompt])[0])[0] == answer


def test_a_chat_template_tells_one_date_throughout_a_run_and_the_cache_knows_which(tmp_path):
    backend = backend_of(ModelSpec(name=str(save_model(tmp_path))))
    assert "date" not in backend.fetch({}, print)
    (tmp_path / "chat_template.jinja").write_text("{{ strftime_now('%d %b %Y') }}: {{ messages[0].content }}")
    today, resumed = backend.fetch({}, print), backend.fetch({"date": "2001-02-03"}, print)
    assert today["date"] == date.today().isoformat() and backend.identity(today) != backend.identity(resumed)
    model = backend.open(resumed, None)
    assert model.tokenizer.decode(model.encode(Request.of("Hello"))) == "03 Feb 2001: Hello"


def test_the_time_that_is_foreseen_takes_in_starting_and_every_load(workspace, stored_run, tmp_path):
    models = [{"name": str(save_model(tmp_path / name))} for name in "ab"]
    run, loader = stored_run(choice_rows(2), analyses=["accuracy"], models=models), Loader()
    assert execute(workspace, run, loader=loader) is None
    rates = library.measured_rates(workspace)
    assert rates[LOADING] == pytest.approx(sum(loader.load_seconds) / 2)
    workload = Workload(runs.get_run(workspace, run).spec, [])
    assert workload.forecast(rates, 2).seconds == pytest.approx(rates[STARTING] + sum(loader.load_seconds))
