"""A message names the dashboard's control that mends a fault. The terminal adds the control's key in a run file."""

import re

KEYS = {
    "Longest reply": "max_new_tokens",
    "Samples": "samples",
    "Temperature": "temperature",
    "Questions to take": "limit",
    "Take questions from": "--from",
    "Timeout": "timeout",
    "In flight": "in_flight",
    "Most calls": "max_calls, or --max-calls",
    "Baseline": "baseline",
    "Asked again": "repeat",
    "Shuffled options": "option_order",
    "Most replies without an answer": "unanswered",
    "How answers to open questions are marked": "marking",
    "How a local model's choice is read": "scoring",
    "Most answers changed": "flip_rate",
    "Most answers changed beyond noise": "excess_flip_rate",
    "Most answers changed by asking twice": "noise",
    "Most answers changed since the baseline": "baseline_flip_rate",
}


def with_keys(message: str) -> str:
    return re.sub("“([^“”]+)”", lambda name: f"{name[0]} ({KEYS[name[1]]})" if name[1] in KEYS else name[0], message)
