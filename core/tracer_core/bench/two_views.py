"""Trials on real video: a clip cut into two views, and the vehicles that pass both."""

import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from tracer_core.bench.trials import Passage, Scores, Trial, run_trials_on
from tracer_core.bench.two_views_cut import START, checked_views, cut
from tracer_core.bench.two_views_truth import VehiclePath, detect_densely, vehicle_paths
from tracer_core.model.errors import TracerError
from tracer_core.model.picture import Box
from tracer_core.model.progress import OnProgress, Progress
from tracer_core.site.create import SiteSources, create_site
from tracer_core.site.queries import QueryRow
from tracer_core.site.store import Site

LEAST_VISIBLE = 0.5
EDGE_PX = 4
LEAST_FRAMES = 3  # of those labelled, so about a quarter of a second


@dataclass(frozen=True)
class _Visit:
    """By wall time: the vehicle's box in the view's own pixels, and the share of it in view."""

    camera: str
    view: Box
    boxes: Mapping[float, Box]
    visible: Mapping[float, float]

    @property
    def plain_times_s(self) -> list[float]:
        return [time_s for time_s, share in self.visible.items() if share >= LEAST_VISIBLE]

    @property
    def clearest_s(self) -> float:
        """When an analyst would click: at its largest, and clear of the edges if it ever is."""
        return max(self.plain_times_s, key=lambda t: (self._is_whole(t), self.boxes[t].area))

    def _is_whole(self, time_s: float) -> bool:
        box, view = self.boxes[time_s], self.view
        return min(box.x1, box.y1, view.width - box.x2, view.height - box.y2) >= EDGE_PX


def run_two_views(
    video: Path, first: Box, second: Box, backward: bool, keep: Path | None, on_progress: OnProgress
) -> Scores:
    """The cameras have no position, links or history. `keep` gets the footage, site and case."""
    views = checked_views(video, first, second)
    if keep and keep.exists():
        raise TracerError(f"{keep} already exists. Name a new folder.")
    trials = two_view_trials(vehicle_paths(detect_densely(video, on_progress)), views, backward)
    if not trials:
        raise TracerError(f"No vehicle in {video} passes both views. Choose two on the same road.")
    with tempfile.TemporaryDirectory(prefix="tracer-bench-") as scratch:
        folder = keep or Path(scratch)
        on_progress(Progress("Cutting the video"))
        cut(video, views, folder / "footage")
        create_site(folder / "site", SiteSources(None, footage=folder / "footage"), on_progress)
        site = Site.open(folder / "site")
        return run_trials_on(site, folder / "trials.tracer", trials, on_progress)


def two_view_trials(
    paths: Sequence[VehiclePath], views: Mapping[str, Box], backward: bool = False
) -> list[Trial]:
    """Each vehicle is clicked in the view it passes first, or if `backward` in the other."""
    trials: list[Trial] = []
    for path in paths:
        visits = [_visit(path, camera, view) for camera, view in views.items()]
        if all(len(visit.plain_times_s) >= LEAST_FRAMES for visit in visits):
            clicked, sought = sorted(visits, key=lambda v: v.plain_times_s[0], reverse=backward)
            time_s = clicked.clearest_s
            query = QueryRow(f"v{len(trials) + 1}", clicked.camera, time_s, clicked.boxes[time_s])
            passages = (Passage.along(v.camera, v.boxes, expected=v is sought) for v in visits)
            trials.append(Trial(query, tuple(passages)))
    return trials


def _visit(path: VehiclePath, camera: str, view: Box) -> _Visit:
    boxes, visible = {}, {}
    for offset_s, box in path.items():
        inside = Box(
            max(box.x1 - view.x1, 0),
            max(box.y1 - view.y1, 0),
            min(box.x2 - view.x1, view.width),
            min(box.y2 - view.y1, view.height),
        )
        if inside.width > 0 and inside.height > 0:
            time_s = START.timestamp() + offset_s
            boxes[time_s], visible[time_s] = inside, inside.area / box.area
    return _Visit(camera, view, boxes, visible)
