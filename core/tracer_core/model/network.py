"""The camera network and the traffic seen on it."""

from dataclasses import dataclass

from tracer_core.model.picture import Box


@dataclass(frozen=True)
class Camera:
    """`heading_deg` is where it looks, clockwise from north.

    Cameras of one `recorder` share a clock. `masks` are the parts of the view to ignore, in shares
    of the frame's width and height.
    """

    id: str
    name: str
    latitude: float | None = None
    longitude: float | None = None
    heading_deg: float | None = None
    recorder: str = ""
    masks: tuple[Box, ...] = ()


@dataclass(frozen=True)
class Link:
    """A vehicle can drive from `source` to `target` without passing another camera."""

    source: str
    target: str


@dataclass(frozen=True)
class Road:
    """A line drawn behind the cameras on the map, as (latitude, longitude) points."""

    points: tuple[tuple[float, float], ...]
    name: str = ""


@dataclass(frozen=True)
class SiteMap:
    """What the map shows. A case keeps its own copy. `timezone` is an IANA name."""

    name: str
    timezone: str
    cameras: tuple[Camera, ...]
    links: tuple[Link, ...]
    roads: tuple[Road, ...] = ()


@dataclass(frozen=True)
class Visit:
    """A row of history: one vehicle's time in one camera's view."""

    vehicle: str
    camera: str
    enter_s: float
    leave_s: float
