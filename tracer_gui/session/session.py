"""One open case: its state, the threads that feed it, and moving about in it."""

from tracer_core.model.events import (
    Event,
    SearchContinued,
    SearchStarted,
    Sighting,
)
from tracer_core.model.picture import Box
from tracer_core.model.recording import Moment
from tracer_core.model.trajectory import Trajectory
from tracer_gui.session.background import Background, InOrder
from tracer_gui.session.checks import Checks
from tracer_gui.session.clerk import Clerk
from tracer_gui.session.comparing import Comparing
from tracer_gui.session.frames import FrameFeed
from tracer_gui.session.learning import Learning
from tracer_gui.session.opening import OpenCase
from tracer_gui.session.picking import Marked, Picking
from tracer_gui.session.readiness import Readiness
from tracer_gui.session.replanning import Replanning
from tracer_gui.session.replay import Replay, RoutePlay
from tracer_gui.session.reviewing import Reviewing
from tracer_gui.session.search_run import SearchRun
from tracer_gui.session.stills import Stills
from tracer_gui.session.usher import Usher
from tracer_gui.session.watching import Watching
from tracer_gui.state.escort import Escort
from tracer_gui.state.notifier import Notifier
from tracer_gui.state.player import MAX_PANES, Player
from tracer_gui.state.searches import Searches
from tracer_gui.state.views import View, Views
from tracer_gui.state.wording import SiteWords, ran_to_its_end


