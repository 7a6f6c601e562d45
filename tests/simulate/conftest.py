import json

import pytest

from tracer_core.simulate.demo import demo_scenario
from tracer_core.simulate.town import Town, simulate_town


@pytest.fixture(scope="session")
def town() -> Town:
    return simulate_town(demo_scenario())


# High St runs east through junctions 2, 3 and 4, about 220 m apart, with two lanes each way.
# Loop Rd leaves it at 4 and curves back to 2, one way. A footpath joins 3 to Loop Rd.
NODES = {
    1: (50.0, 8.0),
    2: (50.0, 8.003),
    3: (50.0, 8.006),
    4: (50.0, 8.009),
    5: (50.0, 8.012),
    6: (49.998, 8.006),
    7: (50.0004, 8.0091),
    8: (50.002, 8.006),
    9: (50.0004, 8.0029),
}
WAYS = [
    ([1, 2, 3, 4, 5], {"highway": "secondary", "name": "High St", "lanes": "4", "maxspeed": "50"}),
    ([3, 6], {"highway": "residential", "name": "Mühlweg"}),
    ([4, 7, 8, 9, 2], {"highway": "residential", "name": "Loop Rd", "oneway": "yes"}),
    ([3, 8], {"highway": "footway"}),
]


@pytest.fixture(scope="session")
def village_osm(tmp_path_factory):
    lines = [f'<node id="{id_}" lat="{lat}" lon="{lon}"/>' for id_, (lat, lon) in NODES.items()]
    for id_, (nodes, tags) in enumerate(WAYS, start=100):
        parts = [f'<nd ref="{node}"/>' for node in nodes]
        parts += [f'<tag k="{key}" v="{value}"/>' for key, value in tags.items()]
        lines.append(f'<way id="{id_}">{"".join(parts)}</way>')
    path = tmp_path_factory.mktemp("roads") / "a village, ü.osm"
    path.write_text(f'<osm version="0.6">{"".join(lines)}</osm>', "utf-8")
    return path


@pytest.fixture(scope="session")
def village_json(tmp_path_factory):
    """As Overpass answers `out geom`: ways only, each with its own positions."""
    elements = [
        {
            "type": "way",
            "id": id_,
            "nodes": nodes,
            "geometry": [{"lat": NODES[node][0], "lon": NODES[node][1]} for node in nodes],
            "tags": tags,
        }
        for id_, (nodes, tags) in enumerate(WAYS, start=100)
    ]
    path = tmp_path_factory.mktemp("roads") / "village.json"
    path.write_text(json.dumps({"elements": elements}), "utf-8")
    return path
