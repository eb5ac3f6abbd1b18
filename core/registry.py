"""Where the extensions of one kind are listed. docs/architecture.md says how to add one."""

import inspect
from collections.abc import Iterator, Mapping
from typing import Any, Generic, TypeVar

from .errors import InputError, shorten, suggest

Extension = TypeVar("Extension")


class Registry(Mapping[str, Extension], Generic[Extension]):
    """Extensions by their `name`, in the order of registration. A name cannot be listed without its behaviour.

    They are instances of `kind`, or with `of_classes` its concrete subclasses.
    """

    def __init__(self, kind: type, of_classes: bool = False) -> None:
        self._kind, self._of_classes = kind, of_classes
        self._extensions: dict[str, Extension] = {}

    def register(self, *extensions: Any) -> None:
        for extension in extensions:
            kind = extension if self._of_classes else type(extension)
            if not inspect.isclass(kind) or not issubclass(kind, self._kind) or inspect.isabstract(kind):
                raise TypeError(f"{extension!r} is not a whole {self._kind.__name__}.")
            if extension.name in self._extensions:
                raise ValueError(f'A {self._kind.__name__} called "{extension.name}" is already registered.')
            self._extensions[extension.name] = extension

    def named(self, name: str, key: str) -> Extension:
        """The extension that a run file names under `key`."""
        if name not in self._extensions:
            raise InputError(f'{key}: "{shorten(name)}" is not available. {suggest(name, self)}')
        return self._extensions[name]

    def __getitem__(self, name: str) -> Extension:
        return self._extensions[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._extensions)

    def __len__(self) -> int:
        return len(self._extensions)
