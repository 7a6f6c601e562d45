"""The one clock of the video panes, and the camera each pane shows."""

from collections.abc import Mapping, Sequence

from tracer_core.model.recording import Span
from tracer_gui.state.notifier import Notifier

SPEEDS = (0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0)
PANE_COUNTS = (1, 2, 4)
MAX_PANES = max(PANE_COUNTS)
MAX_BRIGHTNESS = 5


class Player:
    """Every method but `advance` and `show_for_search` is the analyst's own move.

    A `clip` plays until it ends or the analyst goes elsewhere. `played` tells of each stretch of
    time that playing has covered.
    """

    def __init__(
        self, cameras: Sequence[str], spans: Mapping[str, Sequence[Span]], extent: Span
    ) -> None:
        self.changed: Notifier[()] = Notifier()
        self.panes_changed: Notifier[()] = Notifier()
        self.clip_ended: Notifier[()] = Notifier()
        self.played: Notifier[Span] = Notifier()
        self.extent = extent
        self.clip: Span | None = None
        self._cameras = list(cameras)
        self._spans = spans
        filmed_first = sorted(cameras, key=lambda camera: not spans.get(camera))
        self.pane_cameras = [filmed_first[pane % len(cameras)] for pane in range(MAX_PANES)]
        self.pane_count = 1
        self.active_pane = 0
        self.time_s = min((span.start_s for span in self.footage), default=extent.start_s)
        self.direction = 0  # 1 forwards, -1 backwards, 0 paused
        self.speed = 1.0
        self.brightness = 0
        self.follows_search = True

    @property
    def camera(self) -> str:
        return self.pane_cameras[self.active_pane]

    @property
    def footage(self) -> Sequence[Span]:
        return self._spans.get(self.camera, ())

    def go_to(self, camera: str | None = None, time_s: float | None = None) -> None:
        """Whichever of the two is left out stays as it is."""
        self.clip = None
        if camera is not None:
            self._show_camera(camera)
        if time_s is not None:
            self._set_time(time_s)
        self._taken_over()

    def hold_at(self, camera: str, time_s: float) -> None:
        self.direction = 0
        self.go_to(camera, time_s)

    def play_clip(self, camera: str, clip: Span) -> None:
        self._show_camera(camera)
        self._set_time(clip.start_s)
        self.clip, self.direction = clip, 1
        self._taken_over()

    def skip(self, seconds: float) -> None:
        self.go_to(time_s=self.time_s + seconds)

    def cycle_camera(self, places: int) -> None:
        elsewhere = set(self.pane_cameras[: self.pane_count]) - {self.camera}
        free = [camera for camera in self._cameras if camera not in elsewhere]
        self.go_to(free[(free.index(self.camera) + places) % len(free)])

    def go_to_nearest_footage(self) -> None:
        """The start of the active camera's next recording, or else of its last."""
        starts = sorted(span.start_s for span in self.footage)
        if starts:
            self.go_to(time_s=next((start for start in starts if start > self.time_s), starts[-1]))

    def toggle_play(self, direction: int) -> None:
        self.direction = 0 if self.direction == direction else direction
        self._taken_over()

    def pause(self) -> None:
        self.direction = 0
        self._taken_over()

    def set_speed(self, speed: float) -> None:
        self.speed = speed
        self.changed.notify()

    def shift_speed(self, places: int) -> None:
        self.set_speed(SPEEDS[min(max(SPEEDS.index(self.speed) + places, 0), len(SPEEDS) - 1)])

    def shift_brightness(self, steps: int) -> None:
        self.brightness = min(max(self.brightness + steps, -MAX_BRIGHTNESS), MAX_BRIGHTNESS)
        self.changed.notify()

    def set_pane_count(self, count: int) -> None:
        """The active camera stays on screen, and new panes take cameras not yet shown."""
        if self.active_pane >= count:
            self.pane_cameras[0], self.active_pane = self.camera, 0
        for pane in range(self.pane_count, count):
            shown = self.pane_cameras[:pane]
            choices = [self.pane_cameras[pane], *self._cameras]
            self.pane_cameras[pane] = next((c for c in choices if c not in shown), choices[0])
        self.pane_count = count
        self.panes_changed.notify()
        self.changed.notify()

    def activate(self, pane: int) -> None:
        self.active_pane = pane % self.pane_count
        self.changed.notify()

    def set_follows_search(self, follows: bool) -> None:
        self.follows_search = follows
        if follows:
            self.clip, self.direction = None, 0
        self.changed.notify()

    def show_for_search(self, camera: str, time_s: float) -> None:
        """Move the active pane with the search, unless the analyst has taken over."""
        if self.follows_search:
            self.pane_cameras[self.active_pane] = camera
            self._set_time(time_s)
            self.changed.notify()

    def advance(self, elapsed_s: float) -> None:
        before_s, wanted_s = self.time_s, self.time_s + self.direction * self.speed * elapsed_s
        self._set_time(min(wanted_s, self.clip.end_s) if self.clip else wanted_s)
        self.played.notify(Span(*sorted((before_s, self.time_s))))
        if self.time_s != wanted_s:
            self.direction = 0
            if self.clip:
                self.clip_ended.notify()
        self.changed.notify()

    def _show_camera(self, camera: str) -> None:
        shown = self.pane_cameras[: self.pane_count]
        if camera not in shown:
            self.pane_cameras[self.active_pane] = camera
        elif camera != self.camera:
            self.active_pane = shown.index(camera)

    def _set_time(self, time_s: float) -> None:
        last_s = self.extent.end_s - 0.001  # a span's end is just past its last frame
        self.time_s = max(min(time_s, last_s), self.extent.start_s)

    def _taken_over(self) -> None:
        self.follows_search = False
        self.changed.notify()
