"""What the benchmark tells the window's process, and what it hears back. Cheap to import."""

from dataclasses import dataclass

from tracer_core.model.picture import Box


@dataclass(frozen=True)
class Click:
    camera: str
    time_s: float
    box: Box


@dataclass(frozen=True)
class Script:
    """The first click's search runs to its end. The others are stopped after `stop_after_s`.

    `videos` names the cameras that are only for seeking and playing, by id. `footage` is the
    folders to start a new case from.
    """

    case: str
    footage: tuple[str, ...]
    clicks: tuple[Click, ...]
    videos: dict[str, str]
    stop_after_s: float = 3.0
    play_s: float = 5.0


@dataclass(frozen=True)
class Figure:
    """`began_s` and `ended_s` are wall times, between which memory counts toward its peak."""

    feature: str
    value: float
    unit: str
    began_s: float
    ended_s: float
    peak_mb: float = 0.0
