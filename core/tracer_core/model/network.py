"""The camera network and the traffic seen on it."""

from dataclasses import dataclass, field

from tracer_core.model.picture import Box

Point = tuple[float, float]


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

    @property
    def position(self) -> Point | None:
        if self.latitude is None or self.longitude is None:
            return None
        return self.latitude, self.longitude


@dataclass(frozen=True)
class Link:
    """A vehicle can drive from `source` to `target` without passing another camera."""

    source: str
    target: str


@dataclass(frozen=True)
class Road:
    """A line of (latitude, longitude) points. One that is `one_way` is driven in their order."""

    points: tuple[tuple[float, float], ...]
    name: str = ""
    one_way: bool = False


@dataclass(frozen=True)
class Backdrop:
    """The user's own picture behind the map, with its top to the north.

    On a site with coordinates, `centre` is its latitude and longitude.
    """

    jpeg: bytes = field(repr=False)
    width: float
    height: float
    centre: Point | None = None


@dataclass(frozen=True)
class Plan:
    """What was laid out by hand. Lengths are metres if it is `to_scale`, and else have no unit.

    `spots` are for a site with no coordinates: by camera id, right and down from the backdrop's
    top left corner. They never become latitudes.
    """

    spots: dict[str, Point] = field(default_factory=dict, hash=False)
    backdrop: Backdrop | None = None
    to_scale: bool = False


@dataclass(frozen=True)
class Heir:
    """A camera that takes over another's footage, or the `pane` of it, in shares of the frame.

    `shift_s` is added to a recording's start, so that its wall time stays on the heir's clock.
    """

    camera: str
    pane: Box | None = None
    shift_s: float = 0.0


@dataclass(frozen=True)
class Retired:
    """A camera that was merged into another, cut into several, or deleted and so has no heirs."""

    camera: Camera
    heirs: tuple[Heir, ...]

    @property
    def was_merged(self) -> bool:
        return any(heir.pane is None for heir in self.heirs)

    @property
    def was_cut(self) -> bool:
        return any(heir.pane is not None for heir in self.heirs)


@dataclass(frozen=True)
class SiteMap:
    """What the map shows. A case keeps its own copy. `timezone` is an IANA name."""

    name: str
    timezone: str
    cameras: tuple[Camera, ...]
    links: tuple[Link, ...]
    roads: tuple[Road, ...] = ()
    plan: Plan = Plan()
    retired: tuple[Retired, ...] = ()  # oldest first


@dataclass(frozen=True)
class Visit:
    """A row of history: one vehicle's time in one camera's view."""

    vehicle: str
    camera: str
    enter_s: float
    leave_s: float
