"""The self-test's part that needs torch, in a process of its own: it saves a model, and checks every tuned engine."""

import json
import sys
from pathlib import Path

import torch

from ..hardware import hardware
from .engines import TUNED, tuned_fault
from .placement import placement
from .random_models import save_model
from .weights import loading

_SHAPE = {"hidden_size": 256, "intermediate_size": 704, "num_hidden_layers": 4, "initializer_range": 0.05}

if __name__ == "__main__":
    with loading("self-test"):
        save_model(Path(sys.argv[1]), "llama", **_SHAPE)
        device = torch.device(placement("self-test", 0)["device_map"])
        dtype = getattr(torch, hardware().precision("auto"))
        print(json.dumps({kind: tuned_fault(kind, device, dtype) for kind in TUNED}))
