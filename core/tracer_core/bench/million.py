"""Timing queries over very many tracks, and checking them against ranking every track exactly."""

import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import psutil

from tracer_core.bench.million_tracks import (
    HOUR_S,
    SIDE,
    START_S,
    STAY_S,
    Numbers,
    SyntheticStore,
    Traffic,
    camera_id,
)
from tracer_core.index.finding.looks import Looks
from tracer_core.index.finding.ranking import Ranking, visual_scores
from tracer_core.index.finding.searcher import Searcher
from tracer_core.index.finding.spacetime import HORIZON_S
from tracer_core.model.audit import HashedFile
from tracer_core.model.detections import KINDS
from tracer_core.model.events import Sighting
from tracer_core.model.finding import Example, Origin, Wanted
from tracer_core.model.network import Visit
from tracer_core.model.picture import Box, Floats
from tracer_core.model.plate_pattern import PlatePattern
from tracer_core.model.plates import Plate
from tracer_core.model.progress import OnProgress, Progress, ignore_progress
from tracer_core.model.recording import Moment, Span
from tracer_core.model.tracks import Scope
from tracer_core.routes.network import RouteNetwork
from tracer_core.vision.calibration import Calibration, SiteSample
from tracer_core.vision.features import COLOUR_NAMES
from tracer_core.workflow.calibrate import ENOUGH_VEHICLES

VEHICLES, TOP = 12, 10
_AT_ONCE = 256


@dataclass(frozen=True)
class Timing:
    """`recall` is the share of the exact top ten, where the exact ranking was worked out."""

    median_ms: float
    most_ms: float
    recall: float | None


@dataclass(frozen=True)
class MillionReport:
    """`memory_mb` is the process with the benchmark's own tables. A query maps the levels too."""

    tracks: int
    build_s: float
    open_s: float
    levels_mb: float
    memory_mb: float
    queries: dict[str, Timing]

    def text(self) -> str:
        rows = (
            f"{name:34}{each.median_ms:7.0f} ms{each.most_ms:7.0f} ms"
            + ("" if each.recall is None else f"{each.recall:12.1%}")
            for name, each in self.queries.items()
        )
        return "\n".join(
            [
                f"{self.tracks:,} tracks. Levels: {self.levels_mb:,.0f} MB, built in "
                f"{self.build_s:.0f} s, opened in {self.open_s:.1f} s. "
                f"Memory: {self.memory_mb:,.0f} MB, and at most the levels besides.",
                f"{'query':34}{'median':>10}{'slowest':>10}{'of top 10':>12}",
                *rows,
            ]
        )


def time_queries(count: int, on_progress: OnProgress = ignore_progress) -> MillionReport:
    traffic, random = Traffic(count), np.random.default_rng(1)
    sample = random.choice(count, ENOUGH_VEHICLES, replace=False)
    features = traffic.features(sample).astype(np.float32)
    calibration = Calibration(SiteSample(features, 1.0, _cameras(traffic, sample)))
    asked = random.choice(count, VEHICLES, replace=False)
    with tempfile.TemporaryDirectory(prefix="tracer-bench-") as scratch:
        on_progress(Progress("Writing the tracks"))
        store, began = SyntheticStore(Path(scratch), traffic), time.perf_counter()
        pool = ThreadPoolExecutor(1)
        try:
            exact = _exact_ratios(traffic, calibration, asked, pool)
            Searcher(store, 1, calibration).refresh(on_progress)
            build_s, ratios = time.perf_counter() - began, np.hstack(list(exact))
        finally:
            pool.shutdown(cancel_futures=True)
        began = time.perf_counter()
        searcher = Searcher(store, 1, calibration)
        searcher.refresh(on_progress)
        open_s = time.perf_counter() - began
        timings = _timings(searcher, traffic, asked, ratios, on_progress)
        levels_mb = sum(file.stat().st_size for file in store.derived_folder.rglob("*.*")) / 1e6
    memory_mb = psutil.Process().memory_info().rss / 1e6
    return MillionReport(count, build_s, open_s, levels_mb, memory_mb, timings)


def _cameras(traffic: Traffic, numbers: Numbers) -> tuple[str, ...]:
    return tuple(map(camera_id, traffic.cameras[numbers]))


def _exact_ratios(
    traffic: Traffic, calibration: Calibration, asked: Numbers, pool: ThreadPoolExecutor
) -> Iterator[Floats]:
    """Every track's, for each vehicle as a photo and then for each as a crop from its camera."""
    features = traffic.features(asked, afresh=True).astype(np.float32)
    cameras = (None,) * len(asked) + _cameras(traffic, asked)
    queries = Looks.of(calibration, np.vstack([features, features]), cameras)

    def ratios(first: int) -> Floats:
        numbers = np.arange(first, min(first + _AT_ONCE, traffic.count))
        looks = Looks.of(calibration, traffic.features(numbers), _cameras(traffic, numbers))
        return queries.ratios(looks).astype(np.float32)

    return pool.map(ratios, range(0, traffic.count, _AT_ONCE))


