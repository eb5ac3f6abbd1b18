"""The small helper models, which embed, test words in gaps, score sentences and find answers in texts."""

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import islice
from pathlib import Path

import numpy as np
import torch
import transformers
from numpy.typing import NDArray
from torch.nn.functional import cross_entropy

from ...policy import policy
from ..interface import Inference
from .engines import engine_for
from .engines.decoding import batches, in_order
from .kernels import speed_up
from .weights import load_tokenizer, load_weights, loading, place_for

_CONTEXT_WORDS = 14
_CONTEXT_CHARACTERS = 200
_ROWS, _TOKENS = 16, 768
_SPANS, _LONGEST_SPAN = 20, 30
_REMEMBERED = 4096


class SentenceEmbedder:
    def __init__(self, name: str, folder: Path) -> None:
        from sentence_transformers import SentenceTransformer  # Slow to import, and not every run needs it.

        with loading(name):
            # Its extra layers are loaded apart from the main weights, from a pickle if that is all that they have.
            for path in folder.rglob("pytorch_model*.bin"):
                if not path.with_name("model.safetensors").exists() and not policy().pickles:
                    raise ValueError(f"{path.name} is a pickle, which needs --allow-pickle.")
            device = place_for(name, folder, "float32")["device_map"]
            self.model = SentenceTransformer(
                str(folder), device=device, trust_remote_code=policy().remote_code, local_files_only=True
            )

    def embed(self, texts: Sequence[str]) -> NDArray[np.float64]:
        """A text longer than the window is embedded in pieces, whose vectors are averaged by length."""
        pieces = [(index, *piece) for index, text in enumerate(texts) for piece in self._pieces(text)]
        owners, parts, sizes = zip(*pieces, strict=True)
        vectors = self.model.encode(list(parts), normalize_embeddings=True, show_progress_bar=False)
        sums = np.zeros((len(texts), vectors.shape[1]))
        np.add.at(sums, list(owners), vectors * np.array(sizes)[:, None])
        return np.asarray(sums / np.linalg.norm(sums, axis=1, keepdims=True))

    def _pieces(self, text: str) -> list[tuple[str, int]]:
        spans = self.model.tokenizer(text, add_special_tokens=False, return_offsets_mapping=True)["offset_mapping"]
        room = self.model.max_seq_length - self.model.tokenizer.num_special_tokens_to_add()
        if len(spans) <= room:
            return [(text, 1)]
        # A cut inside a word can add tokens when the piece is read again, so some room is left over.
        groups = np.array_split(np.array(spans), math.ceil(len(spans) / int(room * 0.9)))
        return [(text[group[0, 0] : group[-1, 1]], len(group)) for group in groups]


class MaskedLanguageModel:
    def __init__(self, name: str, folder: Path) -> None:
        with loading(name):
            self.tokenizer = load_tokenizer(folder)
            self.model = speed_up(load_weights(transformers.AutoModelForMaskedLM, name, folder, "float32"))

    @torch.inference_mode()
    def fit(self, gaps: Sequence[tuple[str, str, str]]) -> list[float]:
        """A word of several tokens is uncovered from left to right. Words that share a gap share its first pass."""
        wanted: dict[tuple[tuple[int, ...], int], list[tuple[int, int]]] = {}
        for index, (before, word, after) in enumerate(gaps):
            left = " ".join(before[-_CONTEXT_CHARACTERS:].split()[-_CONTEXT_WORDS:])
            right = " ".join(after[:_CONTEXT_CHARACTERS].split(" ")[:_CONTEXT_WORDS])
            head, middle, tail = map(self._tokens, (left, (" " if before[-1:].isspace() else "") + word, right))
            for known, token in enumerate(middle):
                masks = [self.tokenizer.mask_token_id] * (len(middle) - known)
                row = (self.tokenizer.cls_token_id, *head, *middle[:known], *masks, *tail, self.tokenizer.sep_token_id)
                wanted.setdefault((row, 1 + len(head) + known), []).append((index, token))
        totals = [0.0] * len(gaps)
        keys = sorted(wanted, key=lambda key: len(key[0]))
        for start in range(0, len(keys), _ROWS):
            batch = keys[start : start + _ROWS]
            inputs = self.tokenizer.pad({"input_ids": [list(row) for row, _ in batch]}, return_tensors="pt")
            states = self.model.base_model(**inputs.to(self.model.device)).last_hidden_state
            # The output layer is a third of the work, and is needed only at the gap.
            logits = self.model.lm_head(states[range(len(batch)), [at for _, at in batch]])
            asked = [(row, index, token) for row, key in enumerate(batch) for index, token in wanted[key]]
            rows, owners, tokens = zip(*asked, strict=True)
            for index, odds in zip(owners, logits.log_softmax(-1)[list(rows), list(tokens)].tolist(), strict=True):
                totals[index] += odds
        return totals

    def _tokens(self, text: str) -> list[int]:
        return list(self.tokenizer(text, add_special_tokens=False, split_special_tokens=True)["input_ids"][:240])


