"""Trials on a fork site: real vehicle photos that pass a gate, then one of two other cameras."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import msgspec

from tracer_core.bench.trials import Passage, Trial
from tracer_core.model.errors import TracerError
from tracer_core.model.events import Sighting
from tracer_core.site.queries import read_queries
from tracer_core.site.store import Site


@dataclass(frozen=True)
class _Lane:
    camera: str
    enter: datetime
    leave: datetime
    centre_x: float

    def shows(self, sighting: Sighting) -> bool:
        moment, box = sighting.moment, sighting.box
        return (
            moment.camera == self.camera
            and self.enter.timestamp() <= moment.time_s <= self.leave.timestamp()
            and box.x1 <= self.centre_x <= box.x2
        )


def fork_trials(folder: Path, site: Site) -> list[Trial]:
    path = folder / "truth.json"
    try:
        truth = msgspec.json.decode(path.read_bytes(), type=dict[str, _Lane | None])
    except (OSError, msgspec.DecodeError) as error:
        raise TracerError(f"Cannot read the ground truth {path}: {error}") from error
    return [
        Trial(query, (Passage(lane.shows),) if (lane := truth[query.name]) else ())
        for query in read_queries(folder / "queries.csv", site.map)
    ]
