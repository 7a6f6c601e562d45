"""What the rest of Tracer asks of the models, whether they run here or in a worker process."""

from collections.abc import Sequence
from typing import Protocol

from tracer_core.model.detections import Detections
from tracer_core.model.picture import Floats, Image
from tracer_core.model.plates import Plate, PlateView


class Vision(Protocol):
    @property
    def identity(self) -> str:
        """Names the models and their settings. Features of two identities never mix."""
        ...

    def detect(self, frames: Sequence[Image]) -> list[Detections]:
        """The vehicles in each frame, with features of no length."""
        ...

    def examine(self, frames: Sequence[Image]) -> list[Detections]:
        """Detect the vehicles in each frame and describe each one."""
        ...

    def describe(self, crops: Sequence[Image]) -> Floats:
        """Uncalibrated features, one row for each picture of a vehicle."""
        ...

    def read_plates(self, views: Sequence[PlateView]) -> list[Plate | None]:
        """Each vehicle's own plate, or None where it shows none."""
        ...

    def read_text(self, picture: Image) -> list[str]:
        """The lines of lettering in a picture, top first."""
        ...
