"""Telling listeners that something changed."""

from collections.abc import Callable
from typing import Generic, TypeVarTuple

Values = TypeVarTuple("Values")


class Notifier(Generic[*Values]):
    """Calls its listeners in the order they joined, on the caller's thread."""

    def __init__(self) -> None:
        self._listeners: list[Callable[[*Values], object]] = []

    def listen(self, listener: Callable[[*Values], object]) -> None:
        self._listeners.append(listener)

    def notify(self, *values: *Values) -> None:
        for listener in self._listeners:
            listener(*values)
