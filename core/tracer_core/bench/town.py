"""Trials in a generated town: vehicles drawn at random, each clicked at its first camera."""

import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from tracer_core.bench.analyst import Reviewed, ScriptedAnalyst
from tracer_core.bench.trials import Passage, Scores, Trial, run_trials
from tracer_core.bench.two_views_cut import encode, frames_per_s
from tracer_core.footage.header import read_header
from tracer_core.model.picture import Box
from tracer_core.model.progress import OnProgress, Progress
from tracer_core.simulate.showing import clearest, is_plain
from tracer_core.simulate.truth import TrueVisit, Truth, load_truth
from tracer_core.site.queries import QueryRow
from tracer_core.site.store import Site
from tracer_core.workflow.cases import case_on
from tracer_core.workflow.demo import import_town

LOW_FRAMES_PER_S = 2


def run_town(
    folder: Path, count: int, seed: int, on_progress: OnProgress, low_rate: bool = False
) -> Scores:
    """At a `low_rate` the same visits are expected, in footage thinned to 2 frames a second."""
    trials = town_trials(load_truth(folder / "truth.json"), count, seed, low_rate)

    def make_site(site_folder: Path) -> Site:
        town = _thinned(folder, site_folder.with_name("town"), on_progress) if low_rate else folder
        return import_town(town, site_folder, on_progress)

    return run_trials(make_site, lambda _: trials, on_progress)


def _thinned(town: Path, copy: Path, on_progress: OnProgress) -> Path:
    shutil.copytree(town, copy, ignore=shutil.ignore_patterns("*.mp4"))
    videos = sorted(town.glob("footage/*/*.mp4"))
    for done, video in enumerate(videos):
        on_progress(Progress("Thinning the footage", done / len(videos)))
        header, step = read_header(video), round(frames_per_s(video) / LOW_FRAMES_PER_S)
        encode(video, Box(0, 0, header.width, header.height), copy / video.relative_to(town), step)
    return copy


def _at_low_rate(visit: TrueVisit) -> TrueVisit:
    kept = (frame for frame in visit.frames if round(frame.time_s * LOW_FRAMES_PER_S, 2) % 1 == 0)
    return replace(visit, frames=tuple(kept))


def review_town(folder: Path, count: int, seed: int, on_progress: OnProgress) -> list[Reviewed]:
    trials = town_trials(load_truth(folder / "truth.json"), count, seed)
    with tempfile.TemporaryDirectory(prefix="tracer-bench-") as scratch:
        site = import_town(folder, Path(scratch, "site"), on_progress)
        with case_on(site, Path(scratch, "trials.tracer")) as investigation:
            return [ScriptedAnalyst(investigation, each, on_progress).review() for each in trials]


def town_trials(truth: Truth, count: int, seed: int, low_rate: bool = False) -> list[Trial]:
    """Any vehicle that is ever plainly in view may be drawn, whether or not it is seen again."""
    trials = []
    for vehicle in truth.vehicles:
        first = next((visit for visit in vehicle.visits if is_plain(visit)), None)
        if first:
            frame = clearest(_at_low_rate(first) if low_rate else first)
            query = QueryRow(vehicle.id, first.camera, frame.time_s, Box(*frame.box))
            passages = (
                Passage.along(
                    visit.camera,
                    {frame.time_s: Box(*frame.box) for frame in visit.frames},
                    expected=is_plain(visit) and visit.enter_s > first.enter_s,
                )
                for visit in vehicle.visits
            )
            trials.append(Trial(query, tuple(passages)))
    return [trials[index] for index in np.random.default_rng(seed).permutation(len(trials))[:count]]
