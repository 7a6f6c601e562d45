"""The `oracle` policy: told the truth, it reads one frame for each sighting."""

from collections.abc import Generator

from tracer_core.bench.search.scene import Scene
from tracer_core.model.events import (
    Belief,
    Candidate,
    CandidateWeighed,
    Event,
    HitProposed,
    Option,
    Query,
)
from tracer_core.routes.network import RouteNetwork
from tracer_core.search.examiner import Examiner
from tracer_core.search.policy import Ending

NO_BARS = Belief((), 0.0, 0.0)


class Oracle:
    def __init__(
        self, query: Query, examiner: Examiner, network: RouteNetwork, scene: Scene
    ) -> None:
        self._examiner, self._scene = examiner, scene

    def run(self) -> Generator[Event, None, Ending]:
        yield self._examiner.end_round(1, "Looking at the query.", NO_BARS)
        for number, visit in enumerate(self._scene.wanted, 1):
            if sighting := visit.first_sighting():
                self._examiner.examine([sighting.moment])
                yield self._examiner.end_round(number, "Looking where the vehicle is.", NO_BARS)
                yield CandidateWeighed(Candidate(number, sighting, (sighting,), 1.0, 1.0))
                yield HitProposed(Option(number, 1.0), ())
        return Ending("The truth lists no later sighting.")
