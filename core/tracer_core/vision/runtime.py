"""What a runtime offers: one network, applied to each of a list of pictures."""

from collections.abc import Sequence
from typing import Protocol

from tracer_core.model.picture import Floats, Image


class Network(Protocol):
    def __call__(self, pictures: Sequence[Image]) -> list[Floats]:
        """One output per picture, which does not depend on the pictures it came with."""
        ...
