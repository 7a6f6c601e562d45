"""Trials on a fork site: real vehicle photos that pass a gate, then one of two other cameras."""

from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path

import msgspec

from tracer_core.bench.trials import Passage, Scores, Trial, run_trials
from tracer_core.model.errors import TracerError
from tracer_core.model.picture import Box
from tracer_core.model.progress import OnProgress
from tracer_core.site.create import SiteSources, create_site
from tracer_core.site.queries import read_queries
from tracer_core.site.store import Site


@dataclass(frozen=True)
class _Lane:
    camera: str
    enter: datetime
    leave: datetime
    centre_x: float

    def is_at(self, time_s: float, box: Box) -> bool:
        in_view = self.enter.timestamp() <= time_s <= self.leave.timestamp()
        return in_view and box.x1 <= self.centre_x <= box.x2


def run_fork(folder: Path, on_progress: OnProgress) -> Scores:
    def make_site(site_folder: Path) -> Site:
        sources = SiteSources(folder / "cameras.csv", folder / "links.csv", folder / "footage")
        create_site(site_folder, sources, on_progress)
        return Site.open(site_folder)

    return run_trials(make_site, partial(fork_trials, folder), on_progress)


def fork_trials(folder: Path, site: Site) -> list[Trial]:
    path = folder / "truth.json"
    try:
        truth = msgspec.json.decode(path.read_bytes(), type=dict[str, _Lane | None])
    except (OSError, msgspec.DecodeError) as error:
        raise TracerError(f"Cannot read the ground truth {path}: {error}") from error
    queries = read_queries(folder / "queries.csv", site.map)
    if unknown := [query.name for query in queries if query.name not in truth]:
        raise TracerError(f"The ground truth {path} does not mention the query {unknown[0]}.")
    return [
        Trial(query, (Passage(lane.camera, lane.is_at),) if (lane := truth[query.name]) else ())
        for query in queries
    ]
