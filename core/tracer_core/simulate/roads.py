"""The road network: built by SUMO's netconvert, and read back as lanes and junctions.

Traffic and pictures both come from the network file, so they agree wherever it came from.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum
from itertools import pairwise
from pathlib import Path
from xml.etree.ElementTree import Element, parse

import numpy as np

from tracer_core.model.picture import Floats
from tracer_core.simulate.streets import Point, Street, StreetPlan
from tracer_core.simulate.sumo_programs import add_element, run_program, write_xml

LANE_WIDTH_M = 3.3
SPEED_LIMIT_M_S = 11.0
SIGNAL_CYCLE_S = 30
CORNER_RADIUS_M = 6.0  # leaves room for a crossing between the stop line and the junction


class Aspect(Enum):
    """What a signal shows. The values are SUMO's."""

    GREEN = "g"
    AMBER = "y"
    RED = "r"


@dataclass(frozen=True, eq=False)
class Lane:
    """`line` is its middle, in driving order. `centre_line` is that of its street.

    `aspects` has an entry for each second in the cycle of the signal at its end, if there is one.
    """

    edge: str
    street: str
    source: str
    target: str
    line: Floats
    centre_line: Floats
    width_m: float
    gives_way: bool
    aspects: tuple[Aspect, ...]


@dataclass(frozen=True, eq=False)
class Junction:
    id: str
    at: Floats
    outline: Floats
    signals: bool


@dataclass(frozen=True, eq=False)
class RoadNetwork:
    """`turns` are the pairs of edges that can be driven one after the other."""

    junctions: dict[str, Junction]
    lanes: tuple[Lane, ...]
    turns: tuple[tuple[str, str], ...]

    def lanes_into(self, junction: str) -> list[Lane]:
        return [lane for lane in self.lanes if lane.target == junction]


def build_network(plan: StreetPlan, folder: Path) -> Path:
    """Write the plan as a SUMO network with a lane each way, and return its file."""
    nodes, edges = Element("nodes"), Element("edges")
    for junction in plan.junctions:
        kind = "traffic_light" if junction.signals else "priority"
        east_m, north_m = junction.at
        add_element(nodes, "node", {"id": junction.id, "x": east_m, "y": north_m, "type": kind})
    positions = {junction.id: junction.at for junction in plan.junctions}
    for street in plan.streets:
        for source, target, line in _stretches(street, positions):
            for start, end, points in ((source, target, line), (target, source, line[::-1])):
                shape = " ".join(f"{x:.2f},{y:.2f}" for x, y in points)
                ends = {"id": f"{start}-{end}", "from": start, "to": end, "shape": shape}
                add_element(edges, "edge", {**ends, "name": street.name, "priority": street.rank})
    write_xml(nodes, folder / "town.nod.xml")
    write_xml(edges, folder / "town.edg.xml")
    options = {
        "node-files": "town.nod.xml",
        "edge-files": "town.edg.xml",
        "output-file": "town.net.xml",
        "output.street-names": True,
        "offset.disable-normalization": True,
        "no-turnarounds": True,
        "default.lanewidth": LANE_WIDTH_M,
        "default.speed": SPEED_LIMIT_M_S,
        "default.junctions.radius": CORNER_RADIUS_M,
        "junctions.corner-detail": 12,
        "junctions.internal-link-detail": 16,
        "tls.cycle.time": SIGNAL_CYCLE_S,
    }
    run_program("netconvert", folder, options)
    return folder / "town.net.xml"


def read_network(path: Path) -> RoadNetwork:
    root = parse(path).getroot()
    junctions = {
        node.attrib["id"]: Junction(
            node.attrib["id"],
            np.array([float(node.attrib["x"]), float(node.attrib["y"])]),
            _points(node.attrib["shape"]),
            node.attrib["type"] == "traffic_light",
        )
        for node in root.findall("junction")
        if node.attrib["type"] != "internal"
    }
    # The ids of the short edges inside a junction start with a colon.
    turns = [turn.attrib for turn in root.findall("connection") if turn.attrib["from"][0] != ":"]
    with_priority = {turn["from"] for turn in turns if turn["state"] == "M"}
    aspects = {turn["from"]: _aspects(root, turn) for turn in turns if "tl" in turn}
    lanes = [
        lane
        for edge in root.findall("edge")
        if "function" not in edge.attrib
        for lane in _lanes(edge, junctions, with_priority, aspects)
    ]
    return RoadNetwork(junctions, tuple(lanes), tuple((turn["from"], turn["to"]) for turn in turns))


def _aspects(root: Element, turn: dict[str, str]) -> tuple[Aspect, ...]:
    return tuple(
        Aspect(phase.attrib["state"][int(turn["linkIndex"])].lower())
        for phase in root.findall(f"tlLogic[@id='{turn['tl']}']/phase")
        for _ in range(int(phase.attrib["duration"]))
    )


def _lanes(
    edge: Element,
    junctions: dict[str, Junction],
    with_priority: set[str],
    aspects: dict[str, tuple[Aspect, ...]],
) -> Iterator[Lane]:
    source, target = edge.attrib["from"], edge.attrib["to"]
    straight = np.array([junctions[source].at, junctions[target].at])
    for lane in edge.findall("lane"):
        yield Lane(
            edge=edge.attrib["id"],
            street=edge.get("name", ""),
            source=source,
            target=target,
            line=_points(lane.attrib["shape"]),
            centre_line=_points(edge.attrib["shape"]) if "shape" in edge.attrib else straight,
            width_m=float(lane.get("width", 3.2)),  # SUMO leaves out its default
            gives_way=edge.attrib["id"] not in with_priority,
            aspects=aspects.get(edge.attrib["id"], ()),
        )


def _points(shape: str) -> Floats:
    return np.array([point.split(",")[:2] for point in shape.split()], dtype=float)


def _stretches(street: Street, positions: dict[str, Point]) -> Iterator[tuple[str, str, Floats]]:
    stops = [(index, stop) for index, stop in enumerate(street.through) if isinstance(stop, str)]
    line = np.array([positions[at] if isinstance(at, str) else at for at in street.through])
    for (first, source), (last, target) in pairwise(stops):
        yield source, target, _rounded(line[first : last + 1])


def _rounded(line: Floats) -> Floats:
    """Chaikin's corner cutting, which turns bends into curves and keeps both ends."""
    for _ in range(3 if len(line) > 2 else 0):
        cuts = np.stack([0.75 * line[:-1] + 0.25 * line[1:], 0.25 * line[:-1] + 0.75 * line[1:]], 1)
        line = np.vstack([line[0], cuts.reshape(-1, 2)[1:-1], line[-1]])
    return line
