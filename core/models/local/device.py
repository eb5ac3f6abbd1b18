"""Asks torch which device it can use. `hardware` runs this in a process of its own."""

import json
import warnings
from dataclasses import asdict

import torch

from ..gpu_fault import gpu_fault
from ..hardware import Hardware, machine_memory


def detect() -> Hardware:
    with warnings.catch_warnings(record=True) as said:  # A driver that is too old shows only as a warning.
        warnings.simplefilter("always")
        try:
            if torch.cuda.is_available():
                return _cards()
            error = str(said[0].message) if said else ""
        except RuntimeError as fault:
            error = str(fault)
    device = "mps" if torch.backends.mps.is_available() else "cpu"
    return Hardware(device, machine_memory(), [], False, *gpu_fault(torch.version.cuda, error))


def _cards() -> Hardware:
    """torch calls a card available even if it has no kernels for it, so one is tried."""
    try:
        torch.ones(1, device="cuda").add(1).item()
    except RuntimeError as error:
        if "out of memory" not in str(error):  # A card that is only busy is refused at launch, with the remedy.
            raise
    cards = [torch.cuda.get_device_properties(index) for index in range(torch.cuda.device_count())]
    bfloat16 = torch.cuda.is_bf16_supported(including_emulation=False)
    return Hardware("cuda", sum(card.total_memory for card in cards), [card.name for card in cards], bfloat16)


if __name__ == "__main__":
    print(json.dumps(asdict(detect())))
