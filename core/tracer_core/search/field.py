"""The belief that no probe has yet explained, over arrival time and time in view at one camera."""

from collections.abc import Sequence

import numpy as np

from tracer_core.model.picture import Floats
from tracer_core.model.recording import Span
from tracer_core.search.forecast import DWELL_SHARES, Forecast

FINEST_STEP_S, COARSEST_STEP_S = 0.1, 0.5
MOST_STEPS = 30_000
CURVE_POINTS = 32


class CameraField:
    """`mass[d, i]` is the belief that the vehicle arrives in step i and stays for class d.

    Steps run in the search's direction; times going in and out are wall times.
    """

    _outline: tuple[Span, Floats] | None  # the curve, kept until the next change

    def __init__(self, camera: str, forecasts: Sequence[Forecast]) -> None:
        forecasts = [forecast for forecast in forecasts if camera in forecast.legs]
        legs = [(forecast, leg) for forecast in forecasts for leg in forecast.legs[camera]]
        first, dwells_s = forecasts[0], forecasts[0].dwells_s[camera]
        start_s = min(f.origin.onward_s - leg.early_s for f, leg in legs)
        length_s = max(f.origin.onward_s + leg.horizon_s for f, leg in legs) - start_s
        step_s = min(max(float(dwells_s[0]) / 4, FINEST_STEP_S), COARSEST_STEP_S)
        self._side, self._step_s = first.origin.side, max(step_s, length_s / MOST_STEPS)
        edges_s = start_s + self._step_s * np.arange(int(length_s / self._step_s) + 2)
        self._onward_s = edges_s[1:]
        times_s = self._side * edges_s
        shown_by = np.sum(
            [f.trail.probability * f.arrived_by(camera, times_s) for f in forecasts], 0
        )
        elapsed_s = self._onward_s - first.origin.onward_s
        self._open = np.searchsorted(first.footage_s[camera], elapsed_s, side="right") % 2 == 1
        self._mass = np.outer(DWELL_SHARES, np.diff(shown_by) * self._open)
        self._stays = np.maximum(np.round(dwells_s / self._step_s), 1).astype(int)
        self._update()

    @property
    def peak_time_s(self) -> float:
        return self._side * float(self._onward_s[self._covered.argmax()])

    def reaches(self, time_s: float) -> bool:
        return 0 <= self._step(time_s) < len(self._onward_s)

    def covered_at(self, times_s: Floats) -> Floats:
        """The belief that a probe at each time would test."""
        return np.asarray(np.interp(self._side * times_s, self._onward_s, self._covered, 0.0, 0.0))

    def discount(self, times_s: Sequence[float], miss_rate: float) -> None:
        """Take in probes: the vehicle is there only if it is a detection, or was missed."""
        for step in map(self._step, times_s):
            if step >= 0:
                for row, stay in zip(self._mass, self._stays, strict=True):
                    row[max(step - stay + 1, 0) : step + 1] *= miss_rate
        if times_s:
            self._update()

    def close(self, times_s: Sequence[float], reach_s: float = 0.0) -> None:
        """Plan no more probes at these times, or within reach of them."""
        reach = int(reach_s / self._step_s)
        for step in map(self._step, times_s):
            self._open[max(step - reach, 0) : max(step + reach + 1, 0)] = False
        self._update()

    def curve(self, total: float) -> tuple[Span, tuple[float, ...]]:
        """`covered_at` as a share of `total`, over the stretch that holds nearly all of it."""
        if self._outline is None:
            running = self._covered.cumsum()
            steps = np.searchsorted(running, running[-1] * np.array([0.002, 0.97]))
            first_s, last_s = sorted((self._side * self._onward_s[steps]).tolist())
            points = self.covered_at(np.linspace(first_s, last_s, CURVE_POINTS))
            self._outline = Span(first_s, last_s), points
        span, points = self._outline
        return span, tuple((points / total).round(4).tolist())

    def _step(self, time_s: float) -> int:
        return round((self._side * time_s - float(self._onward_s[0])) / self._step_s)

    def _update(self) -> None:
        arrived = self._mass.cumsum(axis=1)
        covered = arrived.sum(axis=0)
        self.total = float(covered[-1])
        for row, stay in zip(arrived, self._stays, strict=True):
            covered[stay:] -= row[:-stay]
        self._covered = np.maximum(covered, 0.0) * self._open
        self.peak = float(self._covered.max())
        self._outline = None
