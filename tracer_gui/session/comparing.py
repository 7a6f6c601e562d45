"""What the Review view compares, its shared zoom, and the clip that loops beside it."""

from dataclasses import dataclass, replace

from tracer_core.model.events import Candidate, Sighting
from tracer_core.model.map_layout import Point
from tracer_core.model.picture import Box
from tracer_core.model.plates import Plate
from tracer_core.model.route import box_at, clip_span
from tracer_gui.session.frames import FrameFeed
from tracer_gui.session.replay import FARTHEST_S
from tracer_gui.session.stills import Still, Stills
from tracer_gui.state import wording
from tracer_gui.state.notifier import Notifier
from tracer_gui.state.player import Player
from tracer_gui.state.searches import Searches
from tracer_gui.state.viewport import Viewport
from tracer_gui.state.views import View, Views

# In units of the vehicle's own size, so that one zoom suits a near view and a far one.
_SURROUNDINGS = Box(-2.5, -2.5, 2.5, 2.5)
_FITTING_ZOOM = 3.8
_MAX_ZOOM = 40.0


@dataclass(frozen=True)
class Side:
    title: str
    sighting: Sighting
    still: Still | None
    plate: Plate | None


class Comparing:
    def __init__(
        self,
        searches: Searches,
        player: Player,
        views: Views,
        feeds: list[FrameFeed],
        stills: Stills,
        has_site: bool,
    ) -> None:
        self.changed: Notifier[()] = Notifier()
        self.view = Viewport(_SURROUNDINGS, _MAX_ZOOM)
        self.view.zoom = _FITTING_ZOOM
        self._searches, self._player, self._views = searches, player, views
        self._feeds, self._stills, self._has_site = feeds, stills, has_site
        for changed in (
            searches.changed,
            views.changed,
            stills.changed,
            *(f.changed for f in feeds),
        ):
            changed.listen(self._refresh)
        player.changed.listen(self._on_player)
        player.clip_ended.listen(self.play_clip)

    @property
    def is_open(self) -> bool:
        return self._views.current is View.REVIEW

    @property
    def query(self) -> Side | None:
        if (shown := self._searches.shown) is None:
            return None
        sighting = shown.query.sighting
        still = self._stills.get(sighting.moment)
        return Side(f"★ {shown.name}", sighting, still, shown.target_plate)

    @property
    def other(self) -> Side | None:
        """While the clip is paused on another frame of the vehicle, that frame."""
        if (candidate := self._searches.selected_candidate) is None:
            return None
        sighting, frame = candidate.sighting, self._feeds[self._player.active_pane].frame
        side = Side(
            self._title(candidate), sighting, self._stills.get(sighting.moment), candidate.plate
        )
        paused_on = frame if self._has_site and not self._player.direction else None
        if paused_on and (box := box_at(sighting, candidate.path, paused_on.moment)):
            still = Still(paused_on.bounds, paused_on.image)
            return replace(side, sighting=Sighting(paused_on.moment, box), still=still)
        return side

    def play_clip(self) -> None:
        sighting, candidate = self._searches.selected, self._searches.selected_candidate
        if self.is_open and self._has_site and sighting:
            waypoint = self._searches.selected_waypoint
            seen = candidate.seen if candidate else waypoint.seen if waypoint else None
            span = clip_span(sighting.moment.time_s, seen, FARTHEST_S)
            self._player.play_clip(sighting.moment.camera, span)

    def zoom_by(self, factor: float, anchor: Point | None = None) -> None:
        self.view.zoom_by(factor, anchor)
        self.changed.notify()

    def fit(self) -> None:
        self.view.reset()
        self.zoom_by(_FITTING_ZOOM)

    def pan(self, right: float, down: float) -> None:
        self.view.look(right, down)
        self.changed.notify()

    def _title(self, candidate: Candidate) -> str:
        searches, waypoint = self._searches, self._searches.selected_waypoint
        if waypoint and waypoint.sighting == searches.selected:
            return f"Hit {waypoint.number} · {wording.STATES[waypoint.state]}"
        place = searches.runners_up.index(candidate) + 1
        which = f"{place} of {len(searches.runners_up)}"
        if waypoint and waypoint.hit:
            return f"Runner-up {which} for hit {waypoint.number}"
        return f"Fell short, {which}"

    def _on_player(self) -> None:
        """Stepping by frames leaves the clip, and playing again goes back into it."""
        if self._player.direction and self._player.clip is None:
            self.play_clip()
        self._refresh()

    def _refresh(self) -> None:
        searches = self._searches
        if not self.is_open:
            return
        frames = {}
        if searches.shown and searches.selected:
            saved = {each.moment: each.frame_jpeg for each in searches.waypoints}
            moments = searches.selected.moment, searches.shown.query.sighting.moment
            frames = {moment: saved.get(moment, b"") for moment in moments}
        self._stills.want(frames, self._player.brightness)
        self.changed.notify()
