"""Reading consecutive frames until one holds a match: the first detection past the threshold."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tracer_core.model.events import (
    Candidate,
    CandidateWeighed,
    Event,
    HitProposed,
    Option,
)
from tracer_core.model.recording import Moment, Span
from tracer_core.model.world import Likeness
from tracer_core.search.examiner import Examiner, View
from tracer_core.search.published.settings import Settings

ABSENCE_S = 3.0  # a vehicle that has not shown for this long is on a new visit
# Looking back takes long steps while the vehicle shows, and short ones to be sure that it does not.
PRESENT_STEP_S, ABSENT_STEP_S = 1.0, 0.25


@dataclass(frozen=True)
class Match:
    view: View
    likeness: Likeness


class Reader:
    def __init__(self, examiner: Examiner, settings: Settings) -> None:
        self._examiner, self._settings = examiner, settings
        clicked = examiner.clicked
        self._target = clicked.vector[None]
        self._last_seen_s = {clicked.moment.camera: clicked.time_s}
        self._hits = 0

    def rounds(self, camera: str, window: Span) -> list[list[float]]:
        """The times of the window's frames to read, a round's worth at a time."""
        times_s = self._examiner.world.frames(camera, window)[0][:: self._settings.stride].tolist()
        size = self._settings.round_frames
        return [times_s[first : first + size] for first in range(0, len(times_s), size)]

    def first_match(self, camera: str, times_s: Sequence[float]) -> Match | None:
        """Reads no further than the batch that holds it."""
        size = self._settings.batch_frames
        for first in range(0, len(times_s), size):
            for moment in self.read(camera, times_s[first : first + size]):
                match = self._match_in(moment)
                if match and self._is_new_visit(match.view):
                    return match
        return None

    def read(self, camera: str, times_s: Sequence[float]) -> list[Moment]:
        locate = self._examiner.world.locate
        moments = [moment for time_s in times_s if (moment := locate(camera, time_s))]
        self._examiner.examine(moments)
        return moments

    def propose(self, match: Match) -> Iterator[Event]:
        """These policies hold no belief in a hit, so its probability is from even odds."""
        self._hits += 1
        view, ratio = match.view, match.likeness.likelihood_ratio
        self._last_seen_s[view.moment.camera] = view.time_s
        sighting, similarity = view.sighting, match.likeness.similarity
        yield CandidateWeighed(Candidate(self._hits, sighting, (sighting,), similarity, ratio))
        yield HitProposed(
            Option(self._hits, ratio / (1 + ratio)), (), via=tuple(range(1, self._hits))
        )

    def _match_in(self, moment: Moment) -> Match | None:
        best, least = None, self._settings.threshold
        for view in self._examiner.views(moment):
            likeness = self._examiner.matcher.compare(self._target, view.vector[None])
            if likeness.likelihood_ratio >= least:
                best, least = Match(view, likeness), likeness.likelihood_ratio
        return best

    def _is_new_visit(self, view: View) -> bool:
        """Where it was seen before, look back for a stretch in which it had left."""
        camera = view.moment.camera
        if camera not in self._last_seen_s:
            return True
        time_s = present_s = view.time_s
        while True:
            time_s -= PRESENT_STEP_S if time_s == present_s else ABSENT_STEP_S
            if time_s <= self._last_seen_s[camera]:
                break
            if any(map(self._match_in, self.read(camera, [time_s]))):
                present_s = time_s
            elif present_s - time_s >= ABSENCE_S:
                return True
        self._last_seen_s[camera] = max(self._last_seen_s[camera], view.time_s)
        return False