class Perplexity:
    def __init__(self, name: str, folder: Path) -> None:
        with loading(name):
            self.tokenizer = load_tokenizer(folder)
            self.engine = engine_for(load_weights(transformers.AutoModelForCausalLM, name, folder, "float32"))

    @torch.inference_mode()
    def perplexity(self, texts: Sequence[str]) -> list[float]:
        """A text longer than the window is scored in pieces."""
        room, encoded = self.tokenizer.model_max_length - 1, self.tokenizer(list(texts))["input_ids"]
        pieces = [
            (at, row[start : start + room]) for at, row in enumerate(encoded) for start in range(0, len(row), room)
        ]
        losses = [0.0] * len(texts)
        # A text and its variants start alike, and what they share in a batch is read once.
        order = in_order({at: row for at, (_, row) in enumerate(pieces)}, by_prefix=True)
        for batch in batches({at: len(pieces[at][1]) for at in order}, _ROWS, _TOKENS):
            owners, rows = zip(*(pieces[at] for at in batch), strict=True)
            logits = self.engine.logits([([self.tokenizer.bos_token_id], row[:-1]) for row in rows])
            wanted = torch.tensor([token for row in rows for token in row], device=logits.device)
            own_losses = iter(cross_entropy(logits, wanted, reduction="none").tolist())
            for owner, row in zip(owners, rows, strict=True):
                losses[owner] += sum(islice(own_losses, len(row)))
        return [math.exp(loss / max(len(row), 1)) for loss, row in zip(losses, encoded, strict=True)]


class Entailment:
    def __init__(self, name: str, folder: Path) -> None:
        with loading(name):
            self.tokenizer = load_tokenizer(folder)
            self.model = speed_up(
                load_weights(transformers.AutoModelForSequenceClassification, name, folder, "float32")
            )
        # The verdict is read from the first token, so after the last attention the others are not needed.
        last = self.model.base_model.encoder.layer[-1].attention
        last.register_forward_hook(lambda _, __, output: (output[0][:, :1], *output[1:]))

    def contradiction(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """Most pairs are cleared in one direction, and then the other need not be asked."""
        found = [inference.contradiction for inference in self.infer(pairs)]
        doubted = [at for at, value in enumerate(found) if value >= 0.5]
        for at, inference in zip(doubted, self.infer([pairs[at][::-1] for at in doubted]), strict=True):
            found[at] = min(found[at], inference.contradiction)
        return found

    @torch.inference_mode()
    def infer(self, pairs: Sequence[tuple[str, str]]) -> list[Inference]:
        """A pair beyond the window gets 0 for both, since two texts cut short would seem to disagree."""
        encoded, config = [self.tokenizer(*pair) for pair in pairs], self.model.config
        rows = {at: inputs["input_ids"] for at, inputs in enumerate(encoded)}
        sizes = {at: len(rows[at]) for at in in_order(rows, False) if len(rows[at]) <= config.max_position_embeddings}
        found, labels = [Inference(0.0, 0.0)] * len(pairs), [config.label2id[name] for name in Inference._fields]
        for batch in batches(sizes, _ROWS, _TOKENS):
            inputs = self.tokenizer.pad([encoded[at] for at in batch], return_tensors="pt").to(self.model.device)
            for at, odds in zip(batch, self.model(**inputs).logits.softmax(-1)[:, labels].tolist(), strict=True):
                found[at] = Inference(*odds)
        return found


class SpanExtractor:
    """Extractive question answering, as in Devlin et al. (2019): a span scores by its start and its end."""

    def __init__(self, name: str, folder: Path) -> None:
        with loading(name):
            self.tokenizer = load_tokenizer(folder)
            self.model = speed_up(load_weights(transformers.AutoModelForQuestionAnswering, name, folder, "float32"))

        self._remembered = lru_cache(_REMEMBERED)(self._read)

    def extract(self, question: str, text: str) -> list[tuple[int, int]]:
        """A reply is in many pairs, and is read once."""
        return self._remembered(question, text)

    @torch.inference_mode()
    def _read(self, question: str, text: str) -> list[tuple[int, int]]:
        """As far as the model's window goes."""
        inputs = self.tokenizer(question, text, truncation=True, return_offsets_mapping=True, return_tensors="pt")
        places = [place for place, part in enumerate(inputs.sequence_ids()) if part == 1]
        offsets = inputs["offset_mapping"][0, places].tolist()
        output = self.model(inputs["input_ids"].to(self.model.device))
        starts, ends = (logits[0, places].softmax(0) for logits in (output.start_logits, output.end_logits))
        odds = (starts[:, None] * ends).triu().tril(_LONGEST_SPAN)
        spans = (divmod(index, len(places)) for index in odds.flatten().topk(min(_SPANS, len(places))).indices.tolist())
        return [(offsets[first][0], offsets[last][1]) for first, last in spans]
