"""Where a model's weights go, and how much memory is in use there."""

from typing import Any

import psutil
import torch

from ...errors import InputError
from ..hardware import GB, hardware

_REMEDY = 'Close what else uses the GPU ("nvidia-smi" lists it) and resume the run, or choose a smaller model or 4bit.'


def placement(name: str, needed: float) -> dict[str, Any]:
    """The options for `from_pretrained`: one card where that will do, else all of them, and never the processor."""
    if hardware().device != "cuda":
        return {"device_map": hardware().device}
    free = free_on_cards()
    if needed <= max(free):
        return {"device_map": f"cuda:{free.index(max(free))}"}
    if needed > sum(free):
        raise InputError(
            f'The model "{name}" needs about {needed / GB:.1f} GB on the GPU, and {sum(free) / GB:.1f} GB is free. '
            + _REMEDY
        )
    return {"device_map": "auto", "max_memory": dict(enumerate(free))}


def check_placed(name: str, device_map: dict[str, Any]) -> None:
    """Layers that do not fit are left off the GPU with only a line in a log, and then run a hundred times slower."""
    if hardware().device == "cuda" and {"cpu", "disk"} & set(map(str, device_map.values())):
        raise InputError(f'Part of the model "{name}" does not fit in the memory that is free on the GPU. {_REMEDY}')


def free_on_cards() -> list[int]:
    torch.cuda.empty_cache()
    return [torch.cuda.mem_get_info(card)[0] for card in range(torch.cuda.device_count())]


def device_in_use() -> tuple[str, int]:
    """Its name, and the bytes that this process holds there."""
    if hardware().device == "cuda":
        held = {card: size for card in range(len(hardware().gpus)) if (size := torch.cuda.memory_reserved(card))}
        return ", ".join(hardware().gpus[card] for card in held), sum(held.values())
    on_apple = hardware().device == "mps"
    return hardware().name, torch.mps.driver_allocated_memory() if on_apple else psutil.Process().memory_info().rss
