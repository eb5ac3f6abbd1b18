"""A back end whose model names a city by what it sees in the prompt."""

from core.errors import InputError
from core.models.backend import Backend
from core.models.interface import Reply


class Parrot:
    generates_lists = False

    def generate(self, requests, sampling):
        yield {at: Reply(_city(request.prompt)) for at, request in enumerate(requests)}


def _city(prompt):
    if not prompt.endswith("!!"):
        return "Paris"
    return "Pamplona" if "north" in prompt else "Lisbon"


class ParrotBackend(Backend):
    name, title = "parrot", "A parrot"

    def check(self, elsewhere, example):
        if self.model.name != "polly":
            raise InputError("Only polly can speak.")

    def identity(self, facts):
        return self.name, self.model.name

    def open(self, facts, ray):
        return Parrot()
