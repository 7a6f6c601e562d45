"""A message that floats over the video, so that nothing moves under the pointer when it comes."""

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QFrame, QHBoxLayout, QWidget

from tracer_gui.look.parts import button, command
from tracer_gui.look.plain_text import label

_BRIEFLY_MS = 7000


class Notice(QFrame):
    def __init__(self, over: QWidget) -> None:
        super().__init__(over)
        self._over = over
        self.setProperty("role", "notice")
        self.setAccessibleName("Messages")
        self.message = label(wrap=True)
        row = QHBoxLayout(self)
        row.setContentsMargins(12, 6, 6, 6)
        row.addWidget(self.message, 1)
        row.addWidget(button(command(self, "Dismiss the message", "X", self.hide, "close")))
        self._expiry = QTimer(self, singleShot=True, interval=_BRIEFLY_MS)
        self._expiry.timeout.connect(self.hide)
        self.hide()
        over.installEventFilter(self)

    def move_over(self, over: QWidget) -> None:
        showing = not self.isHidden()
        self._over.removeEventFilter(self)
        self._over = over
        self.setParent(over)
        over.installEventFilter(self)
        self.setVisible(showing)
        self._place()

    def say(self, message: str) -> None:
        """An empty message hides it."""
        self.message.setText(message)
        self.setVisible(bool(message))
        self._place()
        self.raise_()
        self._expiry.stop()

    def say_briefly(self, message: str) -> None:
        self.say(message)
        self._expiry.start()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False

    def _place(self) -> None:
        one_line_px = self.fontMetrics().horizontalAdvance(self.message.text()) + 70
        width = min(one_line_px, self._over.width() - 24)
        height = self.heightForWidth(width)
        self.setGeometry(
            (self._over.width() - width) // 2, self._over.height() - height - 10, width, height
        )
