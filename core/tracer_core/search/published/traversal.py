"""`tracer`, `spatula` and `graph`: from camera to neighbouring camera, a window at a time."""

from collections.abc import Generator
from random import Random

from tracer_core.model.events import Event, Query
from tracer_core.model.recording import Span
from tracer_core.routes.network import RouteNetwork
from tracer_core.search.examiner import Examiner
from tracer_core.search.policy import Ending
from tracer_core.search.published.reader import Match, Reader
from tracer_core.search.published.reports import bars, gave_up
from tracer_core.search.published.schedule import Schedule, Strategy
from tracer_core.search.published.settings import Settings, default_horizon_s, default_settings


class Traversal:
    """Forward only, whatever the query's scope."""

    def __init__(
        self,
        query: Query,
        examiner: Examiner,
        network: RouteNetwork,
        strategy: Strategy,
        settings: Settings | None = None,
    ) -> None:
        self._query, self._examiner, self._network = query, examiner, network
        self._strategy, self._settings = strategy, settings or default_settings(network)
        self._reader = Reader(examiner, self._settings)
        self._random = Random(query.seed)

    def run(self) -> Generator[Event, None, Ending]:
        last, network = self._query.sighting.moment, self._network
        path = [last.camera]
        while True:
            horizon_s = self._query.scope.horizon_s or default_horizon_s(network, last.camera)
            ahead = Span(last.time_s, last.time_s + horizon_s)
            schedule = Schedule(
                self._strategy, self._settings, network, self._examiner.world, path, ahead
            )
            match = yield from self._hop(len(path), last.camera, schedule)
            if match is None:
                return gave_up("the next cameras", network.cameras[last.camera].name, horizon_s)
            yield from self._reader.propose(match)
            last = match.view.moment
            path.append(last.camera)

    def _hop(self, hop: int, here: str, schedule: Schedule) -> Generator[Event, None, Match | None]:
        cameras, end_round = self._network.cameras, self._examiner.end_round
        belief = bars(schedule.shares, schedule.upcoming)
        yield end_round(hop, f"Choosing among the cameras after {cameras[here].name}.", belief)
        while schedule.upcoming:
            camera = schedule.sample(self._random)
            reason = f"Reading a window of frames at {cameras[camera].name}."
            rounds = self._reader.rounds(camera, schedule.upcoming[camera]) or [[]]
            for times_s in rounds:
                match = self._reader.first_match(camera, times_s)
                if match is None and times_s is rounds[-1]:
                    schedule.missed(camera)
                    belief = bars(schedule.shares, schedule.upcoming)
                yield end_round(hop, reason, belief)
                if match:
                    return match
        return None
