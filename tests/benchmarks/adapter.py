"""The first paper's loop on flan-t5-small: audit, export the training data, tune a LoRA, and audit the held-out half.

.venv/bin/python -m tests.benchmarks.adapter
"""

import json
import random
import subprocess
import tempfile
import tomllib
from pathlib import Path

import peft
import tomli_w
import torch
import transformers

from core.processes import module_process
from tests.public import PUBLIC_DATA

BASE, BATCH = "google/flan-t5-small", 16
AUDIT = {
    "questions": str(PUBLIC_DATA / "open/commonsenseqa_dev_rand_split.jsonl"),
    "perturbations": ["typo", "keyboard"],
    "variants": 2,
    "templates": ["standard"],
    "analyses": ["stability", "accuracy"],
    "models": [{"name": BASE}],
}


def promptsway(folder, *arguments):
    process = module_process("core", *map(str, arguments), PROMPTSWAY_HOME=str(folder))
    return subprocess.run(**process, stdout=subprocess.PIPE, text=True, check=True).stdout


def audit(folder, path, settings):
    path.write_text(tomli_w.dumps(settings))
    return json.loads(promptsway(folder, "run", path, "--json"))["run"]


def tune(data, to):
    """One pass, with settings that were fixed before any result was seen."""
    torch.manual_seed(0)
    tokenizer, model = (
        kind.from_pretrained(BASE) for kind in (transformers.AutoTokenizer, transformers.AutoModelForSeq2SeqLM)
    )
    model = peft.get_peft_model(model, peft.LoraConfig(task_type="SEQ_2_SEQ_LM", r=8, lora_alpha=16)).train()
    optimiser = torch.optim.AdamW([weight for weight in model.parameters() if weight.requires_grad], lr=1e-3)
    chats = [[turn["content"] for turn in json.loads(line)["messages"]] for line in data.read_text().splitlines()]
    random.Random(0).shuffle(chats)
    for start in range(0, len(chats), BATCH):
        prompts, answers = map(list, zip(*chats[start : start + BATCH], strict=True))
        inputs = tokenizer(prompts, text_target=answers, padding=True, return_tensors="pt")
        inputs["labels"][inputs["labels"] == tokenizer.pad_token_id] = -100
        model(**inputs).loss.backward()
        optimiser.step()
        optimiser.zero_grad()
    model.save_pretrained(to)
    print(f"Tuned on {len(chats):,} variants.", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        folder, export = Path(scratch), Path(scratch, "training")
        promptsway(folder, "training", audit(folder, folder / "audit.toml", AUDIT), "--to", export, "--held-out", 0.5)
        tune(export / "train.jsonl", export / "tuned-model")
        held_out = tomllib.loads((export / "audit.toml").read_text())
        before = audit(folder, export / "base.toml", held_out | {"models": AUDIT["models"]})
        print(promptsway(folder, "compare", before, audit(folder, export / "audit.toml", held_out)))
