"""The two small helper models: the sentence embedder, and the masked language model that tests synonyms."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
import transformers
from numpy.typing import NDArray

from .hardware import hardware
from .weights import explained, load_tokenizer, load_weights

_CONTEXT_WORDS = 24
_CONTEXT_CHARACTERS = 200


class SentenceEmbedder:
    def __init__(self, name: str, folder: Path) -> None:
        from sentence_transformers import SentenceTransformer  # Slow to import, and not every run needs it.

        with explained(name):
            self.model = SentenceTransformer(str(folder), device=hardware().device, trust_remote_code=False)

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
        groups = np.array_split(np.array(spans), -(-len(spans) // int(room * 0.9)))
        return [(text[group[0, 0] : group[-1, 1]], len(group)) for group in groups]


class MaskedLanguageModel:
    def __init__(self, name: str, folder: Path) -> None:
        with explained(name):
            self.tokenizer = load_tokenizer(folder)
            self.model = load_weights(transformers.AutoModelForMaskedLM, folder, "float32")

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
        keys = list(wanted)
        for start in range(0, len(keys), 8):
            batch = keys[start : start + 8]
            inputs = self.tokenizer.pad({"input_ids": [list(row) for row, _ in batch]}, return_tensors="pt")
            logits = self.model(**inputs.to(self.model.device)).logits
            for scores, key in zip(logits, batch, strict=True):
                odds = scores[key[1]].log_softmax(-1)
                for index, token in wanted[key]:
                    totals[index] += float(odds[token])
        return totals

    def _tokens(self, text: str) -> list[int]:
        return list(self.tokenizer(text, add_special_tokens=False, split_special_tokens=True)["input_ids"][:240])
