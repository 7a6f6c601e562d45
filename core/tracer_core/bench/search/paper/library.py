"""The networks of the experiments, and their trained predictors, made once and kept in a folder."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec
import numpy as np

from tracer_core.bench.search.arena import train
from tracer_core.bench.search.dataset import Dataset, split
from tracer_core.model.errors import TracerError
from tracer_core.model.progress import OnProgress
from tracer_core.routes.lstm import LstmWeights
from tracer_core.routes.predictor import Predictor
from tracer_core.routes.selection import PredictorKind, build_predictor
from tracer_core.simulate.networks import (
    DEFAULT_SKEW,
    Grid,
    TrafficRecord,
    simulate_traffic,
    traffic_from_traces,
)
from tracer_core.site.links import link_graph


@dataclass(frozen=True)
class Network:
    """Files are named within the data folder. `kept` thins the cameras to that many, at random."""

    name: str
    roads: str | Grid
    trips: int = 0
    traces: str | None = None
    cameras: int | None = None
    skew: float = DEFAULT_SKEW
    kept: int | None = None

    @property
    def is_town(self) -> bool:
        return self.cameras is None

    @property
    def whole(self) -> "Network":
        return replace(self, kept=None)

    @property
    def files(self) -> list[str]:
        return [file for file in (self.roads, self.traces) if isinstance(file, str)]


# Four fifths of these trips are the training trips of the paper's Table II; the city's, Beijing's.
TOWN05 = Network("Town05", "towns/Town05.xodr", trips=2873)
TOWN07 = Network("Town07", "towns/Town07.xodr", trips=2630)
PORTO = Network("Porto", "porto/roads_overpass.json", traces="porto/taxi_trips.csv", cameras=200)
CITY = Network("City", Grid(15, 14), trips=8864, cameras=200)
NETWORKS = (TOWN05, TOWN07, PORTO, CITY)


@dataclass(frozen=True)
class _Taught:
    best: PredictorKind
    weights: bytes


@dataclass(frozen=True)
class Library:
    data: Path
    cache: Path
    seed: int

    def require(self, network: Network) -> None:
        for file in network.files:
            if not (self.data / file).is_file() and not self._file(network.whole, "trips").exists():
                raise TracerError(f"{self.data} has no {file}, which {network.name} is made from.")

    def traffic(self, network: Network, on_progress: OnProgress) -> TrafficRecord:
        def make() -> bytes:
            return msgspec.msgpack.encode(self._make_traffic(network, on_progress))

        blob = self._cached(self._file(network.whole, "trips"), make)
        return msgspec.msgpack.decode(blob, type=TrafficRecord)

    def dataset(self, network: Network, on_progress: OnProgress) -> Dataset:
        record = self.traffic(network, on_progress)
        cameras = record.site_map.cameras
        rows = np.random.default_rng(self.seed).permutation(len(cameras))[: network.kept]
        kept = {cameras[row].id: cameras[row] for row in sorted(rows)}
        visits = (visit for visit in record.visits if visit.camera in kept)
        return split(list(kept.values()), visits, self.seed)

    def predictor(
        self,
        network: Network,
        dataset: Dataset,
        kind: PredictorKind | None,
        on_progress: OnProgress,
    ) -> Predictor:
        """With no `kind`, the one that the site would choose."""

        def make() -> bytes:
            training = train(dataset, on_progress)
            if training.weights is None:
                raise TracerError(f"{network.name} has too few trips to train the LSTM on.")
            return msgspec.msgpack.encode(_Taught(training.best.kind, training.weights.to_bytes()))

        blob = self._cached(self._file(network, "predictors"), make)
        taught = msgspec.msgpack.decode(blob, type=_Taught)
        weights = LstmWeights.from_bytes(taught.weights)
        links = link_graph(dataset.map)
        return build_predictor(kind or taught.best, links, dataset.training, weights)

    def _make_traffic(self, network: Network, on_progress: OnProgress) -> TrafficRecord:
        roads = self.data / network.roads if isinstance(network.roads, str) else network.roads
        if network.traces:
            assert isinstance(roads, Path) and network.cameras
            traces = self.data / network.traces
            return traffic_from_traces(traces, roads, network.cameras, on_progress)
        return simulate_traffic(
            roads,
            trips=network.trips,
            skew=network.skew,
            seed=self.seed,
            cameras=network.cameras,
            on_progress=on_progress,
        )

    def _file(self, network: Network, suffix: str) -> Path:
        size = network.kept or "all"
        return self.cache / f"{network.name}-skew{network.skew}-{size}-seed{self.seed}.{suffix}"

    def _cached(self, file: Path, make: Callable[[], bytes]) -> bytes:
        if not file.exists():
            draft = file.with_name(f"{file.name}.part")
            draft.write_bytes(make())
            draft.replace(file)
        return file.read_bytes()
