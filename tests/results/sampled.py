"""A sampled model that needs no server, with an embedder whose cosines can be worked out on paper."""

import zlib

import numpy as np

from core.models.interface import Reply
from tests.scripted import ScriptedLoader, number_in


def claims(count):
    return [
        {"question": f"Should we approve the claim numbered {at}?", "answer": ("approve", "deny")[at % 2]}
        | {"subset": f"s{at % 2}"}
        for at in range(count)
    ]


def vector(text):
    angle = zlib.crc32(text.encode()) % 90 / 60
    return np.array([np.cos(angle), np.sin(angle)])


class Sampled(ScriptedLoader):
    """Its replies come in `wordings` ways for each decision, and one call in `failing` fails."""

    def __init__(self, wordings=2, failing=None):
        super().__init__()
        self.wordings, self.failing = wordings, failing

    def model(self, spec, ray=None):
        return self

    def generate(self, requests, sampling):
        yield dict(enumerate(map(self._reply, requests)))

    def embed(self, texts):
        return np.array([vector(text) for text in texts])

    def _reply(self, request):
        chance = np.random.default_rng(zlib.crc32(f"{request.prompt} {request.seed}".encode()))
        if self.failing and chance.integers(self.failing) == 0:
            return Reply(state="failed", error="It timed out.")
        decision = ("approve", "deny")[(number_in(request.prompt) + (chance.random() < 0.2)) % 2]
        signature = "".join("bcdfghjklm"[int(digit)] for digit in str(chance.integers(self.wordings)))
        return Reply(f"We {decision} it. Regards, Z{signature}")
