"""A town with its traffic: everything that happens, before any of it is drawn."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from tracer_core.model.errors import TracerError
from tracer_core.model.progress import OnProgress, Progress, ignore_progress
from tracer_core.simulate.fleet import make_fleet
from tracer_core.simulate.road_files import RoadSource, build_network
from tracer_core.simulate.roads import RoadNetwork
from tracer_core.simulate.siting import VIEW_RADIUS_M, watched_junctions
from tracer_core.simulate.streets import StreetPlan
from tracer_core.simulate.traffic import FRAMES_PER_S, WARM_UP_S, Drive, Sampling, drive_trips
from tracer_core.simulate.trips import Demand, Errands, Journeys, Router, plan_trips
from tracer_core.simulate.viewpoints import Viewpoint, camera_id, mount_cameras
from tracer_core.simulate.views import View


@dataclass(frozen=True)
class Scenario:
    """`start_s` is the first frame's wall time. `recording_s` is the length of one video file.

    A street plan says where its cameras are. On other roads, `cameras` may say how many.
    """

    plan: RoadSource
    demand: Demand
    seed: int
    start_s: int
    length_s: int
    recording_s: int
    cameras: int | None = None

    def __post_init__(self) -> None:
        if self.seed < 0:
            raise TracerError("The seed must be 0 or more.")


@dataclass(frozen=True, eq=False)
class Town:
    scenario: Scenario
    network: RoadNetwork
    viewpoints: tuple[Viewpoint, ...]
    drives: tuple[Drive, ...]


class Layout:
    """A scenario's roads, cameras and popular places, ready for any number of runs of traffic."""

    def __init__(
        self, scenario: Scenario, filmed: bool, folder: Path, on_progress: OnProgress
    ) -> None:
        self._folder, self._on_progress = folder, on_progress
        rngs = np.random.default_rng(scenario.seed).spawn(4)
        camera_rng, self.trip_rng, self.fleet_rng, self.history_rng = rngs
        self.network = build_network(scenario.plan, folder, self._report("Reading the roads"))
        self.junctions = _watched(scenario, self.network)
        self.viewpoints = mount_cameras(self.network, self.junctions, camera_rng) if filmed else []
        views = [View.through(viewpoint) for viewpoint in self.viewpoints] or [
            View.around(self.network.junctions[at].at, VIEW_RADIUS_M) for at in self.junctions
        ]
        self.views = {camera_id(number): view for number, view in enumerate(views)}
        self._demand = demand = scenario.demand
        self._router: Router
        if isinstance(scenario.plan, StreetPlan):
            self._router = Errands(self.network, demand, self.trip_rng)
        else:
            # Among few cameras, to ask for several would leave only the rare trip that links them.
            least = min(demand.min_junctions, max(1, len(views) // 3))
            self._demand = demand = replace(demand, min_junctions=least)
            self._router = Journeys(self.network, set(self.junctions), views, demand, self.trip_rng)

    def drive(
        self,
        count: int,
        sampling: Sampling,
        trip_rng: np.random.Generator,
        fleet_rng: np.random.Generator,
    ) -> list[Drive]:
        self._report("Planning trips")()
        trips = plan_trips(self._router, self._demand, count, trip_rng)
        fleet, sumo_seed = make_fleet(count, fleet_rng), int(trip_rng.integers(2**31))
        on_wait = self._report("Simulating traffic")
        return drive_trips(self.network, self._folder, fleet, trips, sampling, sumo_seed, on_wait)

    def _report(self, stage: str) -> Callable[[], None]:
        return lambda: self._on_progress(Progress(stage))


@contextmanager
def lay_out_town(scenario: Scenario, filmed: bool, on_progress: OnProgress) -> Iterator[Layout]:
    with TemporaryDirectory(prefix="tracer-traffic-") as folder:
        yield Layout(scenario, filmed, Path(folder), on_progress)


def simulate_town(scenario: Scenario, on_progress: OnProgress = ignore_progress) -> Town:
    """The traffic to film. Frame 0 is `WARM_UP_S` after the first trip sets out."""
    count = max(1, round(scenario.demand.vehicles_per_s * (WARM_UP_S + scenario.length_s)))
    sampling = Sampling(FRAMES_PER_S, WARM_UP_S, scenario.length_s)
    with lay_out_town(scenario, True, on_progress) as layout:
        drives = layout.drive(count, sampling, layout.trip_rng, layout.fleet_rng)
    return Town(scenario, layout.network, tuple(layout.viewpoints), tuple(drives))


def require_junctions(network: RoadNetwork, source: RoadSource) -> None:
    if not network.crossroads():
        raise TracerError(
            f"{source} has no junction where three or more roads meet, so there is nowhere to put "
            "a camera. Use a larger network."
        )


def _watched(scenario: Scenario, network: RoadNetwork) -> list[str]:
    if isinstance(scenario.plan, StreetPlan):
        return [junction.id for junction in scenario.plan.junctions if junction.camera]
    require_junctions(network, scenario.plan)
    return watched_junctions(network, scenario.cameras)
