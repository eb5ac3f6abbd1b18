"""Cutting a reply where the model, having answered, goes on to invent the next question."""

import re

_END_OF_TURN = re.compile(r"<\|(?:im_end|im_start|endoftext|end_of_text|eot_id|user)\|>|<end_of_turn>")
_QUESTION = re.compile(
    r"(?:^[ #*]{0,8}|(?<=[.!] ))(?:"
    r"(?:(?:Next|New|Another) [Qq]uestion|Question|QUESTION|Q|Frage|Pregunta|Pergunta|Domanda|Вопрос|问题|問題)"
    r" ?(?:(?P<number>\d{1,3})\*{0,2}[:：.)]|\*{0,2}[:：])"
    # These also label plain data, such as a user's name.
    r"|(?:User|USER|Human|Instruction|Problem):"
    r"(?=[^\n]{0,300}\?|(?s:.{0,600}?)\n[ #*]{0,8}(?:Assistant|ASSISTANT|AI|Response|Answer):))",
    re.MULTILINE,
)
_INTRODUCTION = re.compile(
    r"#++ (?!answer)|(?:sure|okay|ok|certainly|of course|absolutely|great question)\W*$"
    r"|(?:.*[.!,] )?(?:here(?: is| are|['’]s)|below (?:is|are)|let(?: me|['’]s| us) (?!know)|you asked)",
    re.IGNORECASE,
)


def without_run_on(text: str, one_answer: bool = False) -> str:
    """The reply up to the first question that follows an answer.

    A question that opens the reply, or is introduced, is an echo or begins a quiz that was asked for, and nothing is
    cut. With `one_answer` it can only be an echo, so the cut comes at the next question.
    """
    text = _END_OF_TURN.split(text, maxsplit=1)[0].strip()
    questions = _QUESTION.finditer(text)
    question = next(questions, None)
    if question and (question["number"] == "1" or not _is_answer(text[: question.start()])):
        question = next(questions, None) if one_answer else None
    return text[: question.start()].strip() if question else text


def _is_answer(text: str) -> bool:
    lines = [line.strip() for line in text.split("\n") if line.strip(" -")]
    if not lines or text.count("```") % 2:
        return False
    return not (_INTRODUCTION.match(lines[0]) and len(lines) == 1) and not lines[-1].rstrip("*").endswith(":")
