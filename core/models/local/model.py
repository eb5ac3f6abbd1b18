"""Causal and encoder-decoder models through transformers."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any

import torch
import transformers
from jinja2 import TemplateError

from ...errors import InputError, shorten
from ...policy import policy
from ...records import Message
from ...spec import ModelSpec, Sampling
from ..backend import Facts
from ..interface import TOO_LONG, Batches, Reply, Request
from ..reasoning import is_marker, opened_by
from .engines import engine_for
from .engines.decoding import Decoding, Tokens, batches, in_order
from .hub import ready_to_load
from .kernels import keep_logits_exact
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
_CLOCK = re.compile(r"""strftime_now\(\s*(["'])(?P<format>.*?)\1\s*\)""")


def read_config(name: str, folder: Path) -> tuple[Any, Any]:
    """A model's configuration and tokenizer. This is quick, and finds most reasons why it would not load."""
    with loading(name):
        config = transformers.AutoConfig.from_pretrained(folder, trust_remote_code=policy().remote_code)
        kinds = config.architectures or []
        if kinds and not any(kind.endswith(("CausalLM", "LMHeadModel", "ConditionalGeneration")) for kind in kinds):
            raise InputError(
                f'The model "{name}" is a {kinds[0]}, which does not write text. '
                "Choose a chat or text-generation model, such as google/flan-t5-base."
            )
        return config, load_tokenizer(folder)


def load_model(model: ModelSpec, facts: Facts) -> "LocalModel":
    return LocalModel(model.name, ready_to_load(model, facts["revision"]), model.precision, date=facts.get("date"))


def _on_date(template: str, day: datetime) -> str:
    """A chat template with the day written in wherever it reads the clock."""
    return _CLOCK.sub(lambda call: json.dumps(day.strftime(call["format"])), template)


def _hidden_tokens(tokenizer: Any) -> set[int]:
    """The special tokens, less those that mark reasoning."""
    special = {id_ for id_, token in tokenizer.added_tokens_decoder.items() if token.special}
    return {id_ for id_ in special.union(tokenizer.all_special_ids) if not is_marker(tokenizer.decode([id_]))}


class LocalModel:
    def __init__(self, name: str, folder: Path, precision: str, tuned: bool = True, date: str | None = None) -> None:
        """A `date` stands in for the clock in the chat template."""
        self.name = name
        config, self.tokenizer = read_config(name, folder)
        if date:
            self.tokenizer.chat_template = _on_date(self.tokenizer.get_chat_template(), datetime.fromisoformat(date))
        self.causal = self.generates_lists = not config.is_encoder_decoder
        with loading(name):
            auto_class = transformers.AutoModelForCausalLM if self.causal else transformers.AutoModelForSeq2SeqLM
            self.model = load_weights(auto_class, folder, precision)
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
        sizes = (getattr(text_config, key, None) for key in ("max_position_embeddings", "n_positions"))
        self.window = next(filter(None, sizes), min(self.tokenizer.model_max_length, _UNSET_WINDOW))
        keep_logits_exact(self.model)
        self.engine = engine_for(self.model, tuned)
        self.limits = batch_limits(self.model)

    def encode(self, request: Request, **template_options: Any) -> Tokens:
        """The tokens that the model sees. A chat template brings its own start token, so none is added to it."""
        return self._tokens(self._wrapped(request, **template_options))

    def generate(self, requests: Sequence[Request], sampling: Sampling) -> Batches:
        seeds, most = [request.seed for request in requests], sampling.max_new_tokens
        decoding = Decoding(most, sampling.temperature, seeds, frozenset(self.ends))
        texts = list(map(self._wrapped, requests))

        def work(prompts: Mapping[int, Tokens]) -> Batches:
            for batch in self.engine.generate(prompts, decoding, self.limits):
                yield {at: self._read(tokens, opened_by(texts[at])) for at, tokens in batch.items()}

        return self._within_memory(list(map(self._tokens, texts)), [most] * len(requests), work)

    def log_likelihoods(self, requests: Sequence[Request], continuations: Sequence[Sequence[str]]) -> Batches:
        split = [self._split(request, own) for request, own in zip(requests, continuations, strict=True)]
        return self._likelihoods([prompt for prompt, _ in split], [own for _, own in split])

    def first_word(self, requests: Sequence[Request], words: Sequence[str]) -> Batches:
        starts = [self._starts(word) for word in words]
        encoded = [self.encode(request, enable_thinking=False) for request in requests]
        for batch in self._likelihoods(encoded, [[[token] for own in starts for token in own]] * len(requests)):
            for at, reply in batch.items():
                if not reply.error:
                    parts = torch.tensor(reply.likelihoods).exp().split(list(map(len, starts)))
                    batch[at] = Reply(probabilities=tuple(float(part.sum()) for part in parts))
            yield batch

    def _wrapped(self, request: Request, **template_options: Any) -> str:
        """Where a chat template has no place for a system prompt, that goes in front of the first turn."""
        if not self.tokenizer.chat_template:
            return "\n\n".join(message["content"] for message in request.messages)
        options = {"tokenize": False, "add_generation_prompt": True, **template_options}
        messages = request.messages
        if request.system and not self._takes_system:
            first, *later = request.turns
            messages = [Message(role=first["role"], content=f"{request.system}\n\n{first['content']}"), *later]
        try:
            return str(self.tokenizer.apply_chat_template(messages, **options))
        except TemplateError as error:
            raise InputError(
                f'The chat template of "{self.name}" refuses the conversation that ends in "{shorten(request.prompt)}" '
                f"({shorten(error)}). Let each start with the user and take turns, or choose another model."
            ) from None

    @cached_property
    def _takes_system(self) -> bool:
        """Some templates refuse one, and some drop it without a word."""
        probe = Request.of("Hello").with_system("A system prompt")
        try:
            return probe.system in self.tokenizer.apply_chat_template(probe.messages, tokenize=False)
        except TemplateError:
            return False

    def _tokens(self, text: str) -> Tokens:
        return list(self.tokenizer(text, add_special_tokens=not self.tokenizer.chat_template)["input_ids"])

    def _split(self, request: Request, continuations: Sequence[str]) -> tuple[Tokens, list[Tokens]]:
        """A causal model's continuation is cut from the whole text, since a word's tokens depend on what precedes."""
        text = self._wrapped(request, enable_thinking=False)
        if not self.causal:
            return self._tokens(text), self.tokenizer(list(continuations), add_special_tokens=False)["input_ids"]
        head = text.rstrip(" ")
        gap = " " if text != head or not (self.tokenizer.chat_template or head[-1:].isspace()) else ""
        start, ends = self._tokens(head), []
        for continuation in continuations:
            whole = self._tokens(head + gap + continuation)
            if whole[: len(start)] == start:
                ends.append(whole[len(start) :])
            else:
                ends.append(self.tokenizer.encode(gap + continuation, add_special_tokens=False))
        return start, ends

    def _starts(self, word: str) -> Tokens:
        spellings = [space + form for form in (word, word.capitalize()) for space in ("", " ")]
        pieces = [self.tokenizer(spelling, add_special_tokens=False)["input_ids"] for spelling in spellings]
        # Some tokenizers split off the leading space, which says nothing about the word.
        return sorted({piece[0] for piece in pieces if self.tokenizer.decode(piece[:1]).strip()})

    def _likelihoods(self, prompts: list[Tokens], continuations: list[list[Tokens]]) -> Batches:
        """Continuations that differ only in their last token, as letters do, share one line."""
        leads = [list(dict.fromkeys(tuple(ending[:-1]) for ending in own)) for own in continuations]
        longest = [max(map(len, own)) for own in continuations]

        def work(left: Mapping[int, Tokens]) -> Batches:
            order = in_order(left, self.engine.shares_prefixes)
            sizes = {at: len(leads[at]) * (len(left[at]) + longest[at]) for at in order}
            for batch in batches(sizes, self.limits.rows, self.limits.at_once):
                lines = [(at, lead) for at in batch for lead in leads[at]]
                found = self.engine.logits([(left[at], list(lead)) for at, lead in lines]).log_softmax(-1)
                odds = dict(zip(lines, found.split([len(lead) + 1 for _, lead in lines]), strict=True))
                replies = {}
                for at in batch:
                    picked = [odds[at, tuple(ending[:-1])][range(len(ending)), ending] for ending in continuations[at]]
                    replies[at] = Reply(likelihoods=tuple(float(own.sum()) for own in picked))
                yield replies

        return self._within_memory(prompts, longest, work)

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
                for batch in work(dict(left)):
                    for at in batch:
                        del left[at]
                    yield batch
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
