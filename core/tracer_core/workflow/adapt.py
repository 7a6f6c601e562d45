"""Adapting appearance to a site, and keeping the result only if it is better."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from tracer_core.case.store import Case
from tracer_core.index.worker import CrawlWorker
from tracer_core.model.errors import TracerError
from tracer_core.model.progress import OnProgress, Progress
from tracer_core.model.vision import Vision
from tracer_core.model.wording import count
from tracer_core.site.store import Site
from tracer_core.vision.adapting.examples import Example
from tracer_core.vision.adapting.judging import FEWEST_EXAMPLES, Verdict, adapt
from tracer_core.vision.calibration import SiteSample
from tracer_core.workflow.adapt_examples import Views, examples_of, route_views, track_views
from tracer_core.workflow.calibrate import site_calibration


@dataclass(frozen=True)
class Adaptation:
    """`verdict` is None where there was too little to try. `calibration` is the one now in use."""

    tracks: int
    routes: int
    verdict: Verdict | None
    calibration: int

    @property
    def is_kept(self) -> bool:
        return self.verdict is not None and self.verdict.is_better


def adapt_site(
    site: Site, cases: Sequence[Path], worker: CrawlWorker, on_progress: OnProgress
) -> Adaptation:
    """Learns in the worker's process. Cancelled, it stores nothing. The cases are only read.

    A case that is open goes on with the earlier calibration until it is opened again.
    """
    routes = [route for path in dict.fromkeys(cases) for route in _confirmed_routes(site, path)]
    worker.start(on_progress)
    number, calibration = site_calibration(site, worker, on_progress)
    from_tracks, from_routes = (
        list(examples_of(site, vehicles, worker, on_progress))
        for vehicles in (track_views(site, worker, on_progress), routes)
    )
    job = partial(_learn, calibration.sample, [*from_tracks, *from_routes])
    learned = worker.run(job, lambda _: on_progress(Progress("Learning, and testing the result")))
    if learned is None:
        return Adaptation(len(from_tracks), len(from_routes), None, number)
    sample, verdict = learned
    if verdict.is_better:
        number = site.add_calibration(worker.identity, sample.to_bytes())
    return Adaptation(len(from_tracks), len(from_routes), verdict, number)


def adaptation_text(adaptation: Adaptation) -> str:
    found = count(adaptation.tracks, "passing vehicle")
    found += f" and {count(adaptation.routes, 'confirmed route')}"
    verdict = adaptation.verdict
    if verdict is None:
        return (
            f"Nothing changed. Tracer found {found}. To learn from some and test on others, it "
            f"needs at least {FEWEST_EXAMPLES} that look unlike each other. Add or index more "
            "footage, and try again."
        )
    outcome = (
        "Adapted. Later searches use what was learned, and earlier results stay as they are."
        if verdict.is_better
        else "Nothing changed. What Tracer learned was not clearly better, so it was not kept."
    )
    return (
        f"{outcome}\n\nTracer found {found}. It learned from {verdict.learned_from:,} of these, "
        f"and was tested on {verdict.held_out:,} others."
    )


def measured_rows(verdict: Verdict) -> list[tuple[str, str, str]]:
    """What was measured, and its value without and with what was learned."""
    before, after = verdict.before, verdict.after
    return [
        ("Right vehicle ranked first", f"{before.first:.0%}", f"{after.first:.0%}"),
        ("Misplaced confidence (lower is better)", f"{before.error:.2f}", f"{after.error:.2f}"),
    ]


def _confirmed_routes(site: Site, path: Path) -> list[Views]:
    case = Case(path)
    if case.site_id != site.id:
        raise TracerError(
            f"The case {path} belongs to another site than {site.folder}. Leave it out."
        )
    return route_views(case.trajectories(rounds=False))


def _learn(
    sample: SiteSample, examples: Sequence[Example], _: Vision
) -> tuple[SiteSample, Verdict] | None:
    return adapt(sample, examples)
