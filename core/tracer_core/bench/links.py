"""How many of the moves in GPS traces the links proposed from roads cover."""

import time
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from tracer_core.model.network import Link, SiteMap
from tracer_core.model.progress import OnProgress, Progress
from tracer_core.simulate.maps import count_moves
from tracer_core.simulate.networks import traffic_from_traces
from tracer_core.site.link_proposals import propose_links
from tracer_core.site.roads import read_roads

Moves = Counter[tuple[str, str]]


@dataclass(frozen=True)
class LinkScore:
    """Shares of all moves. `reach_per_camera` is how many others one skipped camera reaches."""

    moves: int
    direct: float
    with_one_skipped: float
    links_per_camera: float
    reach_per_camera: float
    seconds: float


def bench_links(
    traces: Path, roads: Path, cameras: int, on_progress: OnProgress
) -> dict[str, LinkScore]:
    """The proposer gets the cameras' positions and the roads file, and nothing of the trips.

    A move counts even if the vehicle left the roads' area on its way.
    """
    record = traffic_from_traces(traces, roads, cameras, on_progress)
    moves = count_moves(record.visits)
    bare = SiteMap("Benchmark", "UTC", record.site_map.cameras, ())
    on_progress(Progress("Proposing links"))
    sites = {"roads": replace(bare, roads=read_roads(roads)), "positions": bare}
    scores = {}
    for name, site in sites.items():
        began_s = time.perf_counter()
        links = propose_links(site)
        scores[name] = score_links(links, moves, cameras, time.perf_counter() - began_s)
    return scores


def score_links(links: Sequence[Link], moves: Moves, cameras: int, seconds: float) -> LinkScore:
    onward = defaultdict(set)
    for link in links:
        onward[link.source].add(link.target)
    direct = {(link.source, link.target) for link in links}
    near = direct | {(a, c) for a, b in direct for c in onward[b] if c != a}
    total = moves.total()
    shares = (sum(moves[pair] for pair in pairs) / max(total, 1) for pairs in (direct, near))
    return LinkScore(
        total, next(shares), next(shares), len(direct) / cameras, len(near) / cameras, seconds
    )
