"""An open case with its site and models: what the window and the command line work through."""

import threading
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np

from tracer_core.case.store import Case
from tracer_core.index.store import TrackStore
from tracer_core.index.world import IndexedWorld
from tracer_core.model.clock import ClockMethod
from tracer_core.model.control import SearchControl
from tracer_core.model.detections import Detections
from tracer_core.model.errors import TracerError
from tracer_core.model.events import Event, Outcome, Query, Scope, Sighting
from tracer_core.model.heap import return_freed_memory
from tracer_core.model.picture import Box
from tracer_core.model.progress import OnProgress, Progress, ignore_progress
from tracer_core.model.recording import Moment, Span
from tracer_core.model.review import ReviewState
from tracer_core.model.trajectory import Trajectory
from tracer_core.search.policy import DEFAULT_POLICY
from tracer_core.site.playback import Playback
from tracer_core.site.reel import Reel
from tracer_core.site.store import Site
from tracer_core.vision.calibration import Calibration
from tracer_core.vision.worker import VisionWorker
from tracer_core.workflow.calibrate import site_calibration
from tracer_core.workflow.detection_cache import DetectionCache
from tracer_core.workflow.pixels import PixelWorld
from tracer_core.workflow.recorder import Recorder
from tracer_core.workflow.training import site_network

if TYPE_CHECKING:
    from tracer_core.routes.network import RouteNetwork

SMALLEST_BOX_PX = 4
WAIT_S = 0.1


class Investigation:
    """Every method blocks, and may be called from any thread."""

    def __init__(self, case: Case, site: Site | None, site_problem: str | None = None) -> None:
        if site:
            case.follow(site)
        self.path, self.map = case.path, case.map
        self.site_problem = site_problem
        self.case, self._site = case, site
        self.vision = VisionWorker()
        self._detections = DetectionCache(self.vision, site.map.cameras if site else ())
        self._warming = threading.Lock()
        self._warming_progress = Progress("Starting the models")
        self._calibration: tuple[int, Calibration] | None = None

    @classmethod
    def open(cls, case_path: Path) -> "Investigation":
        """A case whose site is gone opens too, with `site_problem` set."""
        case = Case(case_path)
        try:
            site = case.open_site()
        except TracerError as error:
            return cls(case, None, str(error))
        return cls(case, site)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.vision.close()

    @property
    def site(self) -> Site:
        if self._site is None:
            raise TracerError(f"This case's video is not available. {self.site_problem}")
        return self._site

    @cached_property
    def spans(self) -> dict[str, tuple[Span, ...]]:
        """When each camera has footage. On a large site the first call takes a second."""
        recordings = defaultdict(list)
        for recording in self.case.recordings:
            recordings[recording.camera].append(recording)
        clocks = self.case.clocks
        return {c.id: Reel(recordings[c.id], clocks[c.id]).spans for c in self.map.cameras}

    def playback(self, for_viewing: bool = False) -> Playback:
        """A new one, for the calling thread."""
        return Playback(self.site, for_viewing)

    def trajectories(self) -> list[Trajectory]:
        return self.case.trajectories()

    def reload_routes(self) -> None:
        """Have the next search use the site's history and predictor as they are now."""
        vars(self).pop("_network", None)

    def warm_up(self, on_progress: OnProgress = ignore_progress) -> str:
        """Load the models and the site's calibration. Returns "CPU" or "GPU"."""

        def report(progress: Progress) -> None:
            self._warming_progress = progress
            on_progress(progress)

        while not self._warming.acquire(timeout=WAIT_S):
            on_progress(self._warming_progress)
        try:
            site = self.site
            device = self.vision.start(report)
            if self._calibration is None:
                self._calibration = site_calibration(site, self.vision, report)
                self._rehearse(report)
            return device
        finally:
            self._warming.release()

    def vehicles_in(self, moment: Moment) -> Detections:
        with self.playback() as playback:
            return self._detections.examine([moment], playback)[0]

    def follow(
        self,
        moment: Moment,
        box: Box,
        control: SearchControl,
        on_progress: OnProgress = ignore_progress,
        name: str | None = None,
        seed: int = 0,
        policy: str = DEFAULT_POLICY,
        scope: Scope | None = None,
    ) -> Iterator[Event]:
        """Search for the vehicle in the box. Each event is in the case before it is yielded.

        Before the first event this may raise `TracerError`, or `Cancelled` if stopped.
        """
        sighting = Sighting(moment, box_in_frame(self.site, moment, box))
        query = Query(0, name or "", sighting, policy, seed, 0, "", scope or Scope())
        yield from self._search(query, None, control, on_progress)

    def rerun(
        self, query_id: int, control: SearchControl, on_progress: OnProgress = ignore_progress
    ) -> Iterator[Event]:
        """A new search from the same click, on the site as it is now. The old one stays."""
        earlier = self.case.trajectory(query_id)
        query = earlier.query
        moment, box = query.sighting.moment, query.sighting.box
        name = f"{earlier.name} (again)"
        yield from self.follow(
            moment, box, control, on_progress, name, query.seed, query.policy, query.scope
        )

    def keep_looking(
        self,
        query_id: int,
        control: SearchControl,
        on_progress: OnProgress = ignore_progress,
        sweep: bool = False,
        doubt_clocks: bool = False,
    ) -> Iterator[Event]:
        """Go on from a stored search's ends, examining no frame twice. As `follow`, otherwise.

        One that was interrupted picks up where it stopped. One that finished looks further ahead
        and back; or with `sweep` examines all that it left; or with `doubt_clocks` looks minutes
        and whole hours off, where a clock is unchecked.
        """
        earlier = self.case.trajectory(query_id)
        scope, plain = earlier.scope, replace(earlier.scope, sweep=False, doubt_clocks=())
        if doubt_clocks:
            if not (doubted := self.unchecked_clocks(query_id)):
                raise TracerError("Every clock at the ends of this trail has been checked.")
            scope = replace(plain, doubt_clocks=doubted)
        elif sweep:
            scope = replace(plain, sweep=True)
        elif earlier.ended and earlier.ended.outcome is Outcome.DONE:
            scope = replace(plain, patience=scope.patience + 1)
        yield from self._search(replace(earlier.query, scope=scope), earlier, control, on_progress)

    def replan(
        self, query_id: int, control: SearchControl, on_progress: OnProgress = ignore_progress
    ) -> Iterator[Event]:
        """Go on from the hits that stand after the analyst's decisions. As `keep_looking`."""
        earlier = self.case.trajectory(query_id)
        scope = replace(earlier.scope, patience=0, sweep=False, doubt_clocks=())
        yield from self._search(replace(earlier.query, scope=scope), earlier, control, on_progress)

    def unchecked_clocks(self, query_id: int) -> tuple[str, ...]:
        """The cameras at and next to the trail's ends whose clocks nobody has checked."""
        return (
            ()
            if self.site_problem
            else _unchecked(self.case.trajectory(query_id, rounds=False), self.site)
        )

    def matcher(self, on_progress: OnProgress = ignore_progress) -> tuple[int, Calibration]:
        """The site's calibration for the models in use, and its number."""
        self.warm_up(on_progress)
        assert self._calibration is not None
        return self._calibration

    def _search(
        self,
        query: Query,
        earlier: Trajectory | None,
        control: SearchControl,
        on_progress: OnProgress,
    ) -> Iterator[Event]:
        # SciPy is slow to load, and the window imports this module as it starts.
        from tracer_core.search.engine import search
        from tracer_core.search.policies import policy_named

        def report(progress: Progress) -> None:
            control.raise_if_stopped()
            on_progress(progress)

        if earlier and query.policy != DEFAULT_POLICY:
            raise TracerError(f"Only a search made with '{DEFAULT_POLICY}' can be continued.")
        _refuse_cut_screens(self.site, query, earlier)
        policy, (number, matcher) = policy_named(query.policy), self.matcher(report)
        query = replace(query, calibration=number, models=self.vision.identity)
        with ExitStack() as at_its_end:
            at_its_end.callback(return_freed_memory)
            playback = at_its_end.enter_context(self.playback())
            pixels = PixelWorld(playback, self.vision, self._detections, control.raise_if_stopped)
            indexed = IndexedWorld(pixels, TrackStore(self.site, query.models))
            world = pixels if query.scope.sweep else indexed  # the index may lack its track
            events = search(query, policy, world, matcher, self._network, control, earlier)
            yield from Recorder(self.case, self.site, playback).record(events, earlier)

    def _rehearse(self, on_progress: OnProgress) -> None:
        """Do now what the first search would otherwise keep the analyst waiting for."""
        import tracer_core.search.policies  # noqa: F401

        on_progress(Progress("Getting ready to search"))
        for link in self.site.map.links[:1]:
            self._network.backward.geometry.way(link.source, link.target)
        sizes = Counter((each.height, each.width, 3) for each in self.site.recordings)
        for shape, _ in sizes.most_common(1):
            blank = np.zeros(shape, np.uint8)
            self.vision.examine([blank])
            self.vision.describe([blank])
            self.vision.read_plates([])

    @cached_property
    def _network(self) -> "RouteNetwork":
        return site_network(self.site)


