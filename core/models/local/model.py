"""Causal and encoder-decoder models through transformers."""

import math
import time
from collections.abc import Callable, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import torch
import transformers

from ...errors import InputError
from ...policy import policy
from ...records import LETTERS
from ...spec import ModelSpec, Sampling
from ..backend import Facts
from ..interface import OFF_THE_OPTIONS, TOO_LONG, Batches, Reply, Request
from ..reasoning import is_marker, opened_by
from .engines import engine_for
from .engines.decoding import Decoding, Tokens
from .engines.likelihoods import likelihoods
from .hub import base_folder
from .kernels import keep_logits_exact
from .prompting import Prompting
from .vetting import ready_to_load
from .weights import (
    batch_limits,
    is_out_of_memory,
    load_tokenizer,
    load_weights,
    loading,
    out_of_memory,
    release_memory,
)

_UNSET_WINDOW = 10**9
_WINDOW_KEYS = ("max_position_embeddings", "n_positions", "max_seq_len", "max_sequence_length", "seq_length", "n_ctx")
_TINY = 0.01


def read_config(name: str, folder: Path, base: Path | None = None) -> tuple[Any, Any, Any]:
    """A model's class, configuration and tokenizer. This is quick, and finds most reasons why it would not load.

    With a `base`, the folder holds an adapter.
    """
    with loading(name):
        config = transformers.AutoConfig.from_pretrained(base or folder, trust_remote_code=policy().remote_code)
        kinds = config.architectures or []
        if kinds and not any(kind.endswith(("CausalLM", "LMHeadModel", "ConditionalGeneration")) for kind in kinds):
            raise InputError(
                f'The model "{name}" is a {kinds[0]}, which does not write text. '
                "Choose a chat or text-generation model, such as google/flan-t5-base."
            )
        return _class_for(config), config, _tokenizer(folder, base)


def _class_for(config: Any) -> Any:
    if config.is_encoder_decoder:
        return transformers.AutoModelForSeq2SeqLM
    is_causal = type(config) in transformers.MODEL_FOR_CAUSAL_LM_MAPPING
    if not is_causal and type(config) in transformers.MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING:
        return transformers.AutoModelForImageTextToText
    return transformers.AutoModelForCausalLM


def prompting_facts(name: str, folder: Path, base: Path | None) -> Facts:
    with loading(name):
        config = transformers.AutoConfig.from_pretrained(base or folder, trust_remote_code=policy().remote_code)
        return Prompting(name, _tokenizer(folder, base), not config.is_encoder_decoder).facts


def _tokenizer(folder: Path, base: Path | None) -> Any:
    """An adapter may bring its own."""
    return load_tokenizer(folder if not base or (folder / "tokenizer_config.json").exists() else base)


def load_model(model: ModelSpec, facts: Facts) -> "LocalModel":
    folder = ready_to_load(model, facts["revision"])
    base = base_folder(facts)
    return LocalModel(
        model.name, folder, model.precision, date=facts.get("date"), thinking=bool(model.thinking), base=base
    )


def _hidden_tokens(tokenizer: Any) -> set[int]:
    """The special tokens, less those that mark reasoning."""
    special = {id_ for id_, token in tokenizer.added_tokens_decoder.items() if token.special}
    return {id_ for id_ in special.union(tokenizer.all_special_ids) if not is_marker(tokenizer.decode([id_]))}


