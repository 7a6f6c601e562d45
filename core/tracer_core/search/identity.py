"""What a track's looks and plate say about its being the vehicle that is followed."""

import math
from collections.abc import Sequence

import numpy as np

from tracer_core.model.picture import Floats
from tracer_core.model.plates import plate_ratio
from tracer_core.model.world import Matcher
from tracer_core.search.track import Track
from tracer_core.search.trail import Trail

HIT_VIEW_WEIGHT = 0.5  # against 1 for the query; more helps across viewpoints, and risks drift
# In likelihood ratio, from hits that nobody has confirmed: one wrong hit must not vouch for all
# that follow it.
MOST_GAIN = 6.0
ANOTHER_PLATE, SAME_PLATE = 0.1, 100.0  # the ratios past which two plates plainly differ, or agree
MOST_LOOKS_AGAINST_PLATE = 10.0  # so that a twin with another plate is listed, and never proposed
REJECTED_SHARE = 0.05  # of the other traffic at a later camera: a rejected vehicle drives on


class Identity:
    """`known` are the query's own track and the hits that the analyst vouches for."""

    def __init__(self, matcher: Matcher, known: Sequence[Track], rejected: Sequence[Track]) -> None:
        self._matcher, self.known, self._rejected = matcher, known, rejected

    def has_plate(self, trail: Trail) -> bool:
        """Whether there is anything to compare a candidate's plate with."""
        return any(track.plate for track in (*self.known, *trail.tracks, *self._rejected))

    def shares_plate(self, trail: Trail, track: Track) -> bool:
        return _most_telling([*self.known, *trail.tracks], track) >= SAME_PLATE

    def looks_ratio(self, trail: Trail, track: Track) -> float:
        """Each sighting adds a side of the vehicle."""
        known = np.array([each.vectors.mean(axis=0) for each in self.known])
        ratio = self._ratio(known, self.known, track)
        if hits := self._unconfirmed(trail):
            lent = [HIT_VIEW_WEIGHT * hit.vectors.mean(axis=0) for hit in hits]
            with_hits = self._ratio(np.vstack([known, *lent]), [*self.known, *hits], track)
            return min(with_hits, MOST_GAIN * ratio)
        return ratio

    def _ratio(self, vectors: Floats, sources: Sequence[Track], track: Track) -> float:
        has_returned = any(each.camera == track.camera for each in sources)
        return self._matcher.compare(vectors, track.vectors, has_returned).likelihood_ratio

    def ratio(self, trail: Trail, track: Track, looks: float | None = None) -> float:
        """Looks, plates and rejections together. `looks` spares working out their ratio again."""
        looks = self.looks_ratio(trail, track) if looks is None else looks
        plates = self._plates_ratio(trail, track)
        if plates < ANOTHER_PLATE:
            looks = min(looks, MOST_LOOKS_AGAINST_PLATE)
        return looks * plates / self._as_rejected(track)

    def _plates_ratio(self, trail: Trail, track: Track) -> float:
        """A proposed hit's plate counts against in full, since one route cannot hold two."""
        known = _most_telling(self.known, track)
        if known >= MOST_GAIN:
            return known
        lent = min(_most_telling(self._unconfirmed(trail), track), MOST_GAIN)
        return max(known, lent, key=_strength)

    def _as_rejected(self, track: Track) -> float:
        """How much likelier the other traffic is to look like this, for the rejected among it."""
        # At the same camera it is another visit, and the shared viewpoint makes any two alike.
        elsewhere = [each for each in self._rejected if each.camera != track.camera]
        if not elsewhere:
            return 1.0
        likeness = {t: self._matcher.compare(t.vectors, track.vectors) for t in elsewhere}
        own = max(self._matcher.compare(t.vectors, track.vectors).similarity for t in self.known)
        return 1 + REJECTED_SHARE * sum(
            (each.likelihood_ratio if each.similarity > own else 1.0)
            * plate_ratio(rejected.plate, track.plate)
            for rejected, each in likeness.items()
        )

    def _unconfirmed(self, trail: Trail) -> list[Track]:
        return [track for track in trail.tracks if track not in self.known]


def _most_telling(tracks: Sequence[Track], track: Track) -> float:
    """Readings of one plate are not independent, so only one of them counts."""
    plate = track.plate
    ratios = (plate_ratio(each.plate, plate) for each in tracks) if plate else ()
    return max(ratios, key=_strength, default=1.0)


def _strength(ratio: float) -> float:
    return abs(math.log(ratio))
