"""The toolbar's switch between the video, the review and the rounds."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QWidget

from tracer_gui.look.parts import button, command
from tracer_gui.state.views import View, Views

_MEANINGS = {
    View.VIDEO: "Watch the video",
    View.REVIEW: "Review hits side by side",
    View.ROUNDS: "Step through the rounds",
}


class ViewTabs(QWidget):
    def __init__(self, views: Views) -> None:
        super().__init__()
        self._views = views
        self.setAccessibleName("Views")
        self.setProperty("role", "switch")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        row = QHBoxLayout(self)
        row.setContentsMargins(2, 2, 2, 2)
        row.setSpacing(0)
        self.tabs = {}
        for number, (view, text) in enumerate(_MEANINGS.items(), start=1):
            action = command(self, text, f"Ctrl+{number}", partial(self._show, view))
            action.setCheckable(True)
            self.tabs[view] = button(action, view.value, "switch")
            self.tabs[view].setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextOnly)
            row.addWidget(self.tabs[view])
        views.changed.listen(self._refresh)
        self._refresh()

    def _show(self, view: View) -> None:
        self._views.show(view)
        self._refresh()

    def _refresh(self) -> None:
        for view, tab in self.tabs.items():
            tab.defaultAction().setChecked(view is self._views.current)
