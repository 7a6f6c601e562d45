"""From a street plan, OpenDRIVE or OpenStreetMap to a SUMO network, by way of netconvert.

netconvert is never given a user's file, only a copy written from its elements. A copy names no
DTD or entity, so nothing in the original can make it fetch anything.
"""

import codecs
import math
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, fromstring

import numpy as np
from pyproj import Proj
from pyproj.exceptions import ProjError

from tracer_core.model.errors import TracerError
from tracer_core.model.picture import Floats
from tracer_core.simulate.grid import Grid
from tracer_core.simulate.osm import driven_roads
from tracer_core.simulate.placement import Placement
from tracer_core.simulate.roads import RoadNetwork, read_network
from tracer_core.simulate.streets import Point, Street, StreetPlan
from tracer_core.simulate.sumo_programs import ProgramFailed, add_element, run_program, write_xml
from tracer_core.site import osm
from tracer_core.site.text_files import read_bytes, without_namespaces

RoadSource = Path | Grid | StreetPlan

NETWORK_FILE = "town.net.xml"
LANE_WIDTH_M = 3.3
SPEED_LIMIT_M_S = 11.0
CORNER_RADIUS_M = 6.0  # leaves room for a crossing between the stop line and the junction
_LARGEST_FILE_MB = 200
# netconvert lays a point every few metres of a curve, and never ends on a length such as NaN.
_LONGEST_ROAD_M = 100_000.0
_FARTHEST_M = 1e8  # from a projection's origin. Some put their zone's number before the metres.
_MEASURES = (
    "header/offset",
    "road/planView//*",
    "road/lanes/laneOffset",
    "road/lanes/laneSection",
    "road/lanes/laneSection/*/lane/width",
)
_DRIVEN_LANES = (
    "driving",
    "entry",
    "exit",
    "onRamp",
    "offRamp",
    "connectingRamp",
    "mwyEntry",
    "mwyExit",
)
_FOR_ALL = {
    "output-file": NETWORK_FILE,
    "output.street-names": True,
    "no-turnarounds": True,
    "default.lanewidth": LANE_WIDTH_M,
    "default.junctions.radius": CORNER_RADIUS_M,
    "junctions.corner-detail": 12,
    "junctions.internal-link-detail": 16,
}
_FOR_FILES = {
    "keep-edges.by-vclass": "passenger",
    "keep-edges.components": 1,
    "geometry.remove": True,
    "flatten": True,
    "tls.cycle.time": 60,  # the longer cycle leaves time for a left-turn phase
    "tls.default-type": "static",
}
# Signals go where the speeds of the lanes that arrive add up to this: four lanes at 50 km/h.
_GUESS_SIGNALS = {"tls.guess": True, "tls.guess.threshold": 55}


@dataclass(frozen=True)
class _Conversion:
    options: Mapping[str, object]
    placement: Placement


def build_network(source: RoadSource, folder: Path, on_wait: Callable[[], None]) -> RoadNetwork:
    """Also leaves `NETWORK_FILE` in the folder, for the traffic."""
    if isinstance(source, Path):
        conversion = _copy_file(source, folder)
    else:
        conversion = _write_plan(
            source.street_plan() if isinstance(source, Grid) else source, folder
        )
    try:
        run_program("netconvert", folder, {**_FOR_ALL, **conversion.options}, on_wait)
    except ProgramFailed as error:
        raise _not_roads(source, error.complaint) from error
    network = read_network(folder / NETWORK_FILE, conversion.placement)
    if not _is_on_earth(network):
        raise _not_roads(source, "its coordinates put a road at no place on Earth")
    return replace(network, planned=not isinstance(source, Path))


def _not_roads(source: RoadSource, problem: object) -> TracerError:
    return TracerError(
        f"{source} is not a road network that Tracer can use: {str(problem).rstrip('.')}. "
        "Give OpenDRIVE (.xodr), OpenStreetMap XML (.osm) or Overpass JSON."
    )


def _is_on_earth(network: RoadNetwork) -> bool:
    lines = [line for lane in network.lanes for line in (lane.line, lane.centre_line)]
    points = np.vstack([np.empty((0, 2)), *lines, *(j.at for j in network.junctions.values())])
    return bool(np.isfinite(network.placement.degrees(points)).all())


