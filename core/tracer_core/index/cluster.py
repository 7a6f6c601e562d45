"""Crawling pieces on a Ray cluster, with the same code as on one machine."""

import os
import socket
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from functools import cache
from itertools import islice
from typing import Any
from urllib.parse import urlsplit

from tracer_core.index.crawler import Crawled, crawl_piece, site_for
from tracer_core.index.sections import Section
from tracer_core.model.errors import TracerError
from tracer_core.model.vision import Vision
from tracer_core.site.store import Site

CORES_PER_PIECE = 2  # one decodes while the models run
_PIECES_AHEAD = 4  # for each worker; results are taken in order, so a slow piece holds these up
_RETRIES = 5
_POLL_S, _KNOCK_S = 0.2, 5.0


def crawl_on_cluster(
    address: str,
    site: Site,
    pieces: Sequence[Section],
    models: str,
    load: Callable[[], Vision],
    on_wait: Callable[[], None],
) -> Generator[Crawled, None, None]:
    """In the pieces' order. Each worker calls `load` once, and must get `models` from it."""
    # Ray prints news of its workers, which must not end up among results.
    with redirect_stdout(sys.stderr), _connected(address) as ray:
        nodes = [node["Resources"] for node in ray.nodes() if node["Alive"]]
        cores = min(CORES_PER_PIECE, max(node.get("CPU", 0) for node in nodes)) or CORES_PER_PIECE
        gpus = 1 if any(node.get("GPU") for node in nodes) else 0
        # Ray would start a new process for each task that uses a GPU, and so load the models anew.
        task = ray.remote(num_cpus=cores, num_gpus=gpus, max_retries=_RETRIES, max_calls=0)(_crawl)
        started = (task.remote(site_for(site, piece), piece, models, load) for piece in pieces)
        workers = max(int(sum(node.get("CPU", 0) for node in nodes) // cores), 1)
        running = deque(islice(started, workers * _PIECES_AHEAD))
        while running:
            while not ray.wait([running[0]], timeout=_POLL_S)[0]:
                on_wait()
            crawled = ray.get(running.popleft())
            running.extend(islice(started, 1))
            yield crawled


@contextmanager
def _connected(address: str) -> Iterator[Any]:
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    try:
        import ray
    except ImportError:
        raise TracerError(
            "Indexing on a cluster needs Ray. Install it with: pip install 'tracer[ray]'"
        ) from None
    if address.strip() in ("", "local"):  # Ray would start a cluster of its own
        raise TracerError("Give the address of a running Ray cluster, as HOST:PORT.")
    try:
        _knock(address)
        ray.init(address, log_to_driver=False, logging_level="error")
    except (OSError, ValueError, RuntimeError) as error:
        raise TracerError(
            f"Cannot join a Ray cluster at {address} ({_last_line(error)}). Check that it is "
            "running the same versions of Ray and Python, and that you have its token."
        ) from error
    try:
        yield ray
    except ray.exceptions.RayError as error:
        raise TracerError(
            f"The cluster at {address} failed ({_last_line(error)}). What was indexed so far is "
            "saved: run the same command again to go on."
        ) from error
    finally:
        ray.shutdown()


def _knock(address: str) -> None:
    """Ray would go on trying a wrong address for minutes."""
    place = urlsplit(address if "://" in address else f"//{address}")
    if place.port:
        socket.create_connection((place.hostname, place.port), _KNOCK_S).close()


def _crawl(site: Site, piece: Section, models: str, load: Callable[[], Vision]) -> Crawled:
    vision = _loaded(load)
    if vision.identity != models:
        raise TracerError(f"A worker has the models {vision.identity}, not {models}")
    return crawl_piece(site, vision, piece)


@cache
def _loaded(load: Callable[[], Vision]) -> Vision:
    return load()


def _last_line(error: Exception) -> str:
    return str(error).strip().rpartition("\n")[2].rstrip(".")
