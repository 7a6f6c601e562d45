"""Traffic whose odds are known by construction. A camera is a letter, and a route is a word."""

from itertools import pairwise

import networkx as nx

from tracer_core.model.network import Visit

MAY_S = 1_777_885_200.0
DAY_S = 86_400
# Two flows share the street x, y, z, and where each leaves it follows from where it came in. Only
# a memory of four cameras tells them apart.
TWO_FLOWS = ("axyzc", "bxyzd")


def links_of(*routes):
    return nx.DiGraph([pair for route in routes for pair in pairwise(route)])


def trips_along(*routes, days_ago=0):
    start_s = MAY_S - days_ago * DAY_S
    return [
        tuple(
            Visit(f"{days_ago}/{vehicle}", camera, start_s + 20 * at, start_s + 20 * at + 4)
            for at, camera in enumerate(route)
        )
        for vehicle, route in enumerate(routes)
    ]
