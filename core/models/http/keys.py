"""Where keys come from: the environment, or the memory of the process into which they were typed.

A typed key gets a variable's name at random, and only that name is stored. It is good for one address alone.
"""

import os
import re
import secrets
from collections.abc import Iterable, Mapping, Sequence

from ...errors import InputError
from ...http_settings import KEY_PREFIX
from ...spec import ModelSpec

_TYPED_PREFIX = f"{KEY_PREFIX}_TYPED_"
_KEY = re.compile(r"[!-~]+")
_typed: dict[str, tuple[str, str]] = {}  # By name: the address and the key.


def hold(key: str, endpoint: str) -> str:
    """Keep a typed key until this process ends, and return its name."""
    if not _KEY.fullmatch(key := key.strip()):
        raise InputError("The key has a space or an unusual character in it. Paste the key alone, without Bearer.")
    for name, held in list(_typed.items()):
        if held == (endpoint, key):
            return name
    name = _TYPED_PREFIX + secrets.token_hex(6).upper()
    _typed[name] = endpoint, key
    return name


def is_typed(model: ModelSpec) -> bool:
    return (model.api_key_env or "").startswith(_TYPED_PREFIX)


def lacks_key(model: ModelSpec) -> bool:
    return bool(model.api_key_env) and not _KEY.fullmatch(_find(model))


def key_of(model: ModelSpec) -> str:
    """Empty for a model that needs none."""
    if lacks_key(model) and is_typed(model):
        raise InputError(
            f"{model.endpoint}: no key is held for this address, and a typed key is never stored. Type it again under "
            f"Key, which Resume asks for. At the command line, put it in the variable {model.api_key_env}."
        )
    if lacks_key(model):
        raise InputError(
            f"{model.endpoint}: the variable {model.api_key_env} is not set, or does not hold a key. "
            "Set it to the key before starting promptsway, or type the key in the dashboard."
        )
    return _find(model)


def held_for(models: Iterable[ModelSpec]) -> dict[str, tuple[str, str]]:
    """What a worker must be handed, for it to `adopt`."""
    return {name: _typed[name] for model in models if (name := model.api_key_env or "") in _typed}


def adopt(held: Mapping[str, Sequence[str]]) -> None:
    _typed.update({name: (endpoint, key) for name, (endpoint, key) in held.items()})


def _find(model: ModelSpec) -> str:
    endpoint, key = _typed.get(model.api_key_env or "", (None, ""))
    return key if endpoint == model.endpoint else os.environ.get(model.api_key_env or "", "").strip()
