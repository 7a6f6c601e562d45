"""The TRACER paper's LSTM, run with NumPy so that a search never imports torch."""

import io
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from tracer_core.model.picture import Floats
from tracer_core.model.trips import Trip
from tracer_core.routes.predictor import PRIOR_TRIPS, NGram

if TYPE_CHECKING:
    import networkx as nx

# Left to the counts at the least, so that no link is ruled out and a move first seen after
# training is still offered.
COUNTED_SHARE = 0.02
MOST_CACHED_PATHS = 10_000  # about 2 kB each
TRAINING_STAGE = "Learning routes from history"

_State = tuple[Floats, Floats]  # hidden, cell


@dataclass(frozen=True, eq=False)
class LstmWeights:
    """Rows follow `cameras`. Outputs have one more, the last, for "no camera".

    Gates are in torch's order: input, forget, cell, output.
    """

    cameras: NDArray[np.str_]
    visits: Floats  # how much training saw of each camera
    moves: NDArray[np.intp]  # rows of (camera, output): the neighbours that the softmax is over
    embedding: Floats
    input_weights: Floats
    hidden_weights: Floats
    gate_bias: Floats
    output_weights: Floats
    output_bias: Floats

    def to_bytes(self) -> bytes:
        file = io.BytesIO()
        np.savez(file, **vars(self))
        return file.getvalue()

    @classmethod
    def from_bytes(cls, blob: bytes) -> "LstmWeights":
        """Raises ValueError if the bytes are anything else."""
        try:
            with np.load(io.BytesIO(blob), allow_pickle=False) as arrays:
                return cls(**arrays)
        except (ValueError, TypeError, EOFError, zipfile.BadZipFile) as error:
            raise ValueError("its weights cannot be read") from error


class Lstm:
    """The network's answer, shrunk toward the n-gram's at cameras that training seldom saw."""

    def __init__(
        self, links: "nx.DiGraph[str]", trips: Iterable[Trip], weights: LstmWeights
    ) -> None:
        self.weights = weights
        self._counted = NGram(links, trips)
        self._cameras: list[str] = weights.cameras.tolist()
        self._rows = {camera: row for row, camera in enumerate(self._cameras)}
        self._input_gates = weights.embedding @ weights.input_weights.T + weights.gate_bias
        self._outputs: list[list[int]] = [[] for _ in self._cameras]
        for row, output in sorted(weights.moves.tolist()):
            self._outputs[row].append(output)
        self._states: dict[tuple[str, ...], _State] = {}

    def next_cameras(self, path: Sequence[str]) -> Mapping[str, float]:
        visits = float(self.weights.visits[self._rows[path[-1]]])
        counted_share = max(COUNTED_SHARE, PRIOR_TRIPS / (PRIOR_TRIPS + visits))
        shares = {c: p * counted_share for c, p in self._counted.next_cameras(path).items()}
        for camera, share in self.network_output(path).items():
            shares[camera] = shares.get(camera, 0.0) + share * (1 - counted_share)
        return shares

    def network_output(self, path: Sequence[str]) -> dict[str, float]:
        """The softmax over the last camera's neighbours, before any shrinking."""
        hidden, _ = self._state(tuple(path))
        outputs = self._outputs[self._rows[path[-1]]]
        logits = self.weights.output_weights[outputs] @ hidden + self.weights.output_bias[outputs]
        odds = np.exp(logits - logits.max(), dtype=float)
        shares = (odds / odds.sum()).tolist()
        return {self._cameras[row]: p for row, p in zip(outputs[:-1], shares[:-1], strict=True)}

    def _state(self, path: tuple[str, ...]) -> _State:
        if len(self._states) > MOST_CACHED_PATHS:
            self._states = {}  # not cleared, as another thread may be reading it
        states, known = self._states, len(path)
        while known and path[:known] not in states:
            known -= 1
        zeros = np.zeros(self.weights.hidden_weights.shape[1], np.float32)
        state = states.get(path[:known], (zeros, zeros))
        for length in range(known + 1, len(path) + 1):
            states[path[:length]] = state = self._step(state, path[length - 1])
        return state

    def _step(self, state: _State, camera: str) -> _State:
        hidden, cell = state
        gates = self._input_gates[self._rows[camera]] + self.weights.hidden_weights @ hidden
        gates = gates.reshape(4, -1)
        admit, keep, _, emit = 0.5 + 0.5 * np.tanh(gates / 2)  # a sigmoid that cannot overflow
        cell = keep * cell + admit * np.tanh(gates[2])
        return emit * np.tanh(cell), cell