def _refuse_cut_screens(site: Site, query: Query, earlier: Trajectory | None) -> None:
    weighed = (each.sighting for each in earlier.candidates.values()) if earlier else ()
    used = {each.moment.camera for each in (query.sighting, *weighed)}
    if gone := sorted(used - {camera.id for camera in site.map.cameras}):
        raise TracerError(
            f"This search rests on '{gone[0]}', which has since been cut into panes or deleted. "
            "Start a new one from the vehicle in a camera that the site has now."
        )


def _unchecked(trajectory: Trajectory, site: Site) -> tuple[str, ...]:
    standing = (hit for hit in trajectory.hits if hit.state is not ReviewState.REJECTED)
    sightings = [trajectory.query.sighting, *(hit.candidate.sighting for hit in standing)]
    ends = {end(sightings, key=lambda each: each.moment.time_s).moment.camera for end in (min, max)}
    links = (link for link in site.map.links if not ends.isdisjoint((link.source, link.target)))
    near = ends.union(*((link.source, link.target) for link in links))
    return tuple(sorted(c for c in near if site.clocks[c].method is ClockMethod.UNCHECKED))


def box_in_frame(site: Site, moment: Moment, box: Box) -> Box:
    """The box, trimmed where it pokes past an edge; refused where most of it is outside."""
    recording = site.recording(moment.recording)
    width, height = recording.width, recording.height
    if not (box.width >= SMALLEST_BOX_PX and box.height >= SMALLEST_BOX_PX):
        raise TracerError(
            f"The box {box.text} is too small to show a vehicle. Give X1,Y1,X2,Y2 with each side "
            f"at least {SMALLEST_BOX_PX} pixels long."
        )
    inside = Box(max(box.x1, 0), max(box.y1, 0), min(box.x2, width), min(box.y2, height))
    if inside.width < 0.8 * box.width or inside.height < 0.8 * box.height:
        raise TracerError(
            f"The box {box.text} lies outside the frame: camera '{moment.camera}' records "
            f"{width}×{height} pixels."
        )
    return inside
