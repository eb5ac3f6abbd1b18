"""The local back end: causal and encoder-decoder models through transformers."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import torch
import transformers

from ..errors import InputError
from ..spec import Sampling
from .decoding import TUNED, SeededSampler, decode, decode_plainly
from .hardware import hardware
from .interface import Batches, Reply, Request
from .likelihood import likelihoods
from .weights import explained, is_out_of_memory, load_tokenizer, load_weights, out_of_memory

# The most rows and tokens in a batch. On a CPU, larger batches gain little and make Stop slow to act.
_BATCH_LIMITS = {"cpu": (32, 3072), "mps": (32, 4096), "cuda": (64, 16384)}
_UNSET_WINDOW = 10**9


def read_config(name: str, folder: Path) -> tuple[Any, Any]:
    """A model's configuration and tokenizer. This is quick, and finds most reasons why it would not load."""
    with explained(name):
        config = transformers.AutoConfig.from_pretrained(folder, trust_remote_code=False)
        kinds = config.architectures or []
        if kinds and not any(kind.endswith(("CausalLM", "LMHeadModel", "ConditionalGeneration")) for kind in kinds):
            raise InputError(
                f'The model "{name}" is a {kinds[0]}, which does not write text. '
                "Choose a chat or text-generation model, such as google/flan-t5-base."
            )
        return config, load_tokenizer(folder)


