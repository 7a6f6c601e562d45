"""Trials in a generated town: vehicles drawn at random, each clicked at its first camera."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np

from tracer_core.bench.analyst import Reviewed, ScriptedAnalyst
from tracer_core.bench.trials import Passage, Scores, Trial, run_trials
from tracer_core.model.picture import Box
from tracer_core.model.progress import OnProgress
from tracer_core.simulate.showing import clearest, is_plain
from tracer_core.simulate.truth import Truth, load_truth
from tracer_core.site.queries import QueryRow
from tracer_core.workflow.cases import case_on
from tracer_core.workflow.demo import import_town


def run_town(folder: Path, count: int, seed: int, on_progress: OnProgress) -> Scores:
    trials = town_trials(load_truth(folder / "truth.json"), count, seed)
    make_site = partial(import_town, folder, on_progress=on_progress)
    return run_trials(make_site, lambda _: trials, on_progress)


def review_town(folder: Path, count: int, seed: int, on_progress: OnProgress) -> list[Reviewed]:
    trials = town_trials(load_truth(folder / "truth.json"), count, seed)
    with tempfile.TemporaryDirectory(prefix="tracer-bench-") as scratch:
        site = import_town(folder, Path(scratch, "site"), on_progress)
        with case_on(site, Path(scratch, "trials.tracer")) as investigation:
            return [ScriptedAnalyst(investigation, each, on_progress).review() for each in trials]


def town_trials(truth: Truth, count: int, seed: int) -> list[Trial]:
    """Any vehicle that is ever plainly in view may be drawn, whether or not it is seen again."""
    trials = []
    for vehicle in truth.vehicles:
        first = next((visit for visit in vehicle.visits if is_plain(visit)), None)
        if first:
            frame = clearest(first)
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
