"""The text and the tokens that a model is given: its chat template, and the place where its reply begins."""

import json
import re
from collections.abc import Sequence
from datetime import datetime
from functools import cached_property
from typing import Any

from jinja2 import TemplateError

from ...errors import InputError, shorten
from ...records import Message
from ..backend import Facts
from ..interface import Request
from ..reasoning import closing_of, opened_by
from .engines.decoding import Tokens

_CLOCK = re.compile(r"""strftime_now\(\s*(["'])(?P<format>.*?)\1\s*\)""")
_ASKED, _ANSWERED = "A stand-in question", "A stand-in reply"
_TAIL = 100  # A word's tokens depend on fewer characters before it than this.


class Prompting:
    """A `date` stands in for the clock in the chat template. `thinking` is for a template that has such a switch."""

    def __init__(
        self, name: str, tokenizer: Any, causal: bool, date: str | None = None, thinking: bool = False
    ) -> None:
        self.name, self.tokenizer, self.causal, self.thinking = name, tokenizer, causal, thinking
        if date:
            day = datetime.fromisoformat(date)
            template = tokenizer.get_chat_template()
            tokenizer.chat_template = _CLOCK.sub(lambda call: json.dumps(day.strftime(call["format"])), template)

    @property
    def facts(self) -> Facts:
        """What is added to the template's own prompt, or set in it."""
        facts = {"opening": self._opening} if self._opening else {}
        has_switch = self.tokenizer.chat_template and "enable_thinking" in self.tokenizer.get_chat_template()
        return facts | {"thinking_switch": True} if has_switch else facts

    def text(self, request: Request) -> str:
        """Where a chat template has no place for a system prompt, that goes in front of the first turn."""
        if not self.tokenizer.chat_template:
            return "\n\n".join(message["content"] for message in request.messages)
        messages = request.messages
        if request.system and not self._takes_system:
            first, *later = request.turns
            messages = [Message(role=first["role"], content=f"{request.system}\n\n{first['content']}"), *later]
        try:
            return self._rendered(messages)
        except TemplateError as error:
            raise InputError(
                f'The chat template of "{self.name}" refuses the conversation that ends in "{shorten(request.prompt)}" '
                f"({shorten(error)}). Let each start with the user and take turns, or choose another model."
            ) from None

    def tokens(self, texts: Sequence[str]) -> list[Tokens]:
        """A chat template brings its own start token, so none is added to it."""
        return self._encoded(texts, add_special_tokens=not self.tokenizer.chat_template)

    def to_score(
        self, requests: Sequence[Request], continuations: Sequence[Sequence[str]]
    ) -> tuple[list[Tokens], list[list[Tokens]]]:
        """Each prompt up to the first word of the reply, and the tokens of its continuations from there."""
        texts = [self.text(request) + self._opening for request in requests]
        if not self.causal:
            return self.tokens(texts), [self._encoded(own) for own in continuations]
        return self.tokens([text.rstrip(" ") for text in texts]), list(map(self._following, texts, continuations))

    def first_tokens(self, word: str) -> Tokens:
        """Those with which a word may start, capitalised or not."""
        pieces = self._encoded([space + form for form in (word, word.capitalize()) for space in ("", " ")])
        # Some tokenizers split off the leading space, which says nothing about the word.
        return sorted({piece[0] for piece in pieces if self.tokenizer.decode(piece[:1]).strip()})

    def _following(self, text: str, continuations: Sequence[str]) -> list[Tokens]:
        """A word's tokens depend on what precedes it, and take in the space before it."""
        tail = text.rstrip(" ")[-_TAIL:]
        gap = " " if text.endswith(" ") or not (self.tokenizer.chat_template or tail[-1:].isspace()) else ""
        start, *wholes = self._encoded([tail, *(tail + gap + continuation for continuation in continuations)])
        return [
            whole[len(start) :] if whole[: len(start)] == start else self._encoded([gap + continuation])[0]
            for whole, continuation in zip(wholes, continuations, strict=True)
        ]

    @cached_property
    def _opening(self) -> str:
        """What lies between the template's prompt and a reply's first word, such as a space or a channel's name."""
        if not self.tokenizer.chat_template or not self.causal:
            return ""
        question = Request.of(_ASKED).messages
        try:
            prompt = self._rendered(question)
            whole = self._rendered([*question, Message(role="assistant", content=_ANSWERED)], for_reply=False)
        except TemplateError:  # If it refuses a real conversation too, that is said when one is asked.
            return ""
        _, has_question, asked = prompt.rpartition(_ASKED)
        if not has_question:
            raise InputError(
                f'The chat template of "{self.name}" leaves out a message that is plain text. Choose a model for text, '
                "or serve this one at an endpoint."
            )
        answered, has_reply, _ = whole.rpartition(_ASKED)[2].partition(_ANSWERED)
        opening = answered[len(asked) :] if has_reply and answered.startswith(asked) else ""
        # DeepSeek-R1's template drops the reasoning from a reply, though the model always starts with some.
        marker = opened_by(asked + opening)
        return f"{opening}\n{closing_of(marker)}\n\n" if marker else opening

    @cached_property
    def _takes_system(self) -> bool:
        """Some templates refuse one, and some drop it without a word."""
        probe = Request.of(_ASKED).with_system("A system prompt")
        try:
            return probe.system in self._rendered(probe.messages)
        except TemplateError:
            return False

    def _rendered(self, messages: list[Message], for_reply: bool = True) -> str:
        options = {"tokenize": False, "add_generation_prompt": for_reply, "enable_thinking": self.thinking}
        return str(self.tokenizer.apply_chat_template(messages, **options))

    def _encoded(self, texts: Sequence[str], add_special_tokens: bool = False) -> list[Tokens]:
        return list(self.tokenizer(list(texts), add_special_tokens=add_special_tokens)["input_ids"]) if texts else []
