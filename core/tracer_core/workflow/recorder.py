"""Committing a search's events to the case, with their pictures, before anyone sees them."""

from collections.abc import Iterator
from dataclasses import replace

from tracer_core.case.store import Case
from tracer_core.footage.stills import jpeg
from tracer_core.model.clock import Clock
from tracer_core.model.errors import TracerError
from tracer_core.model.events import (
    CandidateWeighed,
    Event,
    HitProposed,
    Outcome,
    RoundDone,
    SearchEnded,
    SearchStarted,
    Sighting,
    TargetFollowed,
)
from tracer_core.model.recording import Moment, Recording
from tracer_core.model.trajectory import Trajectory
from tracer_core.search.policy import STOPPED
from tracer_core.site.playback import Playback
from tracer_core.site.store import Site


class Recorder:
    def __init__(self, case: Case, site: Site, playback: Playback) -> None:
        self._case, self._site, self._playback = case, site, playback
        self._crops: dict[Sighting, Sighting] = {}

    def record(self, events: Iterator[Event], earlier: Trajectory | None) -> Iterator[Event]:
        """The stored stream ends even where the case or the footage fails, or the reader leaves."""
        started = next(events)
        if earlier:
            trajectory = earlier.copy()
            self._commit(trajectory, started)
        else:
            assert isinstance(started, SearchStarted)
            trajectory = Trajectory(started := self._begin(started))
        try:
            yield started
            for event in events:
                yield self._commit(trajectory, event)
        except TracerError as error:
            yield self._end(trajectory, Outcome.FAILED, str(error))
        finally:
            if trajectory.ended is None:
                self._end(trajectory, Outcome.CANCELLED, STOPPED)

    def _begin(self, started: SearchStarted) -> SearchStarted:
        sighting = self._with_crop(started.query.sighting)
        started = SearchStarted(replace(started.query, sighting=sighting), self._still(sighting))
        return self._case.begin(started, *self._source(sighting.moment))

    def _commit(self, trajectory: Trajectory, event: Event) -> Event:
        sources = set()
        match event:
            case RoundDone():
                sources = {self._source(probe.moment) for probe in event.probes}
            case TargetFollowed():
                sources = {self._source(each.moment) for each in event.path}
            case CandidateWeighed():
                sources = {self._source(each.moment) for each in event.candidate.path}
                sighting = self._with_crop(event.candidate.sighting)
                event = CandidateWeighed(replace(event.candidate, sighting=sighting))
            case HitProposed():
                sighting = trajectory.candidates[event.choice.candidate].sighting
                event = replace(event, frame_jpeg=self._still(sighting))
        self._case.append(trajectory.query.id, event, sources)
        trajectory.apply(event)
        return event

    def _end(self, trajectory: Trajectory, outcome: Outcome, reason: str) -> SearchEnded:
        ended = SearchEnded(outcome, reason, trajectory.frames_examined, 0.0)
        trajectory.apply(ended)
        try:
            self._case.append(trajectory.query.id, ended, ())
        except TracerError as error:
            return replace(ended, reason=str(error))
        return ended

    def _with_crop(self, sighting: Sighting) -> Sighting:
        if sighting not in self._crops:
            crop = sighting.box.crop(self._playback.read(sighting.moment))
            self._crops[sighting] = replace(sighting, crop_jpeg=jpeg(crop))
        return self._crops[sighting]

    def _still(self, sighting: Sighting) -> bytes:
        return jpeg(self._playback.read(sighting.moment))

    def _source(self, moment: Moment) -> tuple[Recording, Clock]:
        return self._site.source(moment.recording)
