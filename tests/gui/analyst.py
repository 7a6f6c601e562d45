"""Working the window with mouse and key events, as an analyst does."""

from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QKeySequence, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMessageBox

LEFT = Qt.MouseButton.LeftButton
MODELS_MS = 180_000  # the first use on a machine converts the models


def at(point):
    return QPoint(round(point[0]), round(point[1]))


class Analyst:
    def __init__(self, qtbot, window):
        self.qtbot, self.window = qtbot, window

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

    def wait(self, condition, timeout_ms=20_000):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=timeout_ms)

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
