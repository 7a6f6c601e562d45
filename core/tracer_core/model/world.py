"""All that a search policy may ask of the footage and of appearance."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from tracer_core.model.detections import Detections
from tracer_core.model.errors import UnreadableFootage
from tracer_core.model.picture import Box, Floats
from tracer_core.model.plates import Plate
from tracer_core.model.recording import Moment, Span


class World(Protocol):
    def spans(self, camera: str) -> Sequence[Span]:
        """When the camera has footage, in order."""
        ...

    def frames(self, camera: str, span: Span) -> tuple[Floats, Floats]:
        """The time of each frame in the span, and its cost to examine, a keyframe's being 1."""
        ...

    def locate(self, camera: str, time_s: float) -> Moment | None:
        """The frame on screen at that time."""
        ...

    def examine(self, moments: Sequence[Moment]) -> list[Detections]: ...

    def describe(self, moment: Moment, boxes: Sequence[Box]) -> Floats:
        """The features of whatever lies in each box, detected or not."""
        ...

    def read_plate(self, moment: Moment, box: Box, others: Sequence[Box]) -> Plate | None:
        """Of the vehicle in the box, among the frame's other vehicles."""
        ...

    def pass_over(self, unreadable: UnreadableFootage) -> bool:
        """Take that stretch for no footage from now on, or say that the search cannot go on."""
        ...

    def frame_size(self, moment: Moment) -> tuple[int, int]:
        """Width and height."""
        ...


@dataclass(frozen=True)
class Likeness:
    similarity: float
    likelihood_ratio: float


class Matcher(Protocol):
    @property
    def vehicles_per_frame(self) -> float:
        """How busy the site is: the more vehicles pass, the less one look-alike means."""
        ...

    def vectors(self, features: Floats, camera: str | None = None) -> Floats:
        """Features as unit vectors, whose dot product is their similarity."""
        ...

    def compare(self, target: Floats, other: Floats, at_one_camera: bool = False) -> Likeness:
        """Weigh two vehicles, each given as the vectors of its views.

        `at_one_camera` says that some of those views share a background.
        """
        ...