def _copy_file(path: Path, folder: Path) -> _Conversion:
    content = read_bytes(path, _LARGEST_FILE_MB).removeprefix(codecs.BOM_UTF8).lstrip()
    try:
        if not content:
            raise ValueError("it is empty")
        if content.startswith(b"{"):
            return _write_osm(osm.overpass_features(content), folder)
        root = without_namespaces(fromstring(content))
        if root.tag == "osm":
            return _write_osm(osm.xml_features(root), folder)
        if root.tag == "OpenDRIVE":
            return _write_opendrive(root, folder)
        raise ValueError(f"it holds <{root.tag}>")
    except (ValueError, LookupError, RecursionError, ParseError) as error:
        raise _not_roads(path, error) from error


def _write_osm(features: list[osm.Feature], folder: Path) -> _Conversion:
    root, placement = driven_roads(features)
    write_xml(root, folder / "roads.osm")
    has_signals = root.find("node/tag[@v='traffic_signals']") is not None
    options = {
        **_FOR_FILES,
        **({} if has_signals else _GUESS_SIGNALS),
        "osm-files": "roads.osm",
        "proj": placement.projection,
        "junctions.join": True,  # where dual carriageways cross, four nodes are one junction
        "tls.guess-signals": True,  # mappers put signals at the stop lines, not on the junction
        "tls.discard-simple": True,
    }
    return _Conversion(options, placement)


def _write_opendrive(root: Element, folder: Path) -> _Conversion:
    _require_measures(root)
    placement = _opendrive_placement(root)
    root.attrib.clear()
    for header in root.findall("header"):
        header[:] = []  # netconvert would apply its projection and offset a second time
    write_xml(root, folder / "roads.xodr")
    types = Element("types")  # SUMO's own list lets cars drive in parking lanes
    for lane in _DRIVEN_LANES:
        add_element(types, "type", {"id": lane, "speed": 13.89, "allow": "passenger"})
    write_xml(types, folder / "lanes.typ.xml")
    files = {"opendrive-files": "roads.xodr", "type-files": "lanes.typ.xml"}
    return _Conversion({**_FOR_FILES, **_GUESS_SIGNALS, **files}, placement)


def _require_measures(root: Element) -> None:
    measured = (each for path in _MEASURES for each in root.iterfind(path))
    written = [(each, name) for each in measured for name in each.attrib]
    for element, name in (*written, *((road, "length") for road in root.iterfind("road[@length]"))):
        try:
            value = float(element.attrib[name])
        except ValueError:
            continue  # some are words, and netconvert names those that should not be
        limits = {
            "length": _LONGEST_ROAD_M,
            "s": _LONGEST_ROAD_M,
            "x": _FARTHEST_M,
            "y": _FARTHEST_M,
        }
        if not abs(value) < limits.get(name, math.inf):
            text = element.attrib[name][:40]
            raise ValueError(f'no road can have {name}="{text}" in a <{element.tag}>')


def _opendrive_placement(root: Element) -> Placement:
    """CARLA gives an origin and no projection. A file with neither lands at 0° N, 0° E."""
    reference = root.findtext("header/geoReference", "").strip()
    reference = re.sub(r"\+(geoidgrids|nadgrids|vunits)=\S+", "", reference)
    offset = root.find("header/offset")
    east_m, north_m = (0.0 if offset is None else float(offset.get(axis, 0)) for axis in "xy")
    for projection in (reference, f"+proj=aeqd +ellps=WGS84 {reference}"):
        try:
            if Proj(projection).crs.is_projected:
                return Placement(projection, (east_m, north_m))
        except ProjError:
            continue
    return Placement.around(0, 0)


def _write_plan(plan: StreetPlan, folder: Path) -> _Conversion:
    """Every street gets a lane each way."""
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
        "offset.disable-normalization": True,
        "default.speed": SPEED_LIMIT_M_S,
        "tls.cycle.time": 30,
    }
    return _Conversion(options, Placement.around(plan.latitude, plan.longitude))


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
