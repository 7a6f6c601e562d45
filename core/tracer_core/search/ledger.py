"""What a `belief` search has told its reader so far, so that it tells only what changes."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from tracer_core.model.events import (
    Candidate,
    CandidateWeighed,
    Event,
    HitProposed,
    HitWithdrawn,
    Option,
    Sighting,
    TargetFollowed,
    UsualTravel,
)
from tracer_core.model.review import ReviewState
from tracer_core.model.trajectory import Trajectory
from tracer_core.search.examiner import Examiner
from tracer_core.search.field import CameraField
from tracer_core.search.follower import Follower
from tracer_core.search.identity import Identity
from tracer_core.search.track import Track


class Ledger:
    """`route` holds the query's own track and its hits, in time order.

    Going on from an earlier run, it holds the hits that still stand after the analyst's decisions.
    """

    def __init__(self, examiner: Examiner) -> None:
        earlier = examiner.earlier
        self.examiner = examiner
        self.follower = Follower(examiner, max([0, *earlier.candidates]) if earlier else 0)
        self.route = [self.follower.target]
        self._hops = earlier.rounds[-1].hop if earlier and earlier.rounds else 0
        self._reported: dict[Track, tuple[int, int]] = {}
        self._ratios: dict[Track, float] = {}
        self._pictured: dict[Track, Sighting] = {}  # a hit keeps the frame that the analyst saw
        self._last_pictured: dict[Track, Sighting] = {}
        self._outdated: list[Track] = []
        self._vouched_for = [self.follower.target]
        self._proposals: dict[Track, HitProposed] = {}
        if earlier:
            self._restore(earlier)
        self.identity = Identity(examiner.matcher, self._vouched_for, self.follower.barred)

    @property
    def hop(self) -> int:
        return max(self._hops, 1)

    def next_hop(self) -> int:
        self._hops += 1
        return self._hops

    def recall(self, fields: Mapping[str, CameraField]) -> None:
        """Give tracks to what an earlier run saw within a forecast's reach."""
        for camera, field in fields.items() if self.examiner.earlier else ():
            examined = self.examiner.by_camera[camera]
            self.follower.take_in(moment for moment in examined if field.reaches(moment.time_s))

    def report(self, track: Track, likelihood_ratio: float | None = None) -> Iterator[Event]:
        """The track as it now stands, unless that is known."""
        if likelihood_ratio is not None:
            self._ratios[track] = likelihood_ratio
        if self._reported.get(track) == _state(track):
            return
        self._reported[track] = _state(track)
        target, path = self.follower.target, tuple(view.sighting for view in track.views)
        if track is target:
            yield TargetFollowed(path, track.plate)
            return
        similarity = self.examiner.matcher.compare(target.vectors, track.vectors).similarity
        sighting = self._pictured.get(track) or track.clearest_like(target).sighting
        self._last_pictured[track], ratio = sighting, self._ratios.get(track, 1.0)
        light = self.examiner.light(sighting.moment)
        yield CandidateWeighed(
            Candidate(track.id, sighting, path, similarity, ratio, track.plate, light)
        )

    def withdraw_outdated(self) -> Iterator[Event]:
        """They stay candidates, so a new plan may come to the same ones again."""
        return (HitWithdrawn(track.id) for track in self._outdated)

    def nominate(self, track: Track, options: Sequence[Option], usual: UsualTravel) -> None:
        """Note how a track stood in its hop, in case a trail through it comes to be shown."""
        choice = next(option for option in options if option.candidate == track.id)
        others = tuple(option for option in options if option != choice)
        rejected = tuple(each.id for each in self.follower.barred)
        self._proposals[track] = HitProposed(choice, others, usual=usual, instead_of=rejected)
        self.follower.kept.add(track)

    def show(self, trail: Sequence[Track], side: int) -> Iterator[Event]:
        """Make the hits on one side of the query those of a trail that runs that way."""
        target, before = self.follower.target, self.route
        other_side = before[::side][: before[::side].index(target)]
        onward = trail[trail.index(target) :]
        self.route = route = [*other_side, *onward][::side]
        yield from (HitWithdrawn(track.id) for track in before if track not in route)
        for track in route:
            self.follower.read_plates(track)
            yield from self.report(track)
            if track not in before:
                self._pictured[track] = self._last_pictured[track]
                via = tuple(each.id for each in onward[1 : onward.index(track)])
                yield replace(self._proposals[track], via=via)

    def _restore(self, earlier: Trajectory) -> None:
        follower = self.follower
        follower.restore(follower.target.id, earlier.target_path)
        for hit in earlier.hits:
            track = follower.restore(hit.candidate.id, hit.candidate.path)
            follower.kept.add(track)
            if hit.state is ReviewState.REJECTED:
                follower.bar(track)
            elif hit.is_outdated and not hit.is_vouched_for:
                self._outdated.append(track)
            else:
                self.route.append(track)
            if hit.is_vouched_for:
                self._vouched_for.append(track)
            follower.read_plates(track)
            self._ratios[track] = hit.candidate.likelihood_ratio
            self._pictured[track] = replace(hit.candidate.sighting, crop_jpeg=b"")
        self.route.sort(key=lambda track: track.seen.start_s)


def _state(track: Track) -> tuple[int, int]:
    return len(track.views), len(track.plates)
