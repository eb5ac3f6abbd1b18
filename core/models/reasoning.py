"""Telling a model's reasoning from its answer, by the markers that the families of models put around it."""

import re

_NAME = r"(?:think(?:ing)?|thoughts?|reasoning|reflection|analysis|scratch_?pad|(?:inner_)?monologue)"
_TAG = rf"(?:\w{{1,12}}:)?{_NAME}(?:[_ ]process)?"
_OPENINGS = (
    rf"<\|?{_TAG}\|?>",
    rf"◁{_NAME}▷",
    r"\[think(?:ing)?\]",
    rf"<\|(?:begin|start)_(?:of_)?{_NAME}\|>",
    r"<\|channel\|> ?(?:analysis|commentary)",
    r"<\|channel>",
    r"<\|inner_prefix\|>",
    r"\AHere (?:is my thought process|are my reasoning steps):",
    # gpt-oss, from a server that drops special tokens.
    r"(?-i:\Aanalysis(?=(?:We|The|User|I|Need|Let)\b))",
)
_CLOSINGS = (
    rf"<\|?/{_TAG}\|?>",
    rf"◁/{_NAME}▷",
    rf"\[/{_NAME}\]",
    rf"<\|(?:end|stop)_(?:of_)?{_NAME}\|>",
    r"<\|channel\|> ?final(?:[^\n]{0,40}?<\|message\|>)?",
    r"<channel\|>",
    r"<\|inner_suffix\|>",
    r"(?m:^)Here is my response:",
    r"\[BEGIN FINAL RESPONSE\]",
    r"(?-i:assistantfinal)",
)
# In backticks, or before a word such as "tag", a marker is only being talked about.
_MARKER = re.compile(
    rf"(?:(?P<opening>{'|'.join(_OPENINGS)})|{'|'.join(_CLOSINGS)})(?!`(?!`)| (?:tag|token|block|element)s?\b)",
    re.IGNORECASE,
)
_FRAME = re.compile(
    r"<\|start\|>(?:assistant)?|<\|(?:channel|message|end|return)\|>|\[END FINAL RESPONSE\]"
    r"|<\|(?:begin|start|end)_(?:of_)?(?:solution|response|answer|box)\|>",
    re.IGNORECASE,
)


def without_reasoning(text: str) -> str:
    """What lies outside the reasoning.

    A block that never closes runs to the end. One that closes without having opened was opened by the prompt.
    """
    text = text.strip()
    kept: list[str] = []
    open_blocks: set[str] = set()
    position = 0
    for marker in _MARKER.finditer(text):
        name = found[0] if (found := re.search(_NAME, marker[0].lower())) else ""
        if marker["opening"]:
            if not open_blocks:
                kept.append(text[position : marker.start()])
            open_blocks.add(name)
        elif name in open_blocks:
            open_blocks.remove(name)
        elif open_blocks:
            open_blocks.clear()
        else:
            kept.clear()
        position = marker.end()
    if not open_blocks:
        kept.append(text[position:])
    parts = (_FRAME.sub("", part).strip() for part in kept)
    return "\n".join(filter(None, parts))


def is_marker(token: str) -> bool:
    """Whether decoding must keep this special token for the reasoning to be found."""
    return bool(_MARKER.fullmatch(token) or _FRAME.fullmatch(token))


def opened_by(prompt: str) -> str:
    """The marker with which a prompt ends by opening the reasoning, as some chat templates do, or nothing."""
    ending = prompt.rstrip()[-40:]
    markers = _MARKER.finditer(ending)
    return next((marker[0] for marker in markers if marker["opening"] and marker.end() == len(ending)), "")


def closing_of(opening: str) -> str:
    """The marker that ends the reasoning which this one opens, as `</think>` does for `<think>`."""
    worded = re.sub("begin_|start_", "end_", opening)
    return worded if worded != opening else re.sub(r"^(<\|?|◁|\[)", r"\1/", opening)
