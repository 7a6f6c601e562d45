"""A sighting's frames, masked for export: from the footage, or else from the case's own still."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from tracer_core.model.errors import TracerError, UnreadableFootage
from tracer_core.model.picture import Box, Image
from tracer_core.model.recording import Moment, Recording, Span
from tracer_core.model.route import Waypoint, box_at, clip_span
from tracer_core.report.facts import CaseFacts, Vehicle
from tracer_core.report.pictures import masked, outline, stored_frame
from tracer_core.site.playback import Playback

_FARTHEST_S = 30.0  # from the sighting's own frame
# A masked clip pauses this long on a vehicle that was followed for less, or it would flash by.
_GLIMPSE_S = 1.0
_HELD_S = 2.0
_HELD_FRAMES = 10


@dataclass(frozen=True, eq=False)
class Shot:
    """A frame to show `offset_s` into its scene. It `is_still` where the footage is gone."""

    image: Image
    recording: Recording
    time_s: float
    offset_s: float
    is_still: bool = False


class Scenes:
    """`stand_ins` are the sightings for which the case's still stood in for the footage.

    `require_unchanged` is given the id of each recording before a frame of it is used.
    """

    def __init__(
        self, facts: CaseFacts, playback: Playback | None, require_unchanged: Callable[[int], None]
    ) -> None:
        self._facts, self._playback = facts, playback
        self._require_unchanged = require_unchanged
        self.stand_ins: set[Moment] = set()

    def still(self, waypoint: Waypoint) -> Image:
        """At full size, with nothing drawn on it."""
        frame = self._from_footage(waypoint)
        frame = self._from_case(waypoint) if frame is None else frame
        recording = self._facts.sources[waypoint.moment.recording]
        return masked(frame, recording, waypoint.sighting.box, self._facts.masking)

    def shots(self, vehicle: Vehicle, waypoint: Waypoint) -> Iterator[Shot]:
        moment = waypoint.moment
        if self._playback is None or self._from_footage(waypoint) is None:
            recording, frame = self._facts.sources[moment.recording], self._from_case(waypoint)
            image = self._shown(vehicle, frame, recording, waypoint.sighting.box)
            for offset_s in np.linspace(0, _HELD_S, _HELD_FRAMES, endpoint=False).tolist():
                yield Shot(image, recording, moment.time_s, offset_s, is_still=True)
            return
        self._require_same_clock(self._playback, moment)
        is_masked = not self._facts.masking.unaltered
        span, first_s = clip_span(moment.time_s, waypoint.seen, _FARTHEST_S, is_masked), None
        seen = waypoint.seen or Span(moment.time_s, moment.time_s)
        is_glimpse = seen.end_s - seen.start_s < _GLIMPSE_S and is_masked
        for each, frame in _frames(self._playback, moment.camera, span):
            self._require_unchanged(each.recording)
            first_s = each.time_s if first_s is None else first_s
            box = box_at(waypoint.sighting, waypoint.path, each)
            recording = self._playback.recording(each.recording)
            image = self._shown(vehicle, frame, recording, box)
            yield Shot(image, recording, each.time_s, each.time_s - first_s)
            if is_glimpse and (each.recording, each.pts) == (moment.recording, moment.pts):
                first_s -= _GLIMPSE_S

    def _shown(
        self, vehicle: Vehicle, frame: Image, recording: Recording, box: Box | None
    ) -> Image:
        masking = self._facts.masking
        image = masked(frame, recording, box, masking)
        if box and not masking.unaltered:
            outline(image, recording, box, vehicle.trajectory.colour)
        return image

    def _from_footage(self, waypoint: Waypoint) -> Image | None:
        if self._playback is None:
            return None
        try:
            frame = self._playback.read(waypoint.moment)
        except UnreadableFootage:
            return None
        self._require_unchanged(waypoint.moment.recording)
        return frame

    def _from_case(self, waypoint: Waypoint) -> Image:
        frame = stored_frame(waypoint.frame_jpeg)
        if frame is None:
            raise TracerError(
                f"The footage of {self._facts.words.camera(waypoint.moment.camera)} cannot be "
                f"read, and the case holds no picture of hit {waypoint.number}. "
                "Connect the footage’s drive."
            )
        self.stand_ins.add(waypoint.moment)
        return frame

    def _require_same_clock(self, playback: Playback, moment: Moment) -> None:
        """Boxes go by time, so a clock that moved would unmask the wrong part of each frame."""
        found = playback.locate(moment.camera, moment.time_s)
        if found is None or (found.recording, found.pts) != (moment.recording, moment.pts):
            raise TracerError(
                f"The footage of {self._facts.words.camera(moment.camera)} no longer has this "
                f"case’s frame at {self._facts.words.instant(moment.time_s)}. Open the case again, "
                "and run the search again if it is marked as out of date."
            )


def _frames(playback: Playback, camera: str, span: Span) -> Iterator[tuple[Moment, Image]]:
    """A missing file next to the sighting's own only shortens the clip."""
    shown_s = span.start_s - 1
    while True:
        try:
            for moment, frame in playback.read_between(camera, span.start_s, span.end_s):
                if moment.time_s > shown_s:
                    shown_s = moment.time_s
                    yield moment, frame
            return
        except UnreadableFootage as error:
            playback.skip(error)