class Session:
    """Panels read its parts and call their methods.

    A `notice` stays until it is dismissed or an empty one clears it. A `tip` goes by itself.
    `site_changed` has the window open the case afresh, and show that text as a tip.
    """

    def __init__(self, case: OpenCase) -> None:
        investigation = self.investigation = case.investigation
        self.layout = case.layout
        self.words = SiteWords(investigation.map)
        self.notice: Notifier[str] = Notifier()
        self.tip: Notifier[str] = Notifier()
        self.site_changed: Notifier[str] = Notifier()
        cameras = [camera.id for camera in investigation.map.cameras]
        self.player = Player(cameras, investigation.spans, case.extent)
        self.searches = Searches(case.trajectories, investigation.map.links)
        self.views = Views()

        background = self.background = Background()
        tell = self.notice.notify
        self.readiness = Readiness(investigation, background, tell)
        self.run = SearchRun(investigation, self.searches, self.readiness, background, tell)
        self.writer = InOrder(background)
        clerk = Clerk(investigation, self.searches, self.writer, self.tip.notify, tell)
        self.picking = Picking(clerk, self.readiness, self.run, background)
        self.reviewing = Reviewing(clerk, Replanning(clerk, self.run), self.views, self.view)
        self.learning = Learning(clerk)
        self.checks = Checks(clerk, self.run, background)
        Watching(clerk, self.player, self._cameras_on_screen)
        self.feeds = [
            FrameFeed(pane, investigation, self.player, self.searches, background)
            for pane in range(MAX_PANES)
        ]
        self.replay = Replay(self.searches, self.player, self.views)
        self.route_play = RoutePlay(self.searches, self.player, self.views, self.tip.notify)
        stills, has_site = Stills(investigation, background, tell), not investigation.site_problem
        self.comparing = Comparing(
            self.searches, self.player, self.views, self.feeds, stills, has_site
        )
        self._escort = Escort(self.player, self.searches)
        self._usher = Usher(self.searches, self.player, self.views, self.reviewing, self.view)
        self.run.happened.listen(self._on_event)
        self.views.changed.listen(lambda: self.picking.set_adding(False))
        self.picking.added.listen(self.reviewing.add_sighting)

    @property
    def feed(self) -> FrameFeed:
        return self.feeds[self.player.active_pane]

    def begin(self, first_frame: Moment | None, first_box: Box | None) -> None:
        """Call this once the panels are listening."""
        if self.searches.shown:
            self._escort.show_far_end()
        elif first_frame:
            self.player.show_for_search(first_frame.camera, first_frame.time_s)
            if first_box:
                self.picking.mark(Marked(first_frame, first_box, "Click this vehicle to follow it"))
        self.player.changed.notify()
        if self.investigation.site_problem:
            self.notice.notify(
                f"This case’s video is not available. {self.investigation.site_problem}"
            )
        else:
            self.readiness.start()
        if self.run.can_go_on and (shown := self.searches.shown) and not ran_to_its_end(shown):
            self.tip.notify(f"The search for {shown.name} did not get to its end. Continue it (K).")

    def view(self, sighting: Sighting) -> None:
        """While replaying, the analyst leaves the rounds to look at it."""
        if self.views.current is View.ROUNDS:
            self.views.show(View.VIDEO)
        self.searches.select(sighting)
        self.player.hold_at(sighting.moment.camera, sighting.moment.time_s)
        self.comparing.play_clip()

    def step_search(self, whole_hop: bool) -> None:
        if self.searches.live:
            self.searches.show(self.searches.live)
        self.views.show(View.ROUNDS)
        (self.run.step_hop if whole_hop else self.run.step)()

    def toggle_adding(self) -> None:
        adding = not self.picking.adding
        self.views.show(View.VIDEO)
        self.player.pause()
        self.picking.set_adding(adding)

    def view_next_waypoint(self, places: int) -> None:
        waypoints, selected = self.searches.waypoints, self.searches.selected_waypoint
        if waypoints:
            place = waypoints.index(selected) if selected else len(waypoints)
            self.view(waypoints[min(max(place + places, 0), len(waypoints) - 1)].sighting)

    def view_next_runner_up(self) -> None:
        """Go round the selected hit's runners-up, and back to the hit."""
        waypoint = self.searches.selected_waypoint
        ring = [each.sighting for each in self.searches.runners_up]
        ring += [waypoint.sighting] if waypoint else []
        if ring:
            self._view_next_of(ring)

    def view_closest(self) -> None:
        if closest := [each.sighting for each in self.searches.closest]:
            self._view_next_of(closest)

    def show_search(self, trajectory: Trajectory) -> None:
        self.searches.show(trajectory)
        if self.views.current is View.ROUNDS:
            self.replay.go_to(0)
        else:
            self.view(self.searches.far_end.sighting)

    def show_next_search(self) -> None:
        every, shown = self.searches.all, self.searches.shown
        if shown:
            self.show_search(every[(every.index(shown) + 1) % len(every)])

    def toggle_following(self) -> None:
        self.player.set_follows_search(not self.player.follows_search)
        self._escort.show_far_end()

    def mark_next_vehicle(self) -> None:
        self.views.show(View.VIDEO)
        if frame := self.feed.frame:
            self.feed.hold()
            self.picking.mark_next(frame.moment)

    def follow_marked(self) -> None:
        frame = self.feed.frame
        if frame and (marked := self.picking.marked_in(frame.moment)):
            self.picking.follow_box(frame.moment, marked.box)
        else:
            self.mark_next_vehicle()

    def stop(self) -> None:
        """Tell every thread to end, and hear no more from them. `close` then waits for them."""
        self.player.pause()
        self.run.stop()
        self.background.cancel()

    def close(self) -> None:
        """This blocks, and touches no widget, so any thread may call it."""
        self.investigation.close()
        self.background.join()

    def _view_next_of(self, ring: list[Sighting]) -> None:
        selected = self.searches.selected
        self.view(ring[(ring.index(selected) + 1) % len(ring) if selected in ring else 0])

    def _cameras_on_screen(self) -> set[str]:
        feeds = {View.VIDEO: self.feeds, View.REVIEW: [self.feed]}.get(self.views.current, [])
        wanted = self.player.pane_cameras
        return {f.camera for f in feeds if f.frame and f.camera == wanted[f.pane]}

    def _on_event(self, event: Event) -> None:
        """A search that re-plans leaves the video to the analyst, who is in mid-review."""
        if isinstance(event, SearchStarted | SearchContinued) and not self.run.is_replanning:
            self.notice.notify("")
            self.picking.mark(None)
            self.player.set_follows_search(not self.comparing.is_open)
        self._escort.on_event(event)
        self._usher.on_event(event)
