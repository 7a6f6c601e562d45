"""A search's rounds, arranged so that showing any one of them costs the same."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from tracer_core.model.events import Belief, HitProposed, HitWithdrawn, RoundDone
from tracer_core.model.picture import Floats
from tracer_core.model.trajectory import Hit, Trajectory


class Rounds:
    """A round's `place` is its index in `Trajectory.rounds`. `catch_up` takes in new events."""

    def __init__(self, trajectory: Trajectory) -> None:
        self._trajectory = trajectory
        self._events_read = 0
        self._place = -1
        self._proposed: dict[int, HitProposed] = {}
        self._proposals: list[tuple[int, tuple[HitProposed, ...]]] = [(-1, ())]
        self._times_s: defaultdict[str, list[float]] = defaultdict(list)
        self._places: defaultdict[str, list[int]] = defaultdict(list)
        self._hop_starts: list[int] = []
        self._hop_cameras: list[dict[str, None]] = []
        self.catch_up()

    @property
    def cameras(self) -> Iterable[str]:
        """Those examined, in the order that the search came to them."""
        return self._times_s.keys()

    def cameras_of_hop(self, place: int) -> Iterable[str]:
        return self._hop_cameras[self._hop_index(place)].keys()

    def examined_s(self, camera: str, place: int) -> Floats:
        """The times of the camera's frames examined up to and in that round."""
        count = bisect_right(self._places.get(camera, ()), place)
        return np.array(self._times_s.get(camera, ())[:count], dtype=float)

    def belief_before(self, place: int) -> Belief | None:
        """The round before a hop's first was about another sighting."""
        rounds = self._trajectory.rounds
        if self._hop_starts[self._hop_index(place)] == place:
            return rounds[place].prior
        return rounds[place - 1].belief

    def hop_start(self, place: int, hops: int) -> int:
        """The first round of a later or earlier hop. Past the last hop, the last round."""
        index = self._hop_index(place - 1) if hops < 0 else self._hop_index(place) + 1
        return self._hop_starts[max(index, 0)] if index < len(self._hop_starts) else self._place

    def hits_at(self, place: int) -> list[Hit]:
        """The search's own hits once that round was weighed, with the reviews they have now."""
        _, proposals = self._proposals[bisect_right(self._proposals, place, key=lambda p: p[0]) - 1]
        candidates = self._trajectory.candidates
        now = {hit.candidate.id: hit for hit in self._trajectory.hits}
        hits = (
            now.get(each.choice.candidate)
            or Hit(
                candidates[each.choice.candidate],
                each.choice.probability,
                each.runners_up,
                each.frame_jpeg,
            )
            for each in proposals
        )
        return sorted(hits, key=lambda hit: hit.candidate.sighting.moment.time_s)

    def catch_up(self) -> None:
        events = self._trajectory.events
        for event in events[self._events_read :]:
            if isinstance(event, RoundDone):
                self._add_round(event)
            elif isinstance(event, HitProposed):
                self._proposed[event.choice.candidate] = event
                self._proposals.append((self._place, tuple(self._proposed.values())))
            elif isinstance(event, HitWithdrawn):
                self._proposed.pop(event.candidate, None)
                self._proposals.append((self._place, tuple(self._proposed.values())))
        self._events_read = len(events)

    def _add_round(self, round_: RoundDone) -> None:
        last = self._trajectory.rounds[self._place] if self._place >= 0 else None
        self._place += 1
        if last is None or (last.hop, last.backward) != (round_.hop, round_.backward):
            self._hop_starts.append(self._place)
            self._hop_cameras.append({})
        for probe in round_.probes:
            camera = probe.moment.camera
            self._times_s[camera].append(probe.moment.time_s)
            self._places[camera].append(self._place)
            self._hop_cameras[-1][camera] = None

    def _hop_index(self, place: int) -> int:
        return bisect_right(self._hop_starts, place) - 1
