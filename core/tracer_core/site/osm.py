"""OpenStreetMap data, as XML or Overpass JSON."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element

import msgspec

_CLASSES = ("motorway", "trunk", "primary", "secondary", "tertiary")
STREETS = frozenset(
    (*_CLASSES, *(f"{name}_link" for name in _CLASSES), "unclassified", "residential")
) | {"living_street"}


@dataclass(frozen=True)
class Position:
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
    geometry: tuple[Position | None, ...] = ()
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


def node_positions(features: list[Feature]) -> dict[int, Position]:
    positions = {}
    for feature in features:
        if feature.type == "node" and feature.lat is not None and feature.lon is not None:
            positions[feature.id] = Position(feature.lat, feature.lon)
        pairs = zip(feature.nodes, feature.geometry, strict=False)
        positions.update({node: at for node, at in pairs if at})
    if not all(abs(at.lat) <= 90 and abs(at.lon) <= 180 for at in positions.values()):
        raise ValueError("a node's latitude or longitude is out of range")
    return positions
