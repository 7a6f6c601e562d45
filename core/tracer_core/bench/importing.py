"""How long many recordings take to import, and a large site to open."""

import shutil
import tempfile
import time
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

from tracer_core.bench.videos import write_plain_video
from tracer_core.model.progress import OnProgress, Progress
from tracer_core.site.create import SiteSources, create_site
from tracer_core.site.database import FILE_NAME
from tracer_core.site.store import Site, write_site
from tracer_core.workflow.cases import new_case_on_site
from tracer_core.workflow.footage import Corrections, add_footage
from tracer_core.workflow.investigation import Investigation

_SHOPS, _CHANNELS = 25, 4
_FRAMES, _RATE = 30, 10
_LARGER = 10


@dataclass(frozen=True)
class ImportTimes:
    """The site that is opened has `opened` recordings, and so has the case on it."""

    imported: int
    import_s: float
    rescan_s: float
    opened: int
    open_site_s: float
    open_case_s: float


def time_import(recordings: int, on_progress: OnProgress) -> ImportTimes:
    """On copies of one three-second video, which the system has cached."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        _write_footage(folder, recordings, on_progress)
        began = time.perf_counter()
        report = create_site(
            folder / "site", SiteSources(None, footage=folder / "disk"), on_progress
        )
        import_s = time.perf_counter() - began

        site, began = Site.open(folder / "site"), time.perf_counter()
        add_footage(site, [], None, Corrections(), on_progress)
        rescan_s = time.perf_counter() - began

        _write_larger(site, folder / "larger")
        began = time.perf_counter()
        opened = len(Site.open(folder / "larger").recordings)
        open_site_s = time.perf_counter() - began

        new_case_on_site(folder / "case.tracer", folder / "larger")
        began = time.perf_counter()
        with Investigation.open(folder / "case.tracer"):
            open_case_s = time.perf_counter() - began
    return ImportTimes(report.recordings, import_s, rescan_s, opened, open_site_s, open_case_s)


def _write_footage(folder: Path, recordings: int, on_progress: OnProgress) -> None:
    clip = folder / "clip.mp4"
    write_plain_video(clip, _FRAMES, _RATE)
    for number in range(recordings):
        on_progress(Progress("Copying the video", number / recordings))
        minute, camera = divmod(number, _SHOPS * _CHANNELS)
        shop, channel = divmod(camera, _CHANNELS)
        start = datetime(2026, 5, 4, tzinfo=UTC) + timedelta(minutes=minute)
        path = folder / f"disk/shop {shop}/ch{channel + 1:02}_{start:%Y%m%d%H%M%S}.mp4"
        path.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(clip, path)


def _write_larger(site: Site, folder: Path) -> None:
    """The same recordings again in each of the following years."""
    recordings = (
        replace(
            each,
            id=each.id + year * len(site.recordings),
            recorder_start_s=each.recorder_start_s + timedelta(days=365 * year).total_seconds(),
        )
        for year in range(_LARGER)
        for each in site.recordings
    )
    folder.mkdir()
    write_site(folder / FILE_NAME, site.map, recordings, ())
