"""Choosing the frames that test the most belief for their cost."""

from collections.abc import Iterable, Sequence

import numpy as np

from tracer_core.model.recording import Moment, Span
from tracer_core.search.examiner import Examiner
from tracer_core.search.field import CameraField
from tracer_core.search.forecast import Forecast

MOST_PROBES = 8
# A round stops growing once its probes cover this share of the belief: any of them may end the
# hop and waste the rest.
ROUND_SHARE = 0.06
KEYFRAME_REACH_S = 1.5
SWEEP_REACH_S = 0.45
SWEPT_CAMERA_SHARE = 0.002
LEAST_YIELD = 5e-5  # a frame that tests less of the prior is not worth reading, short of a sweep


class Planner:
    """Holds a field per camera, with every frame that the query has examined taken in."""

    def __init__(self, forecasts: Sequence[Forecast], examiner: Examiner, sweep: bool) -> None:
        self._examiner = examiner
        cameras = dict.fromkeys(camera for forecast in forecasts for camera in forecast.legs)
        self.fields = {camera: CameraField(camera, forecasts) for camera in cameras}
        self._sweep = sweep
        self._planned = [
            camera
            for camera, field in self.fields.items()
            if field.total >= (SWEPT_CAMERA_SHARE if sweep else LEAST_YIELD)
        ]
        for camera in self.fields:
            self._take_in(camera, [moment.time_s for moment in examiner.by_camera[camera]])

    @property
    def unexamined(self) -> float:
        return sum(field.total for field in self.fields.values())

    def take_in(self, moments: Iterable[Moment]) -> None:
        """For frames that were examined without being planned here."""
        for moment in moments:
            if moment.camera in self.fields:
                self._take_in(moment.camera, [moment.time_s])

    def plan(self, total: float, settled: float) -> list[Moment]:
        """Greedily, each probe taken in as if it will show nothing, until `settled` is left."""
        probes: list[Moment] = []
        enough = max(self.unexamined - ROUND_SHARE * total, settled)
        while self._planned and len(probes) < MOST_PROBES and self.unexamined > enough:
            camera = max(self._planned, key=lambda camera: self.fields[camera].peak)
            if self.fields[camera].peak <= (0.0 if self._sweep else LEAST_YIELD):
                break
            if moment := self._best_frame(camera, probes):
                self.take_in([moment])
                probes.append(moment)
        return probes

    def _take_in(self, camera: str, times_s: Sequence[float]) -> None:
        self.fields[camera].discount(times_s, self._examiner.miss_rate(camera))
        if self._sweep:
            self.fields[camera].close(times_s, SWEEP_REACH_S)

    def _best_frame(self, camera: str, planned: Sequence[Moment]) -> Moment | None:
        """Near the camera's peak, the new frame that covers most belief for its cost."""
        field, world = self.fields[camera], self._examiner.world
        peak_s = field.peak_time_s
        near = Span(peak_s - KEYFRAME_REACH_S, peak_s + KEYFRAME_REACH_S)
        times_s, costs = world.frames(camera, near)
        covered = field.covered_at(times_s)
        for index in np.argsort(-covered / costs, kind="stable"):
            if covered[index] >= field.peak / 4:
                moment = world.locate(camera, float(times_s[index]))
                if moment and moment not in self._examiner and moment not in planned:
                    return moment
        field.close([peak_s])
        return None
