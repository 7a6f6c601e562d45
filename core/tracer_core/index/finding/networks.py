"""PVSS's space-time network F and fusion G, run in numpy."""

import io
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass

import numpy as np

from tracer_core.index.finding.spacetime import HORIZON_S, gap_s
from tracer_core.model.network import Visit
from tracer_core.model.picture import Floats

HIDDEN = 64
# History holds whole trips only. F must not rule out the vehicle that parks and drives on later.
MOST_LOGIT = 3.0


def inputs_of(distances_m: Floats, gaps_s: Floats) -> Floats:
    """F's two inputs, on scales where both run from about -1 to 1."""
    space = np.log1p(np.asarray(distances_m) / 50) / 2 - 1
    return np.column_stack([space, np.log1p(np.clip(gaps_s, 0, HORIZON_S) / 5) / 2.4 - 1])


@dataclass(frozen=True, eq=False)
class Networks:
    """Both give the value before their sigmoid, which ranks alike and does not saturate."""

    hidden: Floats
    hidden_bias: Floats
    output: Floats
    output_bias: Floats
    fusion: Floats
    fusion_bias: Floats

    def space_time(self, distances_m: Floats, gaps_s: Floats) -> Floats:
        hidden = np.maximum(inputs_of(distances_m, gaps_s) @ self.hidden.T + self.hidden_bias, 0)
        return np.asarray(hidden @ self.output[0] + self.output_bias).clip(-MOST_LOGIT, MOST_LOGIT)

    def scores(
        self,
        distance_m: Callable[[str, str], float],
        visual: Floats,
        origin: Visit,
        others: Sequence[Visit],
    ) -> Floats:
        distances_m = np.array([distance_m(origin.camera, other.camera) for other in others])
        space_time = self.space_time(distances_m, np.array([gap_s(origin, o) for o in others]))
        return np.asarray(np.column_stack([visual, space_time]) @ self.fusion[0] + self.fusion_bias)

    def to_bytes(self) -> bytes:
        file = io.BytesIO()
        np.savez(file, **asdict(self))
        return file.getvalue()

    @classmethod
    def from_bytes(cls, blob: bytes) -> "Networks":
        with np.load(io.BytesIO(blob), allow_pickle=False) as arrays:
            return cls(**arrays)
