"""Where the cameras are mounted, what they look at, and which can be reached from which."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import networkx as nx
import numpy as np

from tracer_core.model.network import Link
from tracer_core.model.picture import Floats
from tracer_core.simulate.roads import RoadNetwork

WIDTH, HEIGHT = 960, 540
# The top of the picture meets the ground this far beyond the junction. More shows more of the
# town, and sooner overlaps the next camera's view.
_SIGHT_BEYOND_M = 46.0


@dataclass(frozen=True)
class Viewpoint:
    """A camera on a pole. `number` counts from 0; `tilt_deg` is down from level."""

    number: int
    name: str
    junction: str
    east_m: float
    north_m: float
    height_m: float
    heading_deg: float
    tilt_deg: float
    view_deg: float

    @property
    def camera(self) -> str:
        return f"cam{self.number + 1:02}"

    @property
    def position(self) -> Floats:
        return np.array([self.east_m, self.north_m, self.height_m])


def mount_cameras(
    network: RoadNetwork, junctions: Sequence[str], rng: np.random.Generator
) -> list[Viewpoint]:
    return [_mount(network, junction, number, rng) for number, junction in enumerate(junctions)]


def camera_links(network: RoadNetwork, viewpoints: Sequence[Viewpoint]) -> list[Link]:
    cameras = {viewpoint.junction: viewpoint.camera for viewpoint in viewpoints}
    targets = {lane.edge: lane.target for lane in network.lanes}
    unwatched: nx.DiGraph[str] = nx.DiGraph()
    unwatched.add_nodes_from(targets)
    unwatched.add_edges_from(turn for turn in network.turns if targets[turn[0]] not in cameras)
    pairs = {
        (cameras[lane.source], cameras[targets[edge]])
        for lane in network.lanes
        if lane.source in cameras
        for edge in (lane.edge, *nx.descendants(unwatched, lane.edge))
        if targets[edge] in cameras
    }
    return [Link(source, target) for source, target in sorted(pairs) if source != target]


def _mount(network: RoadNetwork, junction: str, number: int, rng: np.random.Generator) -> Viewpoint:
    """Stand beside one of the junction's streets and look across it at the junction."""
    centre, arms = network.junctions[junction].at, network.lanes_into(junction)
    east, north = centre - arms[rng.integers(len(arms))].centre_line[-2]
    heading = math.atan2(east, north) + math.radians(rng.uniform(17, 34)) * rng.choice([-1, 1])
    distance_m, height_m, view_deg = rng.uniform((21.5, 9.6, 61), (24, 11, 65))
    half_height = math.atan(math.tan(math.radians(view_deg) / 2) * HEIGHT / WIDTH)
    streets = dict.fromkeys(sorted(lane.street for lane in arms if lane.street))
    return Viewpoint(
        number=number,
        name=" / ".join(list(streets)[:2]) or junction,
        junction=junction,
        east_m=float(centre[0] - distance_m * math.sin(heading)),
        north_m=float(centre[1] - distance_m * math.cos(heading)),
        height_m=float(height_m),
        heading_deg=math.degrees(heading) % 360,
        tilt_deg=math.degrees(half_height + math.atan2(height_m, distance_m + _SIGHT_BEYOND_M)),
        view_deg=float(view_deg),
    )
