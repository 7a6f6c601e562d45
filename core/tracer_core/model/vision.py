"""What the rest of Tracer asks of the models, whether they run here or in a worker process."""

from collections.abc import Sequence
from typing import Protocol

from tracer_core.model.detections import Detections
from tracer_core.model.picture import Floats, Image


class Vision(Protocol):
    def examine(self, frames: Sequence[Image]) -> list[Detections]:
        """Detect the vehicles in each frame and describe each one."""
        ...

    def describe(self, crops: Sequence[Image]) -> Floats:
        """Uncalibrated features, one row for each picture of a vehicle."""
        ...
