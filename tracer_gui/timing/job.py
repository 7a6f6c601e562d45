"""An analyst's job in the window: looking about, searching and reviewing."""

import random
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from statistics import median

from tracer_core.bench.overall.figures import Click, Figure, Script
from tracer_core.model.errors import TracerError
from tracer_core.model.events import Outcome
from tracer_core.model.recording import Moment
from tracer_core.model.review import Basis, ReviewState
from tracer_gui.case_screen import CaseScreen
from tracer_gui.session.picking import Marked
from tracer_gui.session.session import Session
from tracer_gui.state.views import View
from tracer_gui.timing.dialogs import dialog_figures, new_case_figure
from tracer_gui.timing.watch import Watch, timed
from tracer_gui.window import MainWindow

_REPEATS = 20
_ZOOMS = (1.5,) * (_REPEATS // 2) + (1 / 1.5,) * (_REPEATS // 2)


class Job:
    def __init__(self, window: MainWindow, script: Script) -> None:
        self._window, self._script = window, script

    @property
    def _screen(self) -> CaseScreen:
        assert self._window.case
        return self._window.case

    @property
    def _session(self) -> Session:
        return self._screen.session

    def figures(self, started_s: float) -> Iterator[Figure]:
        watch, script = Watch(started_s), self._script
        yield watch.until(self._window.isVisible).in_s("Start, to the window")
        watch.until(lambda: self._window.case and self._session.feed.frame)
        yield watch.in_s("Start, to the case's video")
        yield watch.until(lambda: self._session.readiness.device).in_s("Start, to ready to search")
        for name, camera in {name: camera for camera, name in script.videos.items()}.items():
            yield from self._seek(camera, name)
        yield self._play_four_panes()
        yield from self._search(script.clicks[0])
        yield from self._look_about()
        yield from self._review()
        yield from dialog_figures(self._screen, script)
        yield from self._stop_searches(script.clicks[1:])
        yield new_case_figure(self._window, script)

    def _seek(self, camera: str, name: str) -> Iterator[Figure]:
        session = self._session
        span = session.investigation.spans[camera][0]
        step_s = (span.end_s - span.start_s) / _REPEATS
        draw = random.Random(0)
        times_s = [span.start_s + (n + 0.9 * draw.random()) * step_s for n in range(_REPEATS)]
        draw.shuffle(times_s)
        watch = Watch()
        taken_ms = [self._show(camera, time_s).ms for time_s in times_s]
        yield watch.figure(f"Seek in {name}, median", median(taken_ms), "ms")
        yield watch.figure(f"Seek in {name}, slowest", max(taken_ms), "ms")

    def _show(self, camera: str, time_s: float) -> Watch:
        session = self._session
        wanted = self._locate(camera, time_s)
        go = partial(session.player.hold_at, camera, time_s)
        return timed(go, lambda: (frame := session.feed.frame) and frame.moment == wanted)

    def _locate(self, camera: str, time_s: float) -> Moment:
        with self._session.investigation.playback() as playback:
            return playback.require(camera, time_s)

    def _play_four_panes(self) -> Figure:
        session, cameras = self._session, list(self._script.videos)
        player, start_s = session.player, session.investigation.spans[cameras[0]][0].start_s
        player.pane_cameras[:] = cameras
        player.set_pane_count(len(cameras))
        first = {self._locate(camera, start_s) for camera in cameras}
        self._show(cameras[0], start_s).until(lambda: self._on_screen() == first)
        shown: set[Moment] = set()

        def has_played() -> bool:
            shown.update(each for each in self._on_screen() if each.time_s >= start_s)
            return player.time_s >= start_s + self._script.play_s

        watch = timed(partial(player.toggle_play, 1), has_played)
        player.pause()
        player.set_pane_count(1)
        with session.investigation.playback() as playback:
            due = sum(len(playback.frames_between(c, start_s, player.time_s)[0]) for c in cameras)
        return watch.figure("Four panes: frames shown", 100 * len(shown) / due, "%")

    def _on_screen(self) -> set[Moment]:
        return {feed.frame.moment for feed in self._session.feeds if feed.frame}

    def _click(self, click: Click) -> Watch:
        """To the first bars. The pointer has not hovered, so detection is still to do."""
        session = self._session
        searches, moment = session.searches, self._locate(click.camera, click.time_s)
        self._show(click.camera, click.time_s)
        session.picking.mark(Marked(moment, click.box, ""))  # in case the detector misses it
        follow = partial(session.picking.follow_at, moment, *click.box.centre)
        return timed(follow, lambda: not searches.busy or (searches.live and searches.live.rounds))

    def _search(self, click: Click) -> Iterator[Figure]:
        searches = self._session.searches
        watch = self._click(click)
        yield watch.in_ms("Click, to the first bars")
        watch.until(lambda: not searches.busy or (searches.live and searches.live.hits))
        yield watch.in_s("Click, to the first hit")
        yield watch.until(lambda: not searches.busy).in_s("Search, giving up included")
        yield watch.figure("Longest stall in that search", watch.stall_ms, "ms")
        ended = searches.shown.ended if searches.shown else None
        if not ended or ended.outcome is not Outcome.DONE:
            raise TracerError(f"The search did not get to its end. {ended and ended.reason}")

    def _look_about(self) -> Iterator[Figure]:
        screen, replay = self._screen, self._session.replay
        for name, view in (("map", screen.map.map), ("timeline", screen.timeline.timeline)):
            yield _slowest(f"Zoom the {name}", (partial(view.zoom_by, by) for by in _ZOOMS))
        self._session.views.show(View.ROUNDS)
        timed(partial(replay.go_to, 0))
        yield _slowest("Replay a round", [partial(replay.step, 1)] * _REPEATS)

    def _review(self) -> Iterator[Figure]:
        session, reviewing = self._session, self._session.reviewing
        yield timed(partial(session.views.show, View.REVIEW)).in_ms("Open the review")
        timed(reviewing.view_next_unreviewed)
        if reviewing.hit:
            confirm = partial(reviewing.toggle, ReviewState.CONFIRMED, Basis.MARK)
            is_saved = partial(session.searches.count, ReviewState.CONFIRMED)
            yield timed(confirm, is_saved).in_ms("Confirm a hit")
        session.player.pause()
        session.views.show(View.VIDEO)

    def _stop_searches(self, clicks: tuple[Click, ...]) -> Iterator[Figure]:
        searches, whole, tenth = self._session.searches, Watch(), max(len(clicks) // 10, 1)
        stops_ms, bars_ms, stalls_ms, began_s = [], [], [], []
        for done, click in enumerate(clicks, 1):
            watch = self._click(click)
            began_s.append(watch.began_s)
            bars_ms.append(watch.ms)
            watch.until(partial(self._has_run, watch))
            stalls_ms.append(watch.stall_ms)
            stops_ms.append(timed(self._session.run.stop, lambda: not searches.busy).ms)
            if done == tenth:
                yield whole.figure("More queries: the first tenth", tenth, "queries")
        yield Watch(began_s[-tenth]).figure("More queries: the last tenth", tenth, "queries")
        yield whole.figure("More queries: to the first bars, median", median(bars_ms), "ms")
        yield whole.figure("More queries: longest stall", max(stalls_ms), "ms")
        yield whole.figure("More queries: slowest stop", max(stops_ms), "ms")

    def _has_run(self, watch: Watch) -> bool:
        return not self._session.searches.busy or watch.ms > 1000 * self._script.stop_after_s


def _slowest(feature: str, acts: Iterable[Callable[[], object]]) -> Figure:
    watch = Watch()
    return watch.figure(f"{feature}, slowest", max(timed(act).ms for act in acts), "ms")
