"""What a `belief` search has told its reader so far, so that it tells only what changes."""

from collections.abc import Iterator, Sequence

from tracer_core.model.events import (
    Candidate,
    CandidateWeighed,
    Event,
    HitProposed,
    HitWithdrawn,
    Option,
    TargetFollowed,
)
from tracer_core.model.review import ReviewState
from tracer_core.model.trajectory import Trajectory
from tracer_core.search.examiner import Examiner
from tracer_core.search.follower import Follower
from tracer_core.search.track import Track


class Ledger:
    """`route` holds the query's own track and its hits, in time order."""

    def __init__(self, examiner: Examiner) -> None:
        earlier = examiner.earlier
        self.examiner = examiner
        self.follower = Follower(examiner, max(earlier.candidates, default=0) if earlier else 0)
        self.route = [self.follower.target]
        self._hops = earlier.rounds[-1].hop if earlier and earlier.rounds else 0
        self._reported: dict[Track, tuple[int, float]] = {}
        self._proposals: dict[Track, HitProposed] = {}
        if earlier:
            self._restore(earlier)

    @property
    def hop(self) -> int:
        return max(self._hops, 1)

    def next_hop(self) -> int:
        self._hops += 1
        return self._hops

    def report(self, track: Track, likelihood_ratio: float | None = None) -> Iterator[Event]:
        """The track as it now stands, unless that is known."""
        views, known_ratio = self._reported.get(track, (0, 1.0))
        if views == len(track.views):
            return
        ratio = known_ratio if likelihood_ratio is None else likelihood_ratio
        self._reported[track] = len(track.views), ratio
        target, path = self.follower.target, tuple(view.sighting for view in track.views)
        if track is target:
            yield TargetFollowed(path)
            return
        similarity = self.examiner.matcher.compare(target.vectors, track.vectors).similarity
        yield CandidateWeighed(
            Candidate(track.id, track.clearest.sighting, path, similarity, ratio)
        )

    def nominate(self, track: Track, options: Sequence[Option]) -> None:
        """Note how a track stood in its hop, in case a trail through it comes to be shown."""
        choice = next(option for option in options if option.candidate == track.id)
        self._proposals[track] = HitProposed(choice, tuple(o for o in options if o != choice))
        self.follower.kept.add(track)

    def show(self, trail: Sequence[Track], side: int) -> Iterator[Event]:
        """Make the hits on one side of the query those of a trail that runs that way."""
        target, before = self.follower.target, self.route
        other_side = before[::side][: before[::side].index(target)]
        self.route = route = [*other_side, *trail[trail.index(target) :]][::side]
        yield from (HitWithdrawn(track.id) for track in before if track not in route)
        for track in route:
            yield from self.report(track)
            if track not in before:
                yield self._proposals[track]

    def _restore(self, earlier: Trajectory) -> None:
        follower = self.follower
        follower.restore(follower.target.id, earlier.target_path)
        for hit in earlier.hits:
            track = follower.restore(hit.candidate.id, hit.candidate.path)
            self._reported[track] = len(track.views), hit.candidate.likelihood_ratio
            follower.kept.add(track)
            if hit.state is ReviewState.REJECTED:
                follower.bar(track)
            else:
                self.route.append(track)
        self.route.sort(key=lambda track: track.seen.start_s)
