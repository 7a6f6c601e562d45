"""A site's links as a graph."""

import math

import networkx as nx

from tracer_core.model.ground import positions_m
from tracer_core.model.network import SiteMap


def link_graph(site_map: SiteMap) -> "nx.DiGraph[str]":
    """Every camera is a node. An edge's `distance_m` is the straight line, or None if unknown."""
    positions = positions_m(site_map)
    graph: nx.DiGraph[str] = nx.DiGraph()
    graph.add_nodes_from(camera.id for camera in site_map.cameras)
    for link in site_map.links:
        distance_m = None
        if link.source in positions and link.target in positions:
            distance_m = math.dist(positions[link.source], positions[link.target])
        graph.add_edge(link.source, link.target, distance_m=distance_m)
    return graph
