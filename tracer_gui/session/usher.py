"""Bringing the next hit before the analyst in the Review view."""

from collections.abc import Callable

from tracer_core.model.events import Event, HitProposed, SearchEnded, Sighting
from tracer_gui.session.reviewing import Reviewing
from tracer_gui.state.decisions import awaited_hit
from tracer_gui.state.player import Player
from tracer_gui.state.searches import Searches
from tracer_gui.state.views import View, Views


class Usher:
    """It never replaces a vehicle that awaits a verdict, or the verdict could land on another."""

    def __init__(
        self,
        searches: Searches,
        player: Player,
        views: Views,
        reviewing: Reviewing,
        view: Callable[[Sighting], None],
    ) -> None:
        self._searches, self._player, self._views = searches, player, views
        self._reviewing, self._view = reviewing, view
        views.changed.listen(self._on_view)

    def on_event(self, event: Event) -> None:
        searches, hit = self._searches, self._reviewing.hit
        if not (searches.live and searches.shown_is_live):
            return
        is_free = searches.selected_candidate is None or (hit and hit.review)
        awaited = awaited_hit(searches.live) if isinstance(event, SearchEnded) else None
        if awaited and not awaited.review and (is_free or self._player.follows_search):
            self._views.show(View.REVIEW)
            self._view(awaited.candidate.sighting)
        elif self._views.current is View.REVIEW and isinstance(event, HitProposed):
            self._fill_empty_side()

    def _on_view(self) -> None:
        """The clip starts with the Review view, and stops with it."""
        if (selected := self._searches.selected) is None:
            return
        if self._views.current is View.REVIEW:
            self._view(selected)
            self._fill_empty_side()
        elif self._player.clip:
            self._player.hold_at(selected.moment.camera, selected.moment.time_s)

    def _fill_empty_side(self) -> None:
        waiting = self._reviewing.next_unreviewed
        if waiting and self._searches.selected_candidate is None:
            self._view(waiting.sighting)
