"""A query by picture or plate, and its answer."""

from dataclasses import dataclass

from tracer_core.model.audit import HashedFile
from tracer_core.model.events import Candidate, Sighting
from tracer_core.model.picture import Floats
from tracer_core.model.plate_pattern import PlatePattern
from tracer_core.model.plates import Plate
from tracer_core.model.recording import Span
from tracer_core.model.tracks import Scope

USUAL_RESULTS, MOST_RESULTS = 24, 500


@dataclass(frozen=True)
class Origin:
    """Where in the site's footage a picture was taken. `span` is the vehicle's time in view."""

    sighting: Sighting
    span: Span


@dataclass(frozen=True, eq=False)
class Example:
    """The vehicle in a picture. `features` are uncalibrated, and a photo has no `origin`.

    Unless it `is_cropped` to a vehicle's box, `jpeg` is a whole photo, and may show anyone.
    """

    source: HashedFile
    jpeg: bytes
    features: Floats
    plate: Plate | None
    origin: Origin | None = None
    is_cropped: bool = True


@dataclass(frozen=True)
class Wanted:
    """It needs an example, a pattern or both. `kind` is one of KINDS, `colour` of COLOUR_NAMES."""

    example: Example | None = None
    pattern: PlatePattern | None = None
    scope: Scope = Scope()  # noqa: RUF009 (frozen)
    kind: str | None = None
    colour: str | None = None
    most: int = USUAL_RESULTS
    indexed_only: bool = False


@dataclass(frozen=True)
class Result:
    """One track. The candidate has the track's id, and without an example a likeness of nothing.

    `plate_fit` is the pattern's score, or None with no pattern or no plate read. `colour` is None
    under infrared.
    """

    candidate: Candidate
    span: Span
    kind: str
    colour: str | None
    plate_fit: float | None

    @property
    def sighting(self) -> Sighting:
        return self.candidate.sighting

    @property
    def plate_text(self) -> str | None:
        return self.candidate.plate.text if self.candidate.plate else None


@dataclass(frozen=True)
class Searched:
    """Of the query's cameras and times. Seconds are summed over cameras.

    `tracks` were in the footage searched, and `compared` of them passed the filters. Of those,
    `plates_read` had a readable plate, of which `plates_fitting` fit the pattern.
    """

    footage_s: float
    searched_s: float
    tracks: int
    compared: int
    plates_read: int
    plates_fitting: int

    @property
    def share(self) -> float:
        return self.searched_s / self.footage_s if self.footage_s else 0.0

    @property
    def is_complete(self) -> bool:
        return self.footage_s - self.searched_s < 0.05


@dataclass(frozen=True)
class Answer:
    """`results` are best first. `problems` say why footage could not be read."""

    wanted: Wanted
    results: tuple[Result, ...]
    searched: Searched
    problems: tuple[str, ...] = ()
