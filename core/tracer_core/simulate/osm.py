"""OpenStreetMap data cut down to the roads that cars may use, for netconvert."""

from collections.abc import Mapping
from xml.etree.ElementTree import Element

from tracer_core.simulate.placement import Placement
from tracer_core.simulate.sumo_programs import add_element
from tracer_core.site.osm import STREETS, Feature, node_positions


def driven_roads(features: list[Feature]) -> tuple[Element, Placement]:
    """OSM XML for netconvert, and a projection about its middle. `ValueError` if there are none."""
    ways = {way.id: way for way in features if way.nodes and way.tags.get("highway") in STREETS}
    positions = node_positions(features)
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


def _add_tags(element: Element, tags: Mapping[str, str]) -> None:
    for key, value in tags.items():
        add_element(element, "tag", {"k": key, "v": value})
