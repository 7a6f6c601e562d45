"""Training the networks that rank a query's results, and keeping them with the site."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING
from zipfile import BadZipFile

from tracer_core.index.database import DERIVED_FOLDER
from tracer_core.index.store import TrackStore
from tracer_core.model.errors import TracerError
from tracer_core.model.progress import OnProgress, Progress, ignore_progress
from tracer_core.model.trips import trips_in
from tracer_core.model.wording import count
from tracer_core.simulate.workers import Workers, report_steps
from tracer_core.site.history import Batch
from tracer_core.site.store import Site
from tracer_core.workflow.find_levels import stored_calibration

if TYPE_CHECKING:
    from tracer_core.index.finding.learning import Learned
    from tracer_core.index.finding.networks import Networks

STAGE = "Learning how vehicles move between this site's cameras"
_FILES = "networks-*.npz"


def train_ranking(site: Site, models: str, on_progress: OnProgress = ignore_progress) -> "Learned":
    """In a process of its own. The networks are kept only if they beat travel times."""
    batches = site.history_store.batches()
    with Workers(1) as workers:
        [learned] = workers.run(
            [partial(_learn, site.folder, models)], lambda _: on_progress(Progress(STAGE))
        )
    folder = site.folder / DERIVED_FOLDER
    try:
        for earlier in folder.glob(_FILES):
            earlier.unlink()
        if learned.networks and learned.is_better:
            folder.mkdir(exist_ok=True)
            _file(site, batches).write_bytes(learned.networks.to_bytes())
    except OSError as error:
        raise TracerError(
            f"Cannot write to {folder}: {error.strerror}. Check that its drive has room, and that "
            "you may write to it."
        ) from error
    return learned


def stored_networks(site: Site, batches: tuple[Batch, ...]) -> "Networks | None":
    """None also once a batch that they learned from is removed, since weights cannot unlearn it."""
    from tracer_core.index.finding.networks import Networks

    files = (_file(site, batches[:end]) for end in range(len(batches), 0, -1))
    if not (file := next(filter(Path.exists, files), None)):
        return None
    try:
        return Networks.from_bytes(file.read_bytes())
    except (OSError, ValueError, TypeError, EOFError, BadZipFile) as error:
        raise TracerError(f"{file} is damaged. Delete it, or train the ranking again.") from error


def learned_text(learned: "Learned") -> str:
    from tracer_core.index.finding.learning import LEAST_TRIPS

    trips = count(learned.trips, "journey")
    if learned.networks is None:
        return (
            f"The traffic history holds {trips} between cameras, and learning takes {LEAST_TRIPS} "
            "or more that overlap in time. Results are ranked by travel times until then. To get "
            "more, index footage and learn routes from the index."
        )
    verdict = "what was learned" if learned.is_better else "travel times, which did better"
    return (
        f"Learned from {trips}. On those held back, the average precision is "
        f"{learned.precision:.2f}, against {learned.travel_precision:.2f} for travel times. "
        f"Results are ranked by {verdict}."
    )


def _file(site: Site, batches: tuple[Batch, ...]) -> Path:
    """Ids only rise, so the last one and their number say which batches these are."""
    return site.folder / DERIVED_FOLDER / _FILES.replace("*", f"{len(batches)}-{batches[-1].id}")


def _learn(folder: Path, models: str) -> "Learned":
    from tracer_core.index.finding.learning import learn

    store = TrackStore(Site.open(folder), models)
    stored, trips = stored_calibration(store), trips_in(store.site.history())
    return learn(store, stored[1] if stored else None, trips, partial(report_steps, 1))
