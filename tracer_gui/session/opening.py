"""Reading all that the window needs from a case, before it shows it. This blocks."""

from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from tracer_core.model.errors import TracerError
from tracer_core.model.map_layout import MapLayout, lay_out
from tracer_core.model.picture import Box
from tracer_core.model.progress import OnProgress, Progress
from tracer_core.model.recording import Moment, Span
from tracer_core.model.route import candidates_of, waypoints_of
from tracer_core.model.trajectory import Trajectory
from tracer_core.workflow.demo import prepare_demo
from tracer_core.workflow.investigation import Investigation
from tracer_core.workflow.recent import remember_case
from tracer_gui.look.map_background import backdrop_image
from tracer_gui.session.frames import crop_image

_MARGIN_S = 5.0


@dataclass(frozen=True)
class OpenCase:
    """The demo suggests a first vehicle to click, and a new case may have a `tip` to show."""

    investigation: Investigation
    trajectories: list[Trajectory]
    layout: MapLayout
    extent: Span
    first_frame: Moment | None = None
    first_box: Box | None = None
    tip: str = ""


def open_demo(on_progress: OnProgress) -> OpenCase:
    demo = prepare_demo(on_progress)
    case = open_case(demo.case_path, on_progress)
    # Without the hint's frame the demo is still usable, and the pane will say what is wrong.
    with suppress(TracerError), case.investigation.playback() as playback:
        moment = playback.locate(demo.camera, demo.time_s)
        return replace(case, first_frame=moment, first_box=demo.box)
    return case


def open_case(path: Path, on_progress: OnProgress) -> OpenCase:
    on_progress(Progress("Opening the case"))
    investigation = Investigation.open(path)
    try:
        trajectories = investigation.trajectories()
        for trajectory in trajectories:
            _decode_crops(trajectory)
        layout = lay_out(investigation.map)
        backdrop_image(investigation.map.plan.backdrop)  # so that painting finds it ready
        on_progress(Progress("Opening the case"))
        remember_case(path)
    except BaseException:
        investigation.close()
        raise
    return OpenCase(investigation, trajectories, layout, _extent(investigation, trajectories))


def _decode_crops(trajectory: Trajectory) -> None:
    """All that a card can show, so that painting finds them ready."""
    shown = list(candidates_of(trajectory, trajectory.ended.closest if trajectory.ended else ()))
    for waypoint in waypoints_of(trajectory):
        crop_image(waypoint.sighting.crop_jpeg)
        shown += waypoint.runners_up
    for candidate in shown:
        crop_image(candidate.sighting.crop_jpeg)


def _extent(investigation: Investigation, trajectories: list[Trajectory]) -> Span:
    """All the footage or, where the site is gone, all that the searches looked at."""
    spans = [span for spans in investigation.spans.values() for span in spans]
    if spans:
        return Span(min(span.start_s for span in spans), max(span.end_s for span in spans))
    times_s = [each.query.sighting.moment.time_s for each in trajectories] + [
        probe.moment.time_s
        for trajectory in trajectories
        for round_ in trajectory.rounds
        for probe in round_.probes
    ]
    return Span(min(times_s, default=0.0) - _MARGIN_S, max(times_s, default=0.0) + _MARGIN_S)
