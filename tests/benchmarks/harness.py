"""lm-evaluation-harness as a peer. It is no dependency of the product: tests/benchmarks/requirements.txt has it."""

from lm_eval.api.instance import Instance
from lm_eval.models.huggingface import HFLM

from core.models.local import hub
from core.models.local.weights import load_weights


class Harness:
    """The harness around a copy of a model's weights, given the same text that the product gives the model."""

    def __init__(self, local, batch_size):
        folder = hub.on_disk(local.name)
        weights = load_weights(type(local.model), local.name, folder, "float32")
        # The harness calls tie_weights(), which would overwrite flan-t5's output layer.
        weights.config.tie_word_embeddings = local.causal and weights.config.tie_word_embeddings
        self.local = local
        self.lm = HFLM(
            weights, backend="causal" if local.causal else "seq2seq", tokenizer=str(folder), batch_size=batch_size
        )

    def context(self, prompt):
        if not self.local.tokenizer.chat_template:
            return prompt
        return self.lm.apply_chat_template([{"role": "user", "content": prompt}])

    def choose(self, prompts, offered):
        """Each prompt's choice, by the harness's rule for `acc_norm`."""
        pairs = [(self.context(prompt), each) for prompt, own in zip(prompts, offered, strict=True) for each in own]
        requests = [Instance("loglikelihood", {}, pair, at) for at, pair in enumerate(pairs)]
        found = iter(self.lm.loglikelihood(requests, disable_tqdm=True))
        scores = [[next(found)[0] / len(each) for each in own] for own in offered]
        return [own.index(max(own)) for own in scores]

    def write(self, prompts, most):
        settings = {"until": [], "max_gen_toks": most, "do_sample": False}
        if not self.local.causal:  # It would add the prompt's length, and so write more than the product does.
            settings["max_length"] = most + 1
        requests = [
            Instance("generate_until", {}, (self.context(each), settings), at) for at, each in enumerate(prompts)
        ]
        return self.lm.generate_until(requests, disable_tqdm=True)