class LocalModel:
    def __init__(
        self,
        name: str,
        folder: Path,
        precision: str,
        tuned: bool = True,
        date: str | None = None,
        thinking: bool = False,
        base: Path | None = None,
    ) -> None:
        """With a `base`, the folder holds an adapter."""
        self.name = name
        auto_class, config, self.tokenizer = read_config(name, folder, base)
        self.causal = self.generates_lists = not config.is_encoder_decoder
        self.prompting = Prompting(name, self.tokenizer, self.causal, date, thinking)
        with loading(name):
            self.model = load_weights(auto_class, name, base or folder, precision)
            if base:
                from .adapters import with_adapter  # Slow to import.

                self.model = with_adapter(self.model, name, folder)
            keep_logits_exact(self.model)
            self.engine = engine_for(self.model, tuned)
        shipped = self.model.generation_config
        ends = shipped.eos_token_id if isinstance(shipped.eos_token_id, list) else [shipped.eos_token_id]
        self.ends = sorted({end for end in (*ends, self.tokenizer.eos_token_id) if end is not None})
        self.hidden = _hidden_tokens(self.tokenizer)
        pad = next(token for token in (self.tokenizer.pad_token_id, *self.ends, 0) if token is not None)
        # The model's own penalties and sampling are dropped, so that the spec alone says how it decodes.
        self.model.generation_config = transformers.GenerationConfig(
            bos_token_id=shipped.bos_token_id,
            eos_token_id=self.ends or None,
            pad_token_id=pad,
            decoder_start_token_id=shipped.decoder_start_token_id,
            forced_bos_token_id=shipped.forced_bos_token_id,
        )
        text_config = config.get_text_config()
        sizes = (getattr(text_config, key, None) for key in _WINDOW_KEYS)
        self.window = next(filter(None, sizes), min(self.tokenizer.model_max_length, _UNSET_WINDOW))
        self.limits, self._seconds = batch_limits(self.model), 0.0

    def encode(self, request: Request) -> Tokens:
        """The tokens that the model sees before it writes."""
        return self.prompting.tokens([self.prompting.text(request)])[0]

    @property
    def tokens_per_second(self) -> float | None:
        return self.engine.tokens_done / self._seconds if self._seconds else None

    def generate(self, requests: Sequence[Request], sampling: Sampling) -> Batches:
        seeds, most = [request.seed for request in requests], sampling.max_new_tokens
        decoding = Decoding(most, sampling.temperature, seeds, frozenset(self.ends))
        texts = list(map(self.prompting.text, requests))

        def work(prompts: Mapping[int, Tokens]) -> Batches:
            for batch in self.engine.generate(prompts, decoding, self.limits):
                yield {at: self._read(tokens, opened_by(texts[at])) for at, tokens in batch.items()}

        return self._within_memory(self.prompting.tokens(texts), [most] * len(requests), work)

    def log_likelihoods(self, requests: Sequence[Request], continuations: Sequence[Sequence[str]]) -> Batches:
        for batch in self._likelihoods(*self.prompting.to_score(requests, continuations)):
            for at, reply in batch.items():
                # Whole options are unlikely word for word, so only letters can show that the reply starts otherwise.
                if not reply.error and list(continuations[at]) == list(LETTERS[: len(continuations[at])]):
                    batch[at] = Reply(likelihoods=reply.likelihoods, doubt=_doubt(reply))
            yield batch

    def first_word(self, requests: Sequence[Request], words: Sequence[str]) -> Batches:
        starts = list(map(self.prompting.first_tokens, words))
        prompts, _ = self.prompting.to_score(requests, [()] * len(requests))
        for batch in self._likelihoods(prompts, [[[token] for own in starts for token in own]] * len(requests)):
            for at, reply in batch.items():
                if not reply.error:
                    odds = map(math.exp, reply.likelihoods)
                    sums = tuple(sum(islice(odds, len(own))) for own in starts)
                    batch[at] = Reply(probabilities=sums, doubt=_doubt(reply))
            yield batch

    def _likelihoods(self, prompts: list[Tokens], continuations: list[list[Tokens]]) -> Batches:
        def work(left: Mapping[int, Tokens]) -> Batches:
            for batch in likelihoods(self.engine, left, continuations, self.limits):
                yield {at: Reply(likelihoods=own) for at, own in batch.items()}

        return self._within_memory(prompts, [max(map(len, own)) for own in continuations], work)

    @torch.inference_mode()
    def _within_memory(
        self, prompts: list[Tokens], new_tokens: list[int], work: Callable[[Mapping[int, Tokens]], Batches]
    ) -> Batches:
        """Fail the prompts that overflow the window. When memory runs out, halve the batch and redo the unfinished."""
        left, too_long = {}, {}
        for at, tokens in enumerate(prompts):
            room = self.window - new_tokens[at] if self.causal else self.window
            if len(tokens) <= room:
                left[at] = tokens
            else:
                error = f"{TOO_LONG} {len(tokens):,} tokens, and the model's window has room for {max(room, 0):,}."
                too_long[at] = Reply(state="failed", error=error)
        yield too_long
        while left:
            try:
                began = time.monotonic()
                for batch in work(dict(left)):
                    self._seconds += time.monotonic() - began
                    for at in batch:
                        del left[at]
                    yield batch
                    began = time.monotonic()
                return
            except (RuntimeError, MemoryError) as error:
                if not is_out_of_memory(error):
                    raise
                if self.limits.rows == 1:
                    raise out_of_memory(self.name) from error
            # Outside the handler, whose traceback would keep the batch's tensors alive.
            self.limits = self.limits.halved()
            release_memory()

    def _read(self, tokens: Tokens, opening: str) -> Reply:
        """Without the `opening` that the prompt gave it, reasoning that was cut off would pass for an answer."""
        end = next((position for position, token in enumerate(tokens) if token in self.ends), None)
        text = opening + self.tokenizer.decode([token for token in tokens[:end] if token not in self.hidden])
        return Reply(text, "truncated" if end is None else "answered")


def _doubt(reply: Reply) -> str:
    return OFF_THE_OPTIONS if sum(map(math.exp, reply.likelihoods)) < _TINY else ""
