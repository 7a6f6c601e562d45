"""`naive` and `pp`: every camera, with no regard to links, each until the vehicle shows in it."""

from collections.abc import Generator, Sequence

from tracer_core.model.events import Event, Query
from tracer_core.model.recording import Span
from tracer_core.routes.network import RouteNetwork
from tracer_core.search.examiner import Examiner
from tracer_core.search.policy import Ending
from tracer_core.search.published.reader import Match, Reader
from tracer_core.search.published.reports import bars, gave_up
from tracer_core.search.published.settings import Settings, default_horizon_s, default_settings

PROXY_STEP_S = 0.5  # longer skips more of an empty road, and more vehicles that pass quickly


class Scan:
    """All cameras advance together, so the scan can end one horizon after its last hit.

    `screens` makes it `pp`, which skips frames that a proxy calls empty. The proxy is the
    detector itself, on two frames a second; those frames count.
    """

    def __init__(
        self,
        query: Query,
        examiner: Examiner,
        network: RouteNetwork,
        screens: bool,
        settings: Settings | None = None,
    ) -> None:
        self._query, self._examiner, self._network = query, examiner, network
        self._screens, self._settings = screens, settings or default_settings(network)
        self._reader = Reader(examiner, self._settings)
        self._unseen = [c for c in network.cameras if c != query.sighting.moment.camera]

    def run(self) -> Generator[Event, None, Ending]:
        last = self._query.sighting.moment
        horizon_s = self._query.scope.horizon_s or default_horizon_s(self._network, last.camera)
        window = Span(last.time_s, last.time_s)
        yield from self._report("Starting on every camera.", window)
        while self._unseen and window.end_s < last.time_s + horizon_s:
            end_s = min(window.end_s + self._settings.window_s, last.time_s + horizon_s)
            window = Span(window.end_s, end_s)
            for camera in list(self._unseen):
                if match := (yield from self._read(camera, window)):
                    yield from self._reader.propose(match)
                    self._unseen.remove(camera)
                    last = max(last, match.view.moment, key=lambda moment: moment.time_s)
        if not self._unseen:
            return Ending("Every camera has a sighting. This method looks for no second one.")
        name = self._network.cameras[last.camera].name
        return gave_up("the cameras without a sighting", name, horizon_s)

    def _read(self, camera: str, window: Span) -> Generator[Event, None, Match | None]:
        reason = f"Reading the frames of {self._network.cameras[camera].name} in order."
        for times_s in self._reader.rounds(camera, window):
            read = self._screened_match if self._screens else self._reader.first_match
            match = read(camera, times_s)
            yield from self._report(reason, window)
            if match:
                return match
        return None

    def _screened_match(self, camera: str, times_s: Sequence[float]) -> Match | None:
        steps: dict[float, list[float]] = {}
        for time_s in times_s:
            steps.setdefault((time_s - times_s[0] + 1e-3) // PROXY_STEP_S, []).append(time_s)
        for step_s in steps.values():
            is_busy = any(map(self._examiner.views, self._reader.read(camera, step_s[:1])))
            if is_busy and (match := self._reader.first_match(camera, step_s)):
                return match
        return None

    def _report(self, reason: str, window: Span) -> Generator[Event, None, None]:
        unseen = self._unseen
        belief = bars({c: 1 / len(unseen) for c in unseen}, dict.fromkeys(unseen, window))
        yield self._examiner.end_round(len(self._network.cameras) - len(unseen), reason, belief)
