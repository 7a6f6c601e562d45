"""Every policy on one dataset's held-out trips, on equal terms."""

from collections.abc import Sequence
from functools import cached_property, partial

from tracer_core.bench.search.dataset import Dataset
from tracer_core.bench.search.oracle import Oracle
from tracer_core.bench.search.runs import Run, events_of, judge
from tracer_core.bench.search.scene import Conditions, Scene
from tracer_core.bench.search.scores import Score, score
from tracer_core.bench.search.tuning import Tuner, frame_by_frame
from tracer_core.model.errors import TracerError
from tracer_core.model.progress import OnProgress, Progress, ignore_progress
from tracer_core.routes.network import RouteNetwork
from tracer_core.routes.predictor import Predictor
from tracer_core.routes.selection import Training, train_predictors
from tracer_core.search.policies import POLICIES
from tracer_core.search.policy import PolicyFactory
from tracer_core.search.published.scan import Scan
from tracer_core.search.published.schedule import GRAPH, SPATULA, TRACER
from tracer_core.search.published.settings import Settings
from tracer_core.search.published.traversal import Traversal
from tracer_core.site.links import link_graph

NO_HISTORY, STRIDED, ORACLE = "belief-no-history", "tracer-strided", "oracle"
CONTENDERS = (*POLICIES, NO_HISTORY, STRIDED, ORACLE)
_STRATEGIES = {"tracer": TRACER, STRIDED: TRACER, "spatula": SPATULA, "graph": GRAPH}


def train(dataset: Dataset, on_progress: OnProgress = ignore_progress) -> Training:
    return train_predictors(link_graph(dataset.map), dataset.training, dataset.seed, on_progress)


def check_contenders(names: Sequence[str]) -> None:
    for name in names:
        if name not in CONTENDERS:
            raise TracerError(f"There is no policy {name!r}. Choose from: {', '.join(CONTENDERS)}.")


class Arena:
    """`belief` and `tracer` share the predictor. `settings` holds what has been tuned so far."""

    def __init__(self, dataset: Dataset, predictor: Predictor | None) -> None:
        self.dataset, self._predictor = dataset, predictor
        self.settings: dict[tuple[str, Conditions], Settings] = {}

    @cached_property
    def network(self) -> RouteNetwork:
        return RouteNetwork(self.dataset.map, self.dataset.history, self._predictor)

    def runs(
        self,
        name: str,
        conditions: Conditions,
        queries: int,
        on_progress: OnProgress = ignore_progress,
    ) -> list[Run]:
        dataset = self.dataset
        network = RouteNetwork(dataset.map) if name == NO_HISTORY else self.network
        scenes = dataset.scenes(dataset.held_out, queries, conditions)
        runs: list[Run] = []
        while scenes:  # each is let go once run, with all the traffic that it has drawn
            on_progress(Progress(f"Running {name}", len(runs) / (len(runs) + len(scenes))))
            scene = scenes.pop(0)
            events = events_of(scene, self._policy(name, scene), network, dataset.horizon_s)
            runs.append(judge(scene, events, with_bars=name in ("belief", NO_HISTORY)))
        return runs

    def _policy(self, name: str, scene: Scene) -> PolicyFactory:
        if name in _STRATEGIES:
            settings = self.tuned(name, scene.conditions)
            return partial(Traversal, strategy=_STRATEGIES[name], settings=settings)
        if name in ("naive", "pp"):
            return partial(Scan, screens=name == "pp", settings=self._scanning(scene.conditions))
        return partial(Oracle, scene=scene) if name == ORACLE else POLICIES["belief"]

    def _scanning(self, conditions: Conditions) -> Settings:
        """Only the threshold matters to a scan. It borrows that of `graph`, which reads most."""
        if conditions.erring_matcher:
            return self.tuned("graph", conditions)
        return frame_by_frame(self.network)

    def tuned(self, name: str, conditions: Conditions) -> Settings:
        if (name, conditions) not in self.settings:
            tuner = Tuner(self.dataset, self.network, _STRATEGIES[name], conditions)
            self.settings[name, conditions] = (
                tuner.strided(self.tuned("tracer", conditions))
                if name == STRIDED
                else tuner.tuned()
            )
        return self.settings[name, conditions]


def compare_policies(
    dataset: Dataset,
    names: Sequence[str],
    conditions: Conditions,
    queries: int,
    on_progress: OnProgress = ignore_progress,
) -> dict[str, Score]:
    predicts = {"belief", "tracer", STRIDED} & set(names)
    arena = Arena(dataset, train(dataset, on_progress).best.predictor if predicts else None)
    return {name: score(arena.runs(name, conditions, queries, on_progress)) for name in names}
