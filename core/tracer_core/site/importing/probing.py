"""Reading the names and headers of many videos, on every core."""

import multiprocessing
import os
import signal
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path

from tracer_core.footage.container import UnreadableVideo, explaining_failures
from tracer_core.footage.header import read_header
from tracer_core.footage.names import read_name
from tracer_core.model.errors import TracerError
from tracer_core.model.progress import OnProgress, Progress
from tracer_core.site.hashes import sample_file
from tracer_core.site.importing.entry import Skipped, Video

_STAGE = "Reading the videos"
# Starting the processes costs about as much as reading this many files.
_FEWEST_FOR_PROCESSES = 200
# Larger batches pass less between processes, and keep a cancelled import waiting longer.
_BATCH = 16
_MOST_PROCESSES = 8
_WAIT_S = 0.1


def probe_all(paths: Sequence[Path], on_progress: OnProgress) -> Iterator[Video | Skipped]:
    """In the order of the paths."""
    if len(paths) >= _FEWEST_FOR_PROCESSES:
        yield from _probe_in_processes(paths, on_progress)
        return
    for done, path in enumerate(paths):
        on_progress(Progress(_STAGE, done / len(paths)))
        yield probe(path)


def probe(path: Path) -> Video | Skipped:
    name = read_name(path)
    try:
        header = read_header(path, name.length_s)
        with explaining_failures(path):
            size = path.stat().st_size
            return Video(size, sample_file(path, size), name, header)
    except UnreadableVideo as error:
        return Skipped(path, error.reason)


def _probe_batch(paths: Sequence[Path]) -> list[Video | Skipped]:
    return [probe(path) for path in paths]


def _probe_in_processes(
    paths: Sequence[Path], on_progress: OnProgress
) -> Iterator[Video | Skipped]:
    processes = ProcessPoolExecutor(
        min(os.cpu_count() or 1, _MOST_PROCESSES),
        multiprocessing.get_context("spawn"),
        signal.signal,  # Ctrl+C is this process's to handle
        (signal.SIGINT, signal.SIG_IGN),
    )
    done = 0
    try:
        starts = range(0, len(paths), _BATCH)
        for batch in [processes.submit(_probe_batch, paths[at : at + _BATCH]) for at in starts]:
            progress = Progress(f"{_STAGE}: {done:,} of {len(paths):,}", done / len(paths))
            on_progress(progress)
            while wait([batch], _WAIT_S).not_done:
                on_progress(progress)
            yield from batch.result()
            done += _BATCH
    except BrokenProcessPool as error:
        raise TracerError(
            f"Reading the videos stopped at or soon after {paths[done]}. A file there may be "
            "damaged, or memory ran out. Import that folder by itself to find the cause."
        ) from error
    finally:
        processes.shutdown(cancel_futures=True)
