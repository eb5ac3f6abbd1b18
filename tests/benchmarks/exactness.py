"""Whether speed changes answers: tuned against plain, and batches against single prompts in bfloat16.

.venv/bin/python -m tests.benchmarks.exactness
"""

from operator import ne

from core.models.local import hub
from core.models.local import model as local
from core.pipeline.planning.sources import read_sources
from core.spec import Columns
from tests.benchmarks.prompts import CHAT, T5, audit_prompts, choose
from tests.public import PUBLIC_DATA

if __name__ == "__main__":
    questions = read_sources([str(PUBLIC_DATA / "open/commonsenseqa_dev_rand_split.jsonl")], Columns()).questions
    prompts, exact = audit_prompts(questions, 200, ["direct"], ("typo", "keyboard")), local.keep_logits_exact
    for name in (T5, CHAT):
        local.keep_logits_exact = exact
        both = [choose(local.LocalModel(name, hub.on_disk(name), "float32", tuned), prompts) for tuned in (True, False)]
        print(f"{name}, float32: tuned and plain differ on {sum(map(ne, *both))} of {len(prompts)}.", flush=True)
        for title, local.keep_logits_exact in (("32-bit logits", exact), ("16-bit logits", lambda model: None)):
            model, some = local.LocalModel(name, hub.on_disk(name), "bfloat16"), prompts[:150]
            alone = [choose(model, [each])[0] for each in some]
            print(
                f"{name}, bfloat16, {title}: batching changes {sum(map(ne, choose(model, some), alone))} of "
                f"{len(some)}.",
                flush=True,
            )