def _timings(
    searcher: Searcher, traffic: Traffic, asked: Numbers, ratios: Floats, on_progress: OnProgress
) -> dict[str, Timing]:
    site_map = searcher.store.site.map
    ranking = Ranking(site_map, RouteNetwork(site_map), None)
    times_ms, recalls = defaultdict(list), defaultdict(list)
    for place, number in enumerate(asked.tolist()):
        on_progress(Progress("Timing queries", place / len(asked)))
        for name, wanted in _queries(traffic, number).items():
            list(searcher.search(wanted, ranking))  # has the store write the tracks that it reads
            began = time.perf_counter()
            searcher.refresh(ignore_progress)
            *_, answer = searcher.search(wanted, ranking)
            times_ms[name].append(1000 * (time.perf_counter() - began))
            if wanted.example and wanted.example.plate:
                continue
            is_crop = bool(wanted.example and wanted.example.origin)
            scores = _exact_scores(traffic, wanted, ratios[place + is_crop * len(asked)], ranking)
            if best := np.sort(scores[scores > -np.inf])[-TOP:].tolist():
                found = scores[[result.candidate.id - 1 for result in answer.results[:TOP]]]
                recalls[name].append(np.count_nonzero(found >= best[0]) / len(best))
    recall = {name: float(np.mean(shares)) for name, shares in recalls.items()}
    return {
        name: Timing(float(np.median(each)), max(each), recall.get(name))
        for name, each in times_ms.items()
    }


def _queries(traffic: Traffic, number: int) -> dict[str, Wanted]:
    vehicle, numbers = traffic.vehicles[number], np.array([number])
    features = traffic.features(numbers, afresh=True)[0].astype(np.float32)
    photo = Example(HashedFile("", 0, ""), b"", features, None)
    time_s, text = START_S + traffic.offsets_s[number], traffic.plates[vehicle]
    moment = Moment(camera_id(traffic.cameras[number]), 1, 0, time_s)
    origin = Origin(Sighting(moment, Box(500, 300, 600, 380)), Span(time_s, time_s + STAY_S))
    plate = Plate(text, 0.9, fingerprint=traffic.fingerprints(numbers)[0].tobytes())
    length_s = traffic.hours * HOUR_S
    span = Span(START_S + 0.2 * length_s, START_S + 0.8 * length_s)
    area = Scope(tuple(camera_id(n) for n in range(SIDE**2) if n % SIDE < SIDE / 2), span)
    kind, colour = KINDS[traffic.kinds[vehicle]], COLOUR_NAMES[traffic.paints[vehicle]]
    return {
        "photo": Wanted(photo),
        "photo, times": Wanted(photo, scope=Scope(None, span)),
        "photo, type": Wanted(photo, kind=kind),
        "photo, times, area, type, colour": Wanted(photo, None, area, kind, colour),
        "photo, a rare type and colour": Wanted(photo, None, area, "bus", "orange"),
        "crop, with place and time": Wanted(replace(photo, origin=origin)),
        "crop with a plate": Wanted(replace(photo, origin=origin, plate=plate)),
        "whole plate": Wanted(pattern=PlatePattern(text)),
        "part of a plate": Wanted(pattern=PlatePattern(f"{text[0]}?{text[2:4]}*")),
    }


def _exact_scores(traffic: Traffic, wanted: Wanted, ratios: Floats, ranking: Ranking) -> Floats:
    """By brute force, from the traffic's own tables. A track that is ruled out scores -inf."""
    scores = visual_scores(ratios.astype(float), 1.0)
    starts_s, scope = START_S + traffic.offsets_s, wanted.scope
    kept = (starts_s < scope.span.end_s) & (starts_s + STAY_S >= scope.span.start_s)
    if wanted.pattern:
        scores = np.array(list(map(wanted.pattern.score, traffic.plates)))[traffic.vehicles]
        kept &= traffic.is_read & (scores > 0)
    if wanted.example and (origin := wanted.example.origin):
        seen = Visit("", origin.sighting.moment.camera, origin.span.start_s, origin.span.end_s)
        near = np.flatnonzero(np.abs(starts_s - seen.enter_s) < HORIZON_S + 2 * STAY_S)
        places = zip(_cameras(traffic, near), starts_s[near].tolist(), strict=True)
        visits = [Visit("", camera, at_s, at_s + STAY_S) for camera, at_s in places]
        scores[near] = ranking.scores(scores[near], seen, visits)
    if scope.cameras:
        kept &= np.array([camera_id(n) in scope.cameras for n in range(SIDE**2)])[traffic.cameras]
    if wanted.kind:
        kept &= traffic.kinds[traffic.vehicles] == KINDS.index(wanted.kind)
    if wanted.colour:
        kept &= traffic.paints[traffic.vehicles] == COLOUR_NAMES.index(wanted.colour)
    return np.where(kept, scores, -np.inf)
