"""What an export holds, and how much of each picture it shows. Cheap to import."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from tracer_core.model.audit import CaseDetails
from tracer_core.model.errors import TracerError
from tracer_core.model.picture import Box


class Kind(StrEnum):
    """Each is named for its file's suffix. Stills and clips fill a folder."""

    PDF = "pdf"
    HTML = "html"
    CSV = "csv"
    GEOJSON = "geojson"
    KML = "kml"
    VIDEO = "mp4"
    BUNDLE = "zip"
    STILLS = "stills"
    CLIPS = "clips"

    @property
    def suffix(self) -> str:
        return "" if self in (Kind.STILLS, Kind.CLIPS) else f".{self}"

    @property
    def has_pictures(self) -> bool:
        return self not in (Kind.CSV, Kind.GEOJSON, Kind.KML)

    @classmethod
    def of(cls, file: Path) -> "Kind":
        kinds = {kind.suffix: kind for kind in cls if kind.suffix}
        if file.suffix.lower() not in kinds:
            raise TracerError(
                f"The name {file} does not say what to export. End it in one of {' '.join(kinds)}."
            )
        return kinds[file.suffix.lower()]


@dataclass(frozen=True)
class Area:
    """A part of one camera's view, in its recordings' pixels."""

    camera: str
    box: Box


@dataclass(frozen=True)
class Masking:
    """All but the followed vehicle and the `unmasked` areas is blurred, unless `unaltered`."""

    unmasked: tuple[Area, ...] = ()
    unaltered: bool = False

    @property
    def summary(self) -> str:
        """For the case's log."""
        if self.unaltered:
            return "unaltered"
        areas = "; ".join(
            f"{area.camera}:{','.join(f'{side:.0f}' for side in area.box.corners)}"
            for area in self.unmasked
        )
        return f"masked, except {areas}" if areas else "masked"


@dataclass(frozen=True)
class Choices:
    """`queries` are the numbers of the vehicles to export, or none for all.

    An export keeps its `details` in the case.
    """

    details: CaseDetails
    masking: Masking = Masking()
    queries: tuple[int, ...] = ()
