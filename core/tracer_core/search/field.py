"""The belief that no probe has yet explained, over arrival time and time in view at one camera."""

from collections.abc import Sequence

import numpy as np

from tracer_core.model.picture import Floats
from tracer_core.model.recording import Span
from tracer_core.search.forecast import DWELL_SHARES, Forecast

MISS_RATE = 0.2  # how often one frame fails to show a vehicle that is in view
FINEST_STEP_S = 0.1
MOST_STEPS = 4000
CURVE_POINTS = 48


class CameraField:
    """`mass[d, i]` is the belief that the vehicle arrives in step i and stays for class d."""

    def __init__(
        self, camera: str, forecasts: Sequence[tuple[float, Forecast]], spans: Sequence[Span]
    ) -> None:
        legs = [(weight, f, leg) for weight, f in forecasts for leg in f.legs.get(camera, ())]
        dwells_s = legs[0][1].dwells_s[camera]
        start_s = min(f.left_s for _, f, _ in legs)
        length_s = max(f.left_s + leg.horizon_s for _, f, leg in legs) - start_s
        self._step_s = max(FINEST_STEP_S, float(dwells_s[0]) / 4, length_s / MOST_STEPS)
        edges_s = start_s + self._step_s * np.arange(int(length_s / self._step_s) + 2)
        self.times_s = edges_s[1:]
        arrivals = sum(
            weight * leg.probability * np.diff(leg.arrived(edges_s - f.left_s))
            for weight, f, leg in legs
        )
        bounds_s = [bound for span in spans for bound in (span.start_s, span.end_s)]
        self._open = np.searchsorted(bounds_s, self.times_s, side="right") % 2 == 1
        self._mass = np.outer(DWELL_SHARES, arrivals * self._open)
        self._stays = np.maximum(np.round(dwells_s / self._step_s), 1).astype(int)
        self._covered: Floats | None = None

    @property
    def total(self) -> float:
        return float(self._mass.sum())

    @property
    def covered(self) -> Floats:
        """At each of `times_s`, the belief that a probe there would test."""
        if self._covered is None:
            arrived = self._mass.cumsum(axis=1)
            covered = arrived.sum(axis=0)
            for row, stay in zip(arrived, self._stays, strict=True):
                covered[stay:] -= row[:-stay]
            self._covered = covered * self._open
        return self._covered

    def covered_at(self, times_s: Floats) -> Floats:
        return np.interp(times_s, self.times_s, self.covered, left=0.0, right=0.0)

    def discount(self, time_s: float) -> None:
        """Take in a probe: the vehicle is there only if it is a detection, or was missed."""
        step = round((time_s - float(self.times_s[0])) / self._step_s)
        if step >= 0:
            for row, stay in zip(self._mass, self._stays, strict=True):
                row[max(step - stay + 1, 0) : step + 1] *= MISS_RATE
            self._covered = None

    def close(self, time_s: float) -> None:
        """Plan no more probes at this step: it has no frame left to examine."""
        self._open[np.abs(self.times_s - time_s).argmin()] = False
        self._covered = None

    def curve(self, total: float) -> tuple[Span, tuple[float, ...]]:
        """`covered` as a share of `total`, over the stretch that holds nearly all of it."""
        running = self.covered.cumsum()
        first, last = self.times_s[np.searchsorted(running, running[-1] * np.array([0.002, 0.97]))]
        shares = self.covered_at(np.linspace(first, last, CURVE_POINTS)) / total
        return Span(float(first), float(last)), tuple(shares.round(4).tolist())
