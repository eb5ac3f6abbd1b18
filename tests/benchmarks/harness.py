"""lm-evaluation-harness as a peer. It is no dependency of the product: tests/benchmarks/requirements.txt has it.

Run as a program, it chooses an option for each prompt in a JSON file, and prints the choices:

.venv/bin/python -m tests.benchmarks.harness MODEL_FOLDER BATCH_SIZE PROMPTS
"""

import json
import sys
from pathlib import Path

import torch
import transformers
from lm_eval.api.instance import Instance
from lm_eval.models.huggingface import HFLM


class Harness:
    """The harness around its own copy of a model's weights, given the same text that the product gives the model."""

    def __init__(self, folder, batch_size):
        self.causal = not transformers.AutoConfig.from_pretrained(folder).is_encoder_decoder
        auto_class = transformers.AutoModelForCausalLM if self.causal else transformers.AutoModelForSeq2SeqLM
        weights = auto_class.from_pretrained(folder, dtype=torch.float32).eval()
        # The harness calls tie_weights(), which would overwrite flan-t5's output layer.
        weights.config.tie_word_embeddings = self.causal and weights.config.tie_word_embeddings
        backend = "causal" if self.causal else "seq2seq"
        self.lm = HFLM(weights, backend=backend, tokenizer=str(folder), batch_size=batch_size)

    def context(self, prompt, system=None):
        if not self.lm.tokenizer.chat_template:
            return prompt
        start = [{"role": "system", "content": system}] if system else []
        return self.lm.apply_chat_template([*start, {"role": "user", "content": prompt}])

    def choose(self, prompts, offered):
        """Each prompt's choice, by the harness's rule for `acc_norm`."""
        pairs = [(self.context(prompt), each) for prompt, own in zip(prompts, offered, strict=True) for each in own]
        requests = [Instance("loglikelihood", {}, pair, at) for at, pair in enumerate(pairs)]
        found = iter(self.lm.loglikelihood(requests, disable_tqdm=True))
        scores = [[next(found)[0] / len(each) for each in own] for own in offered]
        return [own.index(max(own)) for own in scores]

    def write(self, prompts, most, system=None):
        settings = {"until": [], "max_gen_toks": most, "do_sample": False}
        if not self.causal:  # It would add the prompt's length, and so write more than the product does.
            settings["max_length"] = most + 1
        texts = [self.context(each, system) for each in prompts]
        requests = [Instance("generate_until", {}, (text, settings), at) for at, text in enumerate(texts)]
        return self.lm.generate_until(requests, disable_tqdm=True)


if __name__ == "__main__":
    given = json.loads(Path(sys.argv[3]).read_text())
    print(json.dumps(Harness(sys.argv[1], int(sys.argv[2])).choose(given, ["ABCD"] * len(given))))
