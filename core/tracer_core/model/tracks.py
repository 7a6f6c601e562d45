"""A vehicle's time in one camera's view, as the crawler records it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tracer_core.model.detections import Light
from tracer_core.model.events import Sighting
from tracer_core.model.picture import Box, Floats
from tracer_core.model.plates import Plate
from tracer_core.model.recording import Moment, Span


@dataclass(frozen=True, eq=False)
class Points:
    """Parallel arrays in time order, one row a frame in which the vehicle was seen."""

    recordings: NDArray[np.int64]
    pts: NDArray[np.int64]
    times_s: Floats
    boxes: Floats

    @classmethod
    def of(cls, moments: Sequence[Moment], boxes: Floats) -> "Points":
        return cls(
            np.array([moment.recording for moment in moments], np.int64),
            np.array([moment.pts for moment in moments], np.int64),
            np.array([moment.time_s for moment in moments]),
            boxes.astype(np.float32),
        )

    def __len__(self) -> int:
        return len(self.pts)

    def __getitem__(self, rows: NDArray[np.bool_] | Sequence[int]) -> "Points":
        return Points(self.recordings[rows], self.pts[rows], self.times_s[rows], self.boxes[rows])

    def __add__(self, later: "Points") -> "Points":
        return Points(
            np.concatenate([self.recordings, later.recordings]),
            np.concatenate([self.pts, later.pts]),
            np.concatenate([self.times_s, later.times_s]),
            np.concatenate([self.boxes, later.boxes]),
        )

    def boxes_at(self, times_s: Floats) -> Floats:
        """Interpolated between points, and held beyond the first and the last."""
        return np.stack([np.interp(times_s, self.times_s, side) for side in self.boxes.T], axis=-1)

    def box_at(self, time_s: float) -> Floats:
        return self.boxes_at(np.array(time_s))


@dataclass(frozen=True, eq=False)
class Track:
    """PVSS's track metadata. `id` is 0 until it is stored.

    `length` counts the frames that it was seen in; a standing vehicle keeps fewer points than that.
    `kind` indexes KINDS. `features` are uncalibrated, the mean over `views` views. `clearest` has
    no picture where its frame was deleted from the index.
    """

    camera: str
    points: Points
    length: int
    kind: int
    features: Floats
    views: int
    light: Light
    clearest: Sighting
    plate: Plate | None
    id: int = 0

    @property
    def start_s(self) -> float:
        return float(self.points.times_s[0])

    @property
    def end_s(self) -> float:
        """The time of its last point."""
        return float(self.points.times_s[-1])

    @property
    def duration_s(self) -> float:
        return self.end_s - self.start_s

    @property
    def plate_text(self) -> str | None:
        return self.plate.text if self.plate else None

    def sighting(self, row: int) -> Sighting:
        """One of its points, with no picture. Row 0 is the first frame."""
        points = self.points
        moment = Moment(
            self.camera,
            int(points.recordings[row]),
            int(points.pts[row]),
            float(points.times_s[row]),
        )
        return Sighting(moment, Box(*(round(float(side), 1) for side in points.boxes[row])))


@dataclass(frozen=True, eq=False)
class Headings:
    """What is known of many tracks without reading them: parallel arrays, in order of id.

    `cameras` index the site's cameras. `plates` hold the text, or "" where none was read.
    """

    ids: NDArray[np.int64]
    cameras: NDArray[np.intp]
    starts_s: Floats
    ends_s: Floats
    kinds: NDArray[np.intp]
    plates: list[str]


@dataclass(frozen=True)
class Scope:
    """Cameras, or all of them if None, and wall times."""

    cameras: tuple[str, ...] | None = None
    span: Span = Span(-np.inf, np.inf)  # noqa: RUF009 (frozen)


@dataclass(frozen=True)
class Holdings:
    """What an index holds of a scope. Seconds are summed over its cameras."""

    footage_s: float
    indexed_s: float
    tracks: int
    plates_read: int

    @property
    def is_complete(self) -> bool:
        return self.footage_s - self.indexed_s < 0.05
