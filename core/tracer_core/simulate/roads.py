"""The road network, read back from SUMO's file as lanes and junctions.

Traffic and pictures both come from that file, so they agree wherever it came from.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property
from pathlib import Path
from xml.etree.ElementTree import Element, parse

import networkx as nx
import numpy as np

from tracer_core.model.lines import distances_along, points_along
from tracer_core.model.picture import Floats
from tracer_core.simulate.placement import Placement


class Aspect(Enum):
    """What a signal shows. The values are SUMO's."""

    GREEN = "g"
    AMBER = "y"
    RED = "r"


@dataclass(frozen=True, eq=False)
class Lane:
    """`line` is its middle, in driving order. `centre_line` is that of its street.

    `aspects` has an entry for each second in the cycle of the signal at its end, if there is one.
    `length_m` is what SUMO measures positions along it by.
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
    length_m: float

    def point(self, share: float) -> Floats:
        """The place that share of the way along it."""
        return points_along(self.line, share * distances_along(self.line)[-1:]).ravel()


@dataclass(frozen=True, eq=False)
class Junction:
    id: str
    at: Floats
    outline: Floats
    signals: bool


@dataclass(frozen=True, eq=False)
class RoadNetwork:
    """`turns` are the pairs of edges that can be driven one after the other.

    An edge is one direction of a street between two junctions. Its lanes come from right to left.
    A `planned` network has a lane each way on every street, and no junction in sight of another.
    """

    junctions: dict[str, Junction]
    lanes: tuple[Lane, ...]
    turns: tuple[tuple[str, str], ...]
    placement: Placement
    planned: bool = False

    @cached_property
    def edges(self) -> dict[str, list[Lane]]:
        edges = defaultdict(list)
        for lane in self.lanes:
            edges[lane.edge].append(lane)
        return dict(edges)

    def lanes_into(self, junction: str) -> list[Lane]:
        return [lane for lane in self.lanes if lane.target == junction]

    def streets_at(self, junction: str) -> list[str]:
        """The names of those that arrive, and then of those that only leave."""
        arriving = sorted(lane.street for lane in self.lanes_into(junction))
        leaving = sorted(lane.street for lane in self.lanes if lane.source == junction)
        return [street for street in dict.fromkeys(arriving + leaving) if street]

    def turn_graph(self) -> "nx.DiGraph[str]":
        """Edges as nodes. A turn's `weight` is the metres from one edge's end to the next one's."""
        graph: nx.DiGraph[str] = nx.DiGraph()
        graph.add_nodes_from(self.edges)
        for before, after in self.turns:
            left, joined = self.edges[before][0], self.edges[after][0]
            across_m = float(np.linalg.norm(joined.line[0] - left.line[-1]))
            graph.add_edge(before, after, weight=across_m + joined.length_m)
        return graph

    def crossroads(self) -> list[str]:
        """The junctions where three or more streets meet: not bends, dead ends or a new lane."""
        neighbours, edges = defaultdict(set), defaultdict(list)
        for lane, *_ in self.edges.values():
            for here, there in ((lane.source, lane.target), (lane.target, lane.source)):
                neighbours[here].add(there)
                edges[here].append(lane.edge)
        passed = {self.edges[before][0].target for before, _ in self.turns}
        return [
            junction
            for junction in self.junctions
            # Two of the streets may lead to the same neighbour.
            if junction in passed and (len(neighbours[junction]) > 2 or len(edges[junction]) > 4)
        ]


def read_network(path: Path, placement: Placement) -> RoadNetwork:
    """`placement` is that of the file that netconvert read, before it moved the origin."""
    root = parse(path).getroot()
    junctions = {
        node.attrib["id"]: _junction(node.attrib)
        for node in root.findall("junction")
        if node.attrib["type"] != "internal"
    }
    for_cars = {lane.attrib["id"] for lane in root.iter("lane") if _admits_cars(lane)}
    turns = [
        turn
        for turn in (connection.attrib for connection in root.findall("connection"))
        # The ids of the short edges inside a junction start with a colon.
        if turn["from"][0] != ":"
        and {f"{turn['from']}_{turn['fromLane']}", f"{turn['to']}_{turn['toLane']}"} <= for_cars
    ]
    with_priority = {turn["from"] for turn in turns if turn["state"] == "M"}
    aspects = _aspects(root, turns)
    lanes = [
        lane
        for edge in root.findall("edge")
        if "function" not in edge.attrib
        for lane in _lanes(edge, junctions, with_priority, aspects)
    ]
    (shift_m,) = _points(root.findall("location")[0].attrib["netOffset"])
    east_m, north_m = (placement.origin_m - shift_m).tolist()
    pairs = tuple((turn["from"], turn["to"]) for turn in turns)
    return RoadNetwork(
        junctions, tuple(lanes), pairs, replace(placement, origin_m=(east_m, north_m))
    )


def _junction(node: Mapping[str, str]) -> Junction:
    at = np.array([float(node["x"]), float(node["y"])])
    outline = _points(node["shape"]) if node.get("shape") else at[None]
    return Junction(node["id"], at, outline, node["type"].startswith("traffic_light"))


def _admits_cars(lane: Element) -> bool:
    cars = {"passenger", "all"}
    allowed, barred = lane.get("allow", "all").split(), lane.get("disallow", "").split()
    return not cars.isdisjoint(allowed) and cars.isdisjoint(barred)


def _aspects(root: Element, turns: list[dict[str, str]]) -> dict[str, tuple[Aspect, ...]]:
    """By edge, those of the way straight on, since a turn may have a phase of its own."""
    programs = {logic.attrib["id"]: logic.findall("phase") for logic in root.findall("tlLogic")}
    shown = {"g": Aspect.GREEN, "y": Aspect.AMBER}
    return {
        turn["from"]: tuple(
            shown.get(phase.attrib["state"][int(turn["linkIndex"])].lower(), Aspect.RED)
            for phase in programs[turn["tl"]]
            for _ in range(round(float(phase.attrib["duration"])))
        )
        for turn in sorted(turns, key=lambda turn: turn["dir"] == "s")
        if turn.get("tl") in programs
    }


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
            length_m=float(lane.attrib["length"]),
        )


def _points(shape: str) -> Floats:
    return np.array([point.split(",")[:2] for point in shape.split()], dtype=float)
