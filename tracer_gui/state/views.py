"""The three arrangements of an open case, and which of them is on screen."""

from enum import Enum

from tracer_gui.state.notifier import Notifier


class View(Enum):
    VIDEO = "Video"
    REVIEW = "Review"
    ROUNDS = "Rounds"


class Views:
    def __init__(self) -> None:
        self.changed: Notifier[()] = Notifier()
        self.current = View.VIDEO

    def show(self, view: View) -> None:
        if view is not self.current:
            self.current = view
            self.changed.notify()
