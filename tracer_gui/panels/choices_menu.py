"""The toolbar's menu for the next search's direction and method."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QHBoxLayout, QWidget

from tracer_core.search.policy import WINDOW_POLICIES
from tracer_gui.look.parts import command, menu_button
from tracer_gui.look.remembered import remember_choices
from tracer_gui.session.session import Session
from tracer_gui.state.choices import DIRECTIONS, METHODS, Direction, Method

_NARROWEST_PX = 150  # a long caption is shortened, and never widens the window


class ChoicesMenu(QWidget):
    """Its caption always says what is chosen, so that no setting acts unseen."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        choices = self._choices = session.run.choices
        self.opener = menu_button(self, "Choices for the next search", "Alt+N", "tune", "")
        self.opener.setMinimumWidth(_NARROWEST_PX)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self.opener)
        command(self, "Change the direction", "D", choices.next_direction)
        command(self, "Change the method", "M", choices.next_policy)
        menu = self.opener.menu()
        menu.addAction("Direction\tD").setEnabled(False)
        self.directions = {
            each: self._entry(each, partial(choices.set_direction, each)) for each in DIRECTIONS
        }
        menu.addSeparator()
        menu.addAction("Method\tM").setEnabled(False)
        self.methods = {
            policy: self._entry(METHODS[policy], partial(choices.set_policy, policy))
            for policy in WINDOW_POLICIES
        }
        menu.addSeparator()
        self.ask = command(
            self, "Wait for me at each doubtful hit", "Shift+W", choices.toggle_asking
        )
        self.ask.setCheckable(True)
        menu.addAction(self.ask)
        remember_choices(self, choices)
        choices.changed.listen(self._refresh)
        self._refresh()

    def _entry(self, choice: Direction | Method, choose: Callable[[], None]) -> QAction:
        action = self.opener.menu().addAction(f"{choice.name}: {choice.meaning}")
        action.setCheckable(True)
        action.triggered.connect(lambda: choose())
        return action

    def _refresh(self) -> None:
        choices = self._choices
        self.opener.defaultAction().setIconText(f"Next search: {choices.summary.lower()} ▾")
        self.ask.setChecked(choices.scope.ask)
        self.ask.setEnabled(choices.can_ask)
        for direction, action in self.directions.items():
            action.setChecked(direction == choices.direction)
            action.setEnabled(direction in choices.directions)
        for policy, action in self.methods.items():
            action.setChecked(policy == choices.policy)
