"""What a case logs besides its searches and the decisions on them.

These classes are also their stored form: renaming a field needs a migration.
"""

from dataclasses import dataclass

from tracer_core.model.clock import Clock
from tracer_core.model.events import Event, Sighting
from tracer_core.model.recording import Recording, Span
from tracer_core.model.review import Decision


@dataclass(frozen=True)
class CaseDetails:
    """What heads a report. The newest in the log counts."""

    number: str = ""
    organisation: str = ""
    analyst: str = ""
    requester: str = ""
    purpose: str = ""
    authority: str = ""


@dataclass(frozen=True)
class HashedFile:
    name: str
    size: int
    sha256: str


@dataclass(frozen=True)
class Exported:
    """`kind` and `masking` are in plain words. `destination` is the file or folder written."""

    kind: str
    destination: str
    files: tuple[HashedFile, ...]
    masking: str
    queries: tuple[int, ...] = ()


@dataclass(frozen=True)
class OriginalsCopied:
    folder: str
    files: tuple[HashedFile, ...]


@dataclass(frozen=True)
class Found:
    """`similarity` is None where there was no photo to compare with."""

    sighting: Sighting
    similarity: float | None = None
    plate: str | None = None


@dataclass(frozen=True)
class LookedFor:
    """A query by photo or plate, and its results, best first. No `cameras` means all."""

    plate: str = ""
    photo: HashedFile | None = None
    photo_jpeg: bytes = b""
    span: Span | None = None
    cameras: tuple[str, ...] = ()
    results: tuple[Found, ...] = ()
    searched: str = ""  # in plain words: the filters, and how much was searched
    photo_is_cropped: bool = False  # to a vehicle's box


@dataclass(frozen=True)
class SourceCited:
    """A recording that the case rests on. It is logged again when the site's record changes."""

    recording: Recording


@dataclass(frozen=True)
class SourcesHashed:
    """By recording id. The earliest hash of a recording counts."""

    files: dict[int, HashedFile]


@dataclass(frozen=True)
class ClocksChanged:
    clocks: tuple[Clock, ...]


@dataclass(frozen=True)
class FootageChanged:
    """Within this span, recordings of the camera were added, removed or given another start."""

    camera: str
    span: Span


@dataclass(frozen=True)
class SiteCopied:
    """The case took a new copy of its site. The tuples say where that differs from the last."""

    sha256: str
    footage: tuple[FootageChanged, ...] = ()
    links: tuple[str, ...] = ()
    masks: tuple[str, ...] = ()


@dataclass(frozen=True)
class VersionUsed:
    """The Tracer that started or continued every search after it, up to the next such entry."""

    version: str


Entry = CaseDetails | Exported | OriginalsCopied | LookedFor | SourcesHashed
Logged = Event | Decision | Entry | SourceCited | ClocksChanged | SiteCopied | VersionUsed


@dataclass(frozen=True)
class LogEntry:
    """`number` counts from 1. `hash` was the log's head once this entry was in it."""

    number: int
    when_s: float
    who: str
    query: int | None
    value: Logged
    hash: str
