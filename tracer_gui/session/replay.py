"""Stepping through a search's rounds, and playing its confirmed route."""

from collections.abc import Callable

from tracer_core.model.events import Probe, RoundDone
from tracer_core.model.recording import Span
from tracer_core.model.review import ReviewState
from tracer_core.model.route import Waypoint, clip_span
from tracer_gui.state.notifier import Notifier
from tracer_gui.state.player import Player
from tracer_gui.state.searches import Searches
from tracer_gui.state.views import View, Views

_CONFIRM_FIRST = "The route plays its confirmed sightings. Check a hit and confirm it (C) first."
FARTHEST_S = 5.0  # from the sighting, in a clip that the window plays


def best_first(round_: RoundDone) -> list[Probe]:
    return sorted(round_.probes, key=lambda probe: -max(probe.similarities, default=-2.0))


class Replay:
    """While `playing`, the panel's timer calls `advance`."""

    def __init__(self, searches: Searches, player: Player, views: Views) -> None:
        self.changed: Notifier[()] = Notifier()
        self.playing = False
        self._searches, self._player, self._views = searches, player, views
        views.changed.listen(self._on_view)

    def go_to(self, place: int) -> None:
        """The last round of a live search means keeping up with it."""
        searches, last = self._searches, self._last
        if last < 0:
            return
        place = min(max(place, 0), last)
        self._views.show(View.ROUNDS)
        searches.replay(None if place == last and searches.shown_is_live else place)
        if searches.round and (probes := best_first(searches.round)):
            self._player.hold_at(probes[0].moment.camera, probes[0].moment.time_s)

    def step(self, rounds: int) -> None:
        self._set_playing(False)
        self.go_to(self._searches.place + rounds)

    def step_hop(self, hops: int) -> None:
        self._set_playing(False)
        if self._searches.rounds and self._last >= 0:
            self.go_to(self._searches.rounds.hop_start(self._searches.place, hops))

    def toggle_playing(self) -> None:
        self._views.show(View.ROUNDS)
        if not self.playing and self._searches.place == self._last:
            self.go_to(0)
        self._set_playing(not self.playing and self._last > 0)

    def advance(self) -> None:
        self.go_to(self._searches.place + 1)
        self._set_playing(self._searches.place < self._last)

    @property
    def _last(self) -> int:
        return len(self._searches.shown.rounds) - 1 if self._searches.shown else -1

    def _set_playing(self, playing: bool) -> None:
        self.playing = playing
        self.changed.notify()

    def _on_view(self) -> None:
        self._set_playing(False)
        self._searches.set_stepping(self._views.current is View.ROUNDS)
        if self._searches.stepping and not self._searches.shown_is_live:
            self.go_to(0)


class RoutePlay:
    """Plays each confirmed sighting's clip in turn, until the analyst moves the video."""

    def __init__(
        self, searches: Searches, player: Player, views: Views, advise: Callable[[str], None]
    ) -> None:
        self._searches, self._player, self._views, self._advise = searches, player, views, advise
        self._to_come: list[Waypoint] = []
        self._clip: Span | None = None
        player.clip_ended.listen(self._play_next)

    @property
    def playing(self) -> bool:
        return self._clip is not None and self._player.clip is self._clip

    def toggle(self) -> None:
        if self.playing:
            self._player.hold_at(self._player.camera, self._player.time_s)
            return
        self._views.show(View.VIDEO)
        if not self._searches.count(ReviewState.CONFIRMED):
            self._advise(_CONFIRM_FIRST)
            return
        self._to_come = [each for each in self._searches.waypoints if each.is_established]
        self._play(self._to_come.pop(0))

    def _play_next(self) -> None:
        if not self.playing:
            return
        if self._to_come:
            self._play(self._to_come.pop(0))
        elif last := self._searches.selected:
            self._player.hold_at(last.moment.camera, last.moment.time_s)

    def _play(self, waypoint: Waypoint) -> None:
        self._clip = clip_span(waypoint.moment.time_s, waypoint.seen, FARTHEST_S)
        self._player.play_clip(waypoint.moment.camera, self._clip)
        self._searches.select(waypoint.sighting)
