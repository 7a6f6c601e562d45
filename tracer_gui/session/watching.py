"""Logging the footage that the analyst plays, a stretch at a time."""

from collections.abc import Callable
from functools import partial

from tracer_core.model.recording import Span
from tracer_core.model.review import Watched
from tracer_core.model.trajectory import Trajectory
from tracer_core.workflow.review import footage_within, note_watched
from tracer_gui.session.clerk import Clerk
from tracer_gui.state.player import Player

_SHORTEST_S = 0.5  # anything less is a slip of a key, and not a viewing
_LONGEST_S = 300.0  # all that a crash can lose


class Watching:
    """`on_screen` gives the cameras whose footage the analyst can see."""

    def __init__(self, clerk: Clerk, player: Player, on_screen: Callable[[], set[str]]) -> None:
        self._clerk, self._player, self._on_screen = clerk, player, on_screen
        self._open: dict[tuple[Trajectory, str], Span] = {}
        if not clerk.investigation.site_problem:
            player.played.listen(self._on_played)
            player.changed.listen(self._on_player)

    def _on_played(self, span: Span) -> None:
        shown = self._clerk.searches.shown
        showing = {(shown, camera) for camera in self._on_screen()} if shown else set()
        for key, so_far in list(self._open.items()):
            adjoins = so_far.start_s <= span.end_s and span.start_s <= so_far.end_s
            if not (key in showing and adjoins and so_far.end_s - so_far.start_s < _LONGEST_S):
                self._log(*key)
        for key in showing:
            so_far = self._open.get(key, span)
            self._open[key] = Span(min(so_far.start_s, span.start_s), max(so_far.end_s, span.end_s))

    def _on_player(self) -> None:
        if not self._player.direction:
            for key in list(self._open):
                self._log(*key)

    def _log(self, trajectory: Trajectory, camera: str) -> None:
        played, clerk = self._open.pop((trajectory, camera)), self._clerk
        for span in footage_within(clerk.investigation, camera, played):
            if span.end_s - span.start_s >= _SHORTEST_S and not _is_known(trajectory, camera, span):
                work = partial(note_watched, clerk.investigation, trajectory.query.id, camera, span)
                clerk.log(trajectory, work, lambda _: None, self._failed)

    def _failed(self, message: str) -> None:
        self._clerk.advise(f"What you played was not logged as watched. {message}")


def _is_known(trajectory: Trajectory, camera: str, span: Span) -> bool:
    """A clip that loops is logged once."""
    return any(
        each.span.start_s - _SHORTEST_S < span.start_s
        and span.end_s < each.span.end_s + _SHORTEST_S
        for each in trajectory.decisions
        if isinstance(each, Watched) and each.camera == camera
    )
