"""Generation behind a long system prompt, against lm-evaluation-harness and llama.cpp's server. None is timed loading.

.venv/bin/python -m tests.benchmarks.system_prompt
"""

import csv
import re
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import urllib3

from core.models.interface import Request
from core.models.loader import Loader
from core.models.local.hub import locate
from core.processes import tune_process
from core.spec import ModelSpec, Sampling
from tests.benchmarks.harness import Harness
from tests.benchmarks.prompts import CHAT
from tests.benchmarks.timing import timed
from tests.public import PUBLIC_DATA
from tests.servers import llama_cpp, ollama

SYSTEM_TOKENS, MESSAGES, MOST = 1500, 64, 64
BATCHES, SLOTS = (2, 8), (4, 8)


def texts(tokenizer):
    """A system prompt with a rule for each of Banking77's intents, and two sets of messages nearest to 30 tokens."""
    with (PUBLIC_DATA / "messages/banking77.csv").open(newline="") as file:
        rows = [(row["text"].strip(), row["category"].replace("_", " ")) for row in csv.DictReader(file)]
    rules = [
        f"Rule {number}: if the message is about {intent}, explain the next step and offer help from desk {number % 9}."
        for number, intent in enumerate(dict.fromkeys(intent for _, intent in rows), 1)
    ]
    whole = tokenizer.encode("\n".join(["You answer the customers of a bank, briefly and politely.", *rules]))
    messages = sorted((text for text, _ in rows), key=lambda text: abs(len(tokenizer.encode(text)) - 30))
    assert len(whole) >= SYSTEM_TOKENS
    return tokenizer.decode(whole[:SYSTEM_TOKENS]), messages[: 2 * MESSAGES : 2], messages[1 : 2 * MESSAGES : 2]


def ours(model, system, messages):
    batches = model.generate([Request.of(each).with_system(system) for each in messages], Sampling(max_new_tokens=MOST))
    return [reply.text for _, reply in sorted(item for batch in batches for item in batch.items())]


def served(url, slots, system, messages):
    def ask(message):
        body = {"messages": Request.of(message).with_system(system).messages, "temperature": 0, "max_tokens": MOST}
        reply = urllib3.request("POST", f"{url}/chat/completions", json=body | {"cache_prompt": True}, timeout=600)
        return reply.json()["choices"][0]["message"]["content"]

    with ThreadPoolExecutor(slots) as pool:
        return list(pool.map(ask, messages))


def show(title, own, other):
    (found, seconds), (expected, theirs) = own, other
    same = sum(a.strip() == b.strip() for a, b in zip(found, expected, strict=True))
    print(
        f"{title}: {theirs / seconds:.2f}x. {len(found) / seconds:.2f} prompts a second against "
        f"{len(found) / theirs:.2f}. The same answer on {same} of {len(found)}.",
        flush=True,
    )


if __name__ == "__main__":
    tune_process()
    model = Loader().model(ModelSpec(name=CHAT, precision="float32"))
    system, first, later = texts(model.tokenizer)
    cold, warm = (timed(ours, model, system, messages) for messages in (first, later))
    with tempfile.TemporaryDirectory() as scratch:
        with ollama(Path(scratch)):  # It makes the GGUF file, in float16.
            pass
        for slots in SLOTS:
            with llama_cpp(Path(scratch), slots, 2048, "--flash-attn", "off") as url:  # On a CPU, it is faster so.
                show(f"llama.cpp, {slots} slots", cold, timed(served, url, slots, system, first))
                if re.search(r"CPU : (?!.*AVX)SSE3", Path(scratch, "llama.log").read_text()):
                    print("  This build uses no AVX, and is no fair peer. Put one built for this machine on the PATH.")
                    break
                show("  the next messages", warm, timed(served, url, slots, system, later))
    harness, seconds = Harness(locate(CHAT, None), 1), {}
    for size in BATCHES:
        harness.lm.batch_size_per_gpu = size
        _, seconds[size] = timed(harness.write, first[: max(BATCHES)], MOST, system)
    harness.lm.batch_size_per_gpu = best = min(seconds, key=seconds.get)
    show(f"The harness, batches of {best}", cold, timed(harness.write, first, MOST, system))
