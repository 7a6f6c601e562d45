"""Collecting Python's garbage on the window's thread, in pauses too short to notice."""

import gc

from PySide6.QtCore import QObject, QTimer

from tracer_gui.session.session import Session

_EVERY_MS = 500


def collect_on_this_thread(owner: QObject) -> None:
    """Python collects cycles on whichever thread is running, and Qt objects must die on this one.

    The timer also gives Python its turn to handle Ctrl+C while Qt is idle.
    """

    def collect() -> None:
        counts, thresholds = gc.get_count(), gc.get_threshold()
        due = [age for age in range(3) if thresholds[age] and counts[age] > thresholds[age]]
        if due:
            gc.collect(max(due))

    gc.freeze()  # imported modules never die
    gc.disable()
    timer = QTimer(owner)
    timer.timeout.connect(collect)
    timer.start(_EVERY_MS)


class SparedFromCollection(QObject):
    """Keeps an open case's recordings and past searches out of every later collection.

    Scanning them would stall the window for longer, the larger the case.
    """

    def __init__(self, screen: QObject, session: Session) -> None:
        super().__init__(screen)
        self._session, self._was_idle = session, False
        self._soon = QTimer(self, singleShot=True, interval=_EVERY_MS)
        self._soon.timeout.connect(self._settle)
        gc.freeze()
        self.destroyed.connect(lambda: gc.unfreeze())
        session.readiness.changed.listen(self._on_change)
        session.searches.changed.listen(self._on_change)

    def _on_change(self) -> None:
        is_idle = bool(self._session.readiness.device) and not self._session.searches.busy
        if is_idle and not self._was_idle:
            self._soon.start()
        self._was_idle = is_idle

    def _settle(self) -> None:
        """Never in mid-search, or its working memory would be kept too."""
        if self._was_idle:
            gc.collect()
            gc.freeze()
