"""Generating variants with a language model, guided by a type's rules and examples."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ..assets import load_asset
from ..language import language_named
from ..language.language import Language
from ..models.answers import read_rewrite
from ..models.interface import Model, Reply, Request
from ..records import ENGLISH_CODE, digest
from ..spec import HelperSampling
from .perturbation import CUSTOM, Perturbation

MOST_CANDIDATES = 5
CALL_FAILED = "The generator's call failed."
_ITEM = re.compile(
    r"^\s*(?:\*\*)?(?:\(?\d{1,2}[.):]|[-*•–]|(?:rewrite|paraphrase|version|option|variant) ?\d*:)(?:\*\*)?\s+", re.I
)
_ECHO = re.compile(r"^\s*(?:text|original|input|note|explanation|example|changes?)\b[^:\n]{0,20}:", re.IGNORECASE)
_CHATTER = re.compile(
    r"^(?:sure|certainly|of course|okay|here (?:is|are)|here's|below (?:is|are)|i hope|let me know|these (?:rewrites|"
    r"paraphrases|versions)|each (?:rewrite|version))\b",
    re.IGNORECASE,
)
_NOTHING = re.compile(r"^\W*(?:none|n/a|no (?:rewrite|paraphrase|change)s?\b.*)\W*$", re.IGNORECASE)
_WRAPPERS = {'"': '"', "“": "”", "'": "'", "‘": "’", "`": "`", "«": "»"}


@dataclass(frozen=True)
class Proposal:
    """What a generator made of one text. `note` says why there is nothing; a `failed` call may be retried."""

    texts: list[str] = field(default_factory=list)
    note: str | None = None
    failed: bool = False


class Source(NamedTuple):
    """A text to rewrite, with the terms that it must keep."""

    text: str
    terms: Sequence[str]
    language: Language


def propose(model: Model, sources: Sequence[Source], kind: Perturbation, seed: int) -> Iterator[dict[int, Proposal]]:
    """Proposals by position, as they become ready.

    A chat model is asked once, for a list. An encoder-decoder model cannot write one, so it is sampled several times.
    Either gives one translation, its likeliest.
    """
    calls = 1 if model.generates_lists or kind.into else MOST_CANDIDATES
    texts, requests = [source.text for source in sources], []
    for prompt in (_prompt(source, kind, model.generates_lists) for source in sources):
        requests += [Request.of(prompt, int(digest(seed, prompt, call)[:7], 16)) for call in range(calls)]
    # The room for a reply comes in steps, so that it depends on its own text alone and yet batches stay large.
    rooms: dict[int, list[int]] = {}
    for at in range(len(requests)):
        source = sources[at // calls]
        letters_a_token = 3 if source.language.name == ENGLISH_CODE else 1
        room = 96 * 2 ** ((len(source.text) // letters_a_token + 24) // 96).bit_length()
        rooms.setdefault(min(room * MOST_CANDIDATES // calls, 2048), []).append(at)
    replies: dict[int, Reply] = {}
    for room, own in rooms.items():
        sampling = HelperSampling(temperature=0.0 if calls == 1 else 0.7, max_new_tokens=room)
        for batch in model.generate([requests[at] for at in own], sampling):
            replies |= {own[at]: reply for at, reply in batch.items()}
            touched = {own[at] // calls for at in batch}
            groups = {at: [replies.get(at * calls + call) for call in range(calls)] for at in touched}
            yield {at: _gather(texts[at], list(filter(None, group))) for at, group in groups.items() if all(group)}


def _prompt(source: Source, kind: Perturbation, for_chat: bool) -> str:
    """The built-in examples are in English, and would draw a model out of any other language."""
    assert kind.guide, "only a type with a guide uses the generator"
    prompts, text, is_english = (
        load_asset("rewriting.toml")["prompts"],
        source.text,
        source.language.name == ENGLISH_CODE,
    )
    kept = [term for term in source.terms if term.lower() in text.lower()]
    keep = prompts["keep"].format(terms=", ".join(kept)) if kept else ""
    if kind.into:
        form = prompts["translate" if for_chat else "translate_single"]
        return str(form.format(language=language_named(kind.into).title, keep=keep, text=text))
    keep += "" if is_english else prompts["stay"].format(language=source.language.title)
    shown = kind.guide.examples if is_english or kind.family is CUSTOM else []
    examples = "\n\n".join(prompts["example"].format(text=before, rewrite=after) for before, after in shown)
    rules = "\n".join(f"- {rule}" for rule in kind.guide.rules)
    form = prompts["single" if not for_chat else "probe" if kind.family.probe else "list"]
    return str(form.format(rules=rules, keep=keep, examples=examples, text=text, most=MOST_CANDIDATES))


def read_candidates(reply: str, original: str, cut_off: bool = False) -> list[str]:
    """The rewrites in a reply, without numbering, quotation marks, or remarks before and after."""
    lines = [line for line in reply.split("\n") if line.strip() and not re.fullmatch(r"\s*```\w*\s*", line)]
    numbered = any(_ITEM.match(line) for line in lines)
    original_lines = original.split("\n")
    items: list[list[str]] = []
    for line in lines:
        unfinished = items and len(items[-1]) < len(original_lines)
        if _ECHO.match(line) and not _ECHO.match(original):
            if items:  # The model has gone on to invent another text, or to explain itself.
                cut_off = False
                break
        elif unfinished and (not _ITEM.match(line) or _ITEM.search(original_lines[len(items[-1])])):
            items[-1].append(line)
        elif _ITEM.match(line) or not (numbered or _is_remark(line, original)):
            items.append([_ITEM.sub("", line, count=1)])
        elif not numbered and (rest := line.partition(": ")[2].strip()):
            items.append([rest])
    texts = [_unwrap("\n".join(item), original) for item in (items[:-1] if cut_off else items)]
    return [text for text in texts if text and not _NOTHING.match(text)]


def _gather(original: str, replies: list[Reply]) -> Proposal:
    if error := next((reply.error for reply in replies if reply.error), None):
        return Proposal(note=f"{CALL_FAILED} {error}", failed=True)
    answers = [read_rewrite(reply, original) for reply in replies]
    usable = [(answer, state) for answer, state in answers if state != "refused"]
    texts = [text for answer, state in usable for text in read_candidates(answer, original, state == "truncated")]
    if not texts:
        return Proposal(note="The generator gave no rewrite." if usable else "The generator refused.")
    return Proposal(list(dict.fromkeys(texts))[:MOST_CANDIDATES])


def _is_remark(line: str, original: str) -> bool:
    opens_list = line.rstrip().endswith(":") and not original.rstrip().endswith(":") and ":\n" not in original
    return opens_list or (bool(_CHATTER.match(line.strip())) and not _CHATTER.match(original))


def _unwrap(text: str, original: str) -> str:
    text = text.strip()
    if "**" not in original:
        text = text.replace("**", "")
    if "(" not in original:
        text = re.sub(r"(?<=[.?!\"”])\s+\([^()]*\)$", "", text)
    for opening, closing in _WRAPPERS.items():
        wrapped = len(text) > 1 and text[0] == opening and text[-1] == closing
        if wrapped and not (original[0] == opening and original[-1] == closing):
            return text[1:-1].strip()
    return text
