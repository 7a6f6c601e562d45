"""The demo town: twelve cameras and three minutes of traffic. Cheap to import."""

from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

from tracer_core.model.progress import OnProgress, ignore_progress

if TYPE_CHECKING:
    from tracer_core.simulate.town import Scenario

DEMO_VERSION = 2  # raise it when the footage changes, so that an older demo is not reused
DEMO_SEED = 1
DEMO_START = datetime(2026, 6, 15, 9, 0, tzinfo=UTC)


def demo_scenario(seed: int = DEMO_SEED) -> "Scenario":
    from tracer_core.simulate.streets import demo_street_plan
    from tracer_core.simulate.town import Scenario
    from tracer_core.simulate.trips import Demand

    start_s = int(DEMO_START.timestamp())
    return Scenario(demo_street_plan(), Demand(), seed, start_s, length_s=180, recording_s=90)


def generate_demo(
    out: Path, seed: int = DEMO_SEED, on_progress: OnProgress = ignore_progress
) -> None:
    """Write cameras.csv, links.csv, roads.geojson, footage/ and truth.json into `out`."""
    from tracer_core.simulate.generate import generate_town

    generate_town(demo_scenario(seed), out, on_progress)
