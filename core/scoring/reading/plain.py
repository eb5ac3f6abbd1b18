"""A reply's text without the differences that only typography makes."""

import re

_FULL_WIDTH = {code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)}
_CIRCLED = {0x24B6 + at: f"({chr(ord('A') + at)})" for at in range(26)}
_MARKS = {"−‐‑": "-", "【": "[", "】": "]", "「」『』«»„“”": '"', "‘’": "'", "、": ",", "。।": ". "}
# NFKC would do most of this, but would also make 10² into 102.
_CHARACTERS = _FULL_WIDTH | _CIRCLED | {ord(mark): usual for marks, usual in _MARKS.items() for mark in marks}
_STYLED = re.compile(r"\\(?:text|textbf|textit|mathrm|mathbf)\{([^{}]*+)\}")
_MARKUP = re.compile(
    r"```(?:\w++(?=\n))?|[*`$\u200b]|\\[()\[\]]|(?<!\w)_++|(?<!_)_++(?!\w)|</?(?:b|i|u|strong|em|p|code)>|~~[^~\n]*+~~"
)


def plain(text: str) -> str:
    text = _MARKUP.sub("", _STYLED.sub(r"\1", text.translate(_CHARACTERS)))
    text = re.sub(r"[^\S\n]+", " ", re.sub(r"–(?=\d)", "-", text))
    return re.sub(r"\n{3,}", "\n\n", re.sub(r" ?\n ?", "\n", text)).strip()
