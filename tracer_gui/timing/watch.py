"""Waiting inside the window's event loop, and noting how long that loop is held up."""

import time
from collections.abc import Callable

from PySide6.QtCore import QEventLoop, Qt, QTimer

from tracer_core.bench.overall.figures import Figure
from tracer_core.model.errors import TracerError

_TICK_MS = 5
_LONGEST_WAIT_S = 900


class Watch:
    """It starts when it is made. `stall_ms` is the longest that a tick has been late since."""

    def __init__(self, began_s: float | None = None) -> None:
        self.began_s = began_s or time.time()
        self.stall_ms = 0.0

    @property
    def ms(self) -> float:
        return 1000 * (time.time() - self.began_s)

    def until(self, is_done: Callable[[], object]) -> "Watch":
        loop, ticked_s = QEventLoop(), time.perf_counter()

        def tick() -> None:
            nonlocal ticked_s
            before_s, ticked_s = ticked_s, time.perf_counter()
            self.stall_ms = max(self.stall_ms, 1000 * (ticked_s - before_s) - _TICK_MS)
            if is_done() or self.ms > 1000 * _LONGEST_WAIT_S:
                loop.quit()

        timer = QTimer(loop, interval=_TICK_MS, timerType=Qt.TimerType.PreciseTimer)
        timer.timeout.connect(tick)
        timer.start()
        loop.exec()
        timer.stop()
        if self.ms > 1000 * _LONGEST_WAIT_S:
            raise TracerError(f"The window did not answer in {_LONGEST_WAIT_S} s.")
        return self

    def figure(self, feature: str, value: float, unit: str) -> Figure:
        return Figure(feature, value, unit, self.began_s, time.time())

    def in_ms(self, feature: str) -> Figure:
        return self.figure(feature, self.ms, "ms")

    def in_s(self, feature: str) -> Figure:
        return self.figure(feature, self.ms / 1000, "s")


def timed(act: Callable[[], object], is_done: Callable[[], object] = lambda: True) -> Watch:
    """Until it is done and the event loop has had a turn to paint it."""
    watch = Watch()
    act()
    return watch.until(is_done)