class LocalModel:
    def __init__(self, name: str, folder: Path, precision: str) -> None:
        self.name = name
        config, self.tokenizer = read_config(name, folder)
        self.causal = self.writes_lists = not config.is_encoder_decoder
        self.tuned = config.model_type in TUNED
        with explained(name):
            auto_class = transformers.AutoModelForCausalLM if self.causal else transformers.AutoModelForSeq2SeqLM
            self.model = load_weights(auto_class, folder, precision)
        shipped = self.model.generation_config
        ends = shipped.eos_token_id if isinstance(shipped.eos_token_id, list) else [shipped.eos_token_id]
        self.ends = sorted({end for end in (*ends, self.tokenizer.eos_token_id) if end is not None})
        self.pad = next(each for each in (self.tokenizer.pad_token_id, *self.ends, 0) if each is not None)
        # The model's own penalties and sampling are dropped, so that the spec alone says how it decodes.
        self.model.generation_config = transformers.GenerationConfig(
            bos_token_id=shipped.bos_token_id,
            eos_token_id=self.ends or None,
            pad_token_id=self.pad,
            decoder_start_token_id=shipped.decoder_start_token_id,
            forced_bos_token_id=shipped.forced_bos_token_id,
        )
        text_config = config.get_text_config()
        sizes = (getattr(text_config, key, None) for key in ("max_position_embeddings", "n_positions"))
        self.window = next(filter(None, sizes), min(self.tokenizer.model_max_length, _UNSET_WINDOW))

    def encode(self, prompt: str, **template_options: Any) -> list[int]:
        """The tokens that the model sees. A chat template brings its own start token, so none is added to it."""
        return self._tokens(self._wrapped(prompt, **template_options))

    def _wrapped(self, prompt: str, **template_options: Any) -> str:
        if not self.tokenizer.chat_template:
            return prompt
        messages = [{"role": "user", "content": prompt}]
        options = {"tokenize": False, "add_generation_prompt": True, **template_options}
        return str(self.tokenizer.apply_chat_template(messages, **options))

    def _tokens(self, text: str) -> list[int]:
        return list(self.tokenizer(text, add_special_tokens=not self.tokenizer.chat_template)["input_ids"])

    def weigh(self, prompts: Sequence[str], continuations: Sequence[Sequence[str]]) -> Batches:
        split = [self._split(prompt, own) for prompt, own in zip(prompts, continuations, strict=True)]

        def work(positions: list[int], inputs: dict[str, torch.Tensor]) -> list[Reply]:
            found = likelihoods(self.model, inputs, [split[position][1] for position in positions], self.pad)
            return [Reply(likelihoods=tuple(each)) for each in found]

        longest = max((len(each) for _, own in split for each in own), default=0)
        return self._in_batches([tokens for tokens, _ in split], longest, work)

    def _split(self, prompt: str, continuations: Sequence[str]) -> tuple[list[int], list[list[int]]]:
        """A causal model's continuation is cut from the whole text, since a word's tokens depend on what precedes."""
        text = self._wrapped(prompt, enable_thinking=False)
        if not self.causal:
            return self._tokens(text), self.tokenizer(list(continuations), add_special_tokens=False)["input_ids"]
        head = text.rstrip(" ")
        start, gap = (
            self._tokens(head),
            " " if text != head or not (self.tokenizer.chat_template or head[-1:].isspace()) else "",
        )
        ends = []
        for each in continuations:
            whole = self._tokens(head + gap + each)
            alone = self.tokenizer(gap + each, add_special_tokens=False)["input_ids"]
            ends.append(whole[len(start) :] if whole[: len(start)] == start else alone)
        return start, ends

    def generate(self, requests: Sequence[Request], sampling: Sampling) -> Batches:
        def answer(positions: list[int], inputs: dict[str, torch.Tensor]) -> list[Reply]:
            sampler = SeededSampler(sampling.temperature, [requests[position].seed for position in positions])
            write = decode if self.tuned else decode_plainly
            return list(map(self._read, write(self.model, inputs, sampling.max_new_tokens, sampler)))

        return self._in_batches([self.encode(each.prompt) for each in requests], sampling.max_new_tokens, answer)

    def first_word(self, prompts: Sequence[str], words: Sequence[str]) -> Batches:
        tokens = [self._starts(word) for word in words]

        def weigh(positions: list[int], inputs: dict[str, torch.Tensor]) -> list[Reply]:
            output = self.model.generate(**inputs, max_new_tokens=1, output_logits=True, return_dict_in_generate=True)
            rows = output.logits[0].float().softmax(-1)
            return [Reply(probabilities=tuple(float(row[each].sum()) for each in tokens)) for row in rows]

        return self._in_batches([self.encode(prompt, enable_thinking=False) for prompt in prompts], 1, weigh)

    def _starts(self, word: str) -> list[int]:
        spellings = [space + form for form in (word, word.capitalize()) for space in ("", " ")]
        pieces = [self.tokenizer(each, add_special_tokens=False)["input_ids"] for each in spellings]
        # Some tokenizers split off the leading space, which says nothing about the word.
        return sorted({each[0] for each in pieces if self.tokenizer.decode(each[:1]).strip()})

    def _in_batches(
        self,
        prompts: list[list[int]],
        new_tokens: int,
        work: Callable[[list[int], dict[str, torch.Tensor]], list[Reply]],
    ) -> Batches:
        room = self.window - new_tokens if self.causal else self.window
        too_long = {
            position: Reply(
                state="failed",
                error=f"The prompt is too long: {len(tokens):,} tokens, and the model's window has room for {room:,}.",
            )
            for position, tokens in enumerate(prompts)
            if len(tokens) > room
        }
        yield too_long
        lengths = {position: len(tokens) for position, tokens in enumerate(prompts) if position not in too_long}
        for positions in by_length(lengths, new_tokens, *_BATCH_LIMITS[hardware().device]):
            try:
                with torch.inference_mode():
                    replies = work(positions, self._padded([prompts[position] for position in positions]))
            except (RuntimeError, MemoryError) as error:
                if is_out_of_memory(error):
                    raise out_of_memory(self.name) from error
                raise
            yield dict(zip(positions, replies, strict=True))

    def _padded(self, prompts: list[list[int]]) -> dict[str, torch.Tensor]:
        def pad(rows: list[list[int]], value: int) -> torch.Tensor:
            tensors = [torch.tensor(row, device=self.model.device) for row in rows]
            return torch.nn.utils.rnn.pad_sequence(tensors, True, value, "left" if self.causal else "right")

        return {"input_ids": pad(prompts, self.pad), "attention_mask": pad([[1] * len(row) for row in prompts], 0)}

    def _read(self, tokens: list[int]) -> Reply:
        end = next((position for position, token in enumerate(tokens) if token in self.ends), None)
        text = self.tokenizer.decode(tokens[:end], skip_special_tokens=True)
        return Reply(text, "truncated" if end is None else "answered")


def by_length(lengths: dict[int, int], new_tokens: int, most_rows: int, most_tokens: int) -> Iterator[list[int]]:
    """Group positions so that a batch holds little padding. The longest go first, so a lack of memory shows early."""
    order = sorted(lengths, key=lambda position: -lengths[position])
    start = 0
    while start < len(order):
        size = max(1, min(most_rows, most_tokens // (lengths[order[start]] + new_tokens)))
        yield order[start : start + size]
        start += size
