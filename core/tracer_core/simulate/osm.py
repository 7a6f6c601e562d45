"""OpenStreetMap data, as XML or Overpass JSON, cut down to the roads that cars may use."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element

import msgspec

from tracer_core.simulate.placement import Placement
from tracer_core.simulate.sumo_programs import add_element

_CLASSES = ("motorway", "trunk", "primary", "secondary", "tertiary")
_DRIVEN = frozenset(
    (*_CLASSES, *(f"{name}_link" for name in _CLASSES), "unclassified", "residential")
) | {"living_street"}


@dataclass(frozen=True)
class _Position:
    lat: float
    lon: float


@dataclass(frozen=True)
class Feature:
    """A node or a way, with Overpass's field names. `out geom` gives a way its `geometry`."""

    type: str
    id: int = 0
    lat: float | None = None
    lon: float | None = None
    nodes: tuple[int, ...] = ()
    geometry: tuple[_Position | None, ...] = ()
    tags: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class _Answer:
    elements: list[Feature]


def overpass_features(content: bytes) -> list[Feature]:
    """Raises `ValueError` for anything else."""
    return msgspec.json.decode(content, type=_Answer).elements


def xml_features(root: Element) -> list[Feature]:
    """Raises `ValueError` for an id or a position that is not a number."""
    features = [
        {
            **element.attrib,
            "type": element.tag,
            "nodes": [node.get("ref") for node in element.iter("nd")],
            "geometry": [
                node.attrib if "lat" in node.attrib else None for node in element.iter("nd")
            ],
            "tags": {tag.get("k"): tag.get("v") for tag in element.iter("tag")},
        }
        for element in root
        if element.tag in ("node", "way") and element.get("action") != "delete"
    ]
    return msgspec.convert(features, list[Feature], strict=False)


def driven_roads(features: list[Feature]) -> tuple[Element, Placement]:
    """OSM XML for netconvert, and a projection about its middle. `ValueError` if there are none."""
    ways = {way.id: way for way in features if way.nodes and way.tags.get("highway") in _DRIVEN}
    positions = _positions(features)
    used = sorted({node for way in ways.values() for node in way.nodes} & positions.keys())
    if not used:
        raise ValueError("it holds no roads for cars, or not the nodes that they run through")
    tags = {node.id: node.tags for node in features if node.type == "node" and node.tags}
    root = Element("osm", version="0.6")
    for node in used:
        at = {"id": node, "lat": positions[node].lat, "lon": positions[node].lon}
        _add_tags(add_element(root, "node", at), tags.get(node, {}))
    for way in ways.values():
        element = add_element(root, "way", {"id": way.id})
        for node in way.nodes:
            if node in positions:
                add_element(element, "nd", {"ref": node})
        _add_tags(element, way.tags)
    middle = sorted((positions[node].lat, positions[node].lon) for node in used)[len(used) // 2]
    return root, Placement.around(*middle)


def _positions(features: list[Feature]) -> dict[int, _Position]:
    positions = {}
    for feature in features:
        if feature.type == "node" and feature.lat is not None and feature.lon is not None:
            positions[feature.id] = _Position(feature.lat, feature.lon)
        pairs = zip(feature.nodes, feature.geometry, strict=False)
        positions.update({node: at for node, at in pairs if at})
    if not all(abs(at.lat) <= 90 and abs(at.lon) <= 180 for at in positions.values()):
        raise ValueError("a node's latitude or longitude is out of range")
    return positions


def _add_tags(element: Element, tags: Mapping[str, str]) -> None:
    for key, value in tags.items():
        add_element(element, "tag", {"k": key, "v": value})
