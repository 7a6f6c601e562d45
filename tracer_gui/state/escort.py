"""Taking the video along with a live search, at a pace that the eye can follow."""

import time
from collections.abc import Callable

from tracer_core.model.events import (
    Event,
    HitProposed,
    RoundDone,
    SearchContinued,
    SearchEnded,
    SearchStarted,
)
from tracer_core.model.recording import Moment
from tracer_core.model.route import Waypoint
from tracer_gui.state.player import Player
from tracer_gui.state.searches import Phase, Searches

# Shorter shows more of the search, but flickers and takes decoding time from it.
_PROBE_SHOWN_S = 0.7
_HIT_SHOWN_S = 1.5


class Escort:
    def __init__(
        self, player: Player, searches: Searches, now_s: Callable[[], float] = time.monotonic
    ) -> None:
        self._player = player
        self._searches = searches
        self._now_s = now_s
        self._held_until_s = 0.0

    def on_event(self, event: Event) -> None:
        if isinstance(event, SearchStarted | SearchContinued):
            self._held_until_s = self._now_s() + _PROBE_SHOWN_S
        elif not self._searches.shown_is_live:
            return
        elif isinstance(event, HitProposed):
            for waypoint in self._searches.waypoints:
                if waypoint.hit and waypoint.hit.candidate.id == event.choice.candidate:
                    self._show_waypoint(waypoint)
        elif isinstance(event, SearchEnded):
            self.show_far_end()
        elif isinstance(event, RoundDone) and self._ready_to_move():
            best = max(event.probes, key=lambda p: max(p.similarities, default=-1), default=None)
            if best:
                self._show(best.moment, _PROBE_SHOWN_S)

    def show_far_end(self) -> None:
        if self._searches.waypoints:
            self._show_waypoint(self._searches.far_end)

    def _show_waypoint(self, waypoint: Waypoint) -> None:
        if self._player.follows_search:
            self._searches.select(waypoint.sighting)
            self._show(waypoint.moment, _HIT_SHOWN_S)

    def _show(self, moment: Moment, hold_s: float) -> None:
        self._held_until_s = self._now_s() + hold_s
        self._player.show_for_search(moment.camera, moment.time_s)

    def _ready_to_move(self) -> bool:
        """An analyst who steps through rounds sees every one, however soon it comes."""
        return self._searches.phase is Phase.PAUSED or self._now_s() >= self._held_until_s
