"""Asks torch which device it can use. `hardware` runs this in a process of its own."""

import json
from dataclasses import asdict

import torch

from ..hardware import Hardware, machine_memory


def detect() -> Hardware:
    if torch.cuda.is_available():
        cards = [torch.cuda.get_device_properties(index) for index in range(torch.cuda.device_count())]
        bfloat16 = torch.cuda.is_bf16_supported(including_emulation=False)
        return Hardware("cuda", sum(card.total_memory for card in cards), [card.name for card in cards], bfloat16)
    return Hardware("mps" if torch.backends.mps.is_available() else "cpu", machine_memory())


if __name__ == "__main__":
    print(json.dumps(asdict(detect())))
