"""A file on its way into a site, and what is known or still asked about it."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from tracer_core.footage.header import VideoHeader
from tracer_core.footage.names import FileName
from tracer_core.footage.written_times import WrittenTime


class StartSource(StrEnum):
    NONE = ""
    NAME = "file name"
    NAME_MINUTE = "file name, to the minute"
    METADATA = "metadata in the file"
    TABLE = "table of times"
    PICTURE = "clock in the picture, confirmed"
    TYPED = "typed"
    FOLLOWS = "follows the file before"


@dataclass(frozen=True)
class Skipped:
    """A file that was not imported. `reason` also says what to do.

    One that is `settled`, such as a copy, needs nothing done, and a rescan passes over it.
    """

    path: Path
    reason: str
    settled: bool = False


@dataclass(frozen=True)
class Found:
    """`root` is the folder that the analyst gave, or that holds the file they gave."""

    path: Path
    root: Path
    source: Path


@dataclass(frozen=True)
class Video:
    """A file that plays. `sample` is a digest of both its ends."""

    size: int
    sample: str
    name: FileName
    header: VideoHeader


@dataclass(frozen=True)
class Choice:
    """One answer to a question about a start. The same `label` answers it for other files."""

    label: str
    start_s: float
    written: WrittenTime


@dataclass(eq=False)
class Entry:
    """`readings` are the ways to read its start, from which `start_s` or `question` follows."""

    found: Found
    video: Video
    camera: str = ""
    readings: tuple[WrittenTime, ...] = ()
    source: StartSource = StartSource.NONE
    bad_time: str = ""
    answered: bool = False
    exhibit: str = ""
    supplier: str = ""
    left_out: str = ""

    start_s: float | None = None
    settled_by: str = ""
    question: str = ""
    choices: tuple[Choice, ...] = ()

    @property
    def path(self) -> Path:
        return self.found.path

    @property
    def duration_s(self) -> float:
        return self.video.header.duration_s

    @property
    def start_source(self) -> str:
        return f"{self.source}, {self.settled_by}" if self.settled_by else str(self.source)

    @property
    def is_ready(self) -> bool:
        return self.start_s is not None and not self.left_out

    def read_from(self, source: StartSource, *readings: WrittenTime) -> None:
        self.readings, self.source, self.bad_time, self.answered = readings, source, "", False
