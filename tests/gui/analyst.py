"""Working the window with mouse and key events, as an analyst does."""

import threading

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QKeySequence, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMessageBox

from tests.gui import staged

LEFT = Qt.MouseButton.LeftButton
WAIT_MS = 60_000  # only a failure waits this long, so it allows for a very busy machine
MODELS_MS = 180_000  # the first use on a machine converts the models


def at(point):
    return QPoint(round(point[0]), round(point[1]))


def settle(only=QEvent.Type.None_):
    """Deliver what is posted, and the showing and laying out that each delivery posts in turn."""
    for _ in range(4):
        QApplication.sendPostedEvents(None, only)


class Analyst:
    def __init__(self, qtbot, window, other_threads):
        self.qtbot, self.window, self._other_threads = qtbot, window, other_threads

    @property
    def case(self):
        return self.window.case

    @property
    def session(self):
        return self.case.session

    @property
    def player(self):
        return self.session.player

    @property
    def pane(self):
        return self.case.video.active_pane

    @property
    def notice(self):
        notice = self.case.video.notice
        return notice.message.text() if notice.isVisible() else ""

    @property
    def cards(self):
        return self.case.hits.row.cards

    @property
    def states(self):
        return [card.face.state for card in self.cards]

    @property
    def status(self):
        return self.case.search.status

    def wait(self, condition, timeout_ms=WAIT_MS):
        """A poll can come between an answer and the layout that it causes, so that is let in."""

        def holds_once_settled():
            if condition():
                settle()
            return bool(condition())

        if not condition():
            self.qtbot.waitUntil(holds_once_settled, timeout=timeout_ms)

    def wait_for_threads(self):
        """Until all that the window started have ended, and none has started another."""
        self.wait(lambda: set(threading.enumerate()) <= self._other_threads)

    def wait_for_pause(self):
        """Until the staged search is held, and every round that it got to has arrived."""
        self.wait(staged.is_held)
        settle()

    def open(self, path):
        self.window.open_case(path)
        self.wait_for_case()
        return self

    def wait_for_case(self):
        self.wait(lambda: self.case and (self.pane.feed.frame or self.pane.feed.problem))

    def wait_for_frame(self, camera, time_s):
        def shown():
            frame = self.pane.feed.frame
            return (
                frame and frame.moment.camera == camera and abs(frame.moment.time_s - time_s) < 0.01
            )

        self.wait(shown)
        return self.pane.feed.frame

    def go_to(self, camera, time_s):
        self.player.hold_at(camera, time_s)
        return self.wait_for_frame(camera, time_s)

    def press(self, *keys):
        self.window.activateWindow()
        self.wait(self.window.isActiveWindow)
        for key in keys:
            QTest.keySequence(self.window, QKeySequence(key))

    def click(self, widget, point=None):
        QTest.mouseClick(widget, LEFT, pos=at(point) if point else widget.rect().center())

    def drag(self, widget, start, end, button=LEFT):
        QTest.mousePress(widget, button, pos=at(start))
        QTest.mouseMove(widget, at(end))
        QTest.mouseRelease(widget, button, pos=at(end))

    def wheel(self, widget, point, notches, keys=Qt.KeyboardModifier.NoModifier):
        where, turn, phase = QPointF(*point), QPoint(0, 120 * notches), Qt.ScrollPhase.NoScrollPhase
        event = QWheelEvent(
            where, where, QPoint(), turn, Qt.MouseButton.NoButton, keys, phase, False
        )
        QApplication.sendEvent(widget, event)

    def click_picture(self, x, y):
        self.click(self.pane, self.pane.view.to_widget(x, y))

    def drag_box(self, box):
        view = self.pane.view
        self.drag(self.pane, view.to_widget(box.x1, box.y1), view.to_widget(box.x2, box.y2))

    def wait_for_end(self):
        searches = self.session.searches
        self.wait(lambda: searches.shown and searches.shown.ended and not searches.busy, MODELS_MS)
        return searches.shown

    def reopen(self):
        return self.open(self.session.investigation.path)

    def dialog(self, kind):
        def shown():
            return next((each for each in self.window.findChildren(kind) if each.isVisible()), None)

        self.wait(shown)
        return shown()

    def message_box(self):
        return self.dialog(QMessageBox)
