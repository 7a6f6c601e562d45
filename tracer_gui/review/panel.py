"""The panel that sets the two vehicles side by side, with their plates and the verdicts."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QHBoxLayout, QStackedWidget, QToolButton, QWidget

from tracer_core.model.review import Basis, ReviewState
from tracer_gui.look.parts import Panel, button, key_name
from tracer_gui.look.plain_text import ShortenedLabel, label
from tracer_gui.review.commands import ReviewCommands
from tracer_gui.review.compare import PlateStrip, VehiclePane
from tracer_gui.session.session import Session

_BASES = {
    Basis.PLATE: "Plate",
    Basis.MARK: "Distinctive mark",
    Basis.TYPE_AND_COLOUR: "Type and colour only",
}
_NO_SEARCH = "Follow a vehicle in the video (Ctrl+1). Its hits are compared here."
_NO_HIT = "Select a hit (Up, Down) to compare it."
_LOOKING = "Searching. The next hit will appear here."


def _keyed(action: QAction, caption: str) -> QToolButton:
    """A button of its own caption, which names the key."""
    proxy = QAction(action.text(), action.parent(), checkable=action.isCheckable())

    def follow() -> None:
        proxy.setIcon(action.icon())
        proxy.setEnabled(action.isEnabled())
        proxy.setChecked(action.isChecked())

    proxy.setToolTip(action.toolTip())
    proxy.triggered.connect(action.trigger)
    action.changed.connect(follow)
    follow()
    return button(proxy, f"{caption} ({key_name(action)})", "verdict")


class ComparePanel(Panel):
    def __init__(self, session: Session, commands: ReviewCommands, controls: list[QAction]) -> None:
        super().__init__("Compare")
        self._session = session
        self.panes = [VehiclePane(session, name) for name in ("Your choice", "Hit or runner-up")]
        self.plates = [PlateStrip(), PlateStrip()]
        self.stage = QWidget()
        panes, plates = QHBoxLayout(self.stage), QHBoxLayout()
        for row, parts in ((panes, self.panes), (plates, self.plates)):
            row.setContentsMargins(0, 0, 0, 0)
            row.setSpacing(4)
            for part in parts:
                row.addWidget(part, 1)
        self.header.addWidget(ShortenedLabel("Both pictures zoom and move together.", "muted"), 1)
        for action in controls:
            self.header.addWidget(button(action))
        self._bars = QStackedWidget()
        self._bars.addWidget(self._verdict_bar(commands))
        self._bars.addWidget(self._runner_up_bar(commands))
        self.body.addWidget(self.stage, 1)
        self.body.addLayout(plates)
        self.body.addWidget(self._bars)
        session.comparing.changed.listen(self._refresh)

    def _verdict_bar(self, commands: ReviewCommands) -> QWidget:
        bar, row = _bar()
        row.addWidget(label("Confirm on", "strong"))
        self.bases = {each: _keyed(commands.bases[each], name) for each, name in _BASES.items()}
        for made in self.bases.values():
            row.addWidget(made)
        row.addStretch()
        row.addWidget(_keyed(commands.verdicts[ReviewState.UNSURE], "Unsure"))
        row.addWidget(_keyed(commands.verdicts[ReviewState.REJECTED], "Reject"))
        return bar

    def _runner_up_bar(self, commands: ReviewCommands) -> QWidget:
        bar, row = _bar()
        self._consequence = ShortenedLabel(role="muted")
        row.addWidget(_keyed(commands.choose, "This is the vehicle"))
        row.addWidget(self._consequence, 1)
        return bar

    def _refresh(self) -> None:
        comparing, searches = self._session.comparing, self._session.searches
        sides = comparing.query, comparing.other
        advice = _LOOKING if searches.shown_is_live and len(searches.waypoints) < 2 else _NO_HIT
        self.panes[0].show_side(sides[0], _NO_SEARCH)
        self.panes[1].show_side(sides[1], advice if searches.shown else "")
        # For the whole route, so that the pictures hold still from one hit to the next.
        has_plates = any(each.hit and each.hit.candidate.plate for each in searches.waypoints)
        has_plates |= any(each and each.plate for each in sides)
        for strip, side in zip(self.plates, sides, strict=True):
            strip.show_side(side)
            strip.setVisible(has_plates)
        self._bars.setCurrentIndex(int(self._session.reviewing.runner_up is not None))
        waypoint = searches.selected_waypoint
        replaces = f", hit {waypoint.number} is rejected," if waypoint and waypoint.hit else ""
        self._consequence.setText(
            f"It joins the route as proposed{replaces} and the search goes on from it."
        )


def _bar() -> tuple[QWidget, QHBoxLayout]:
    bar = QWidget()
    row = QHBoxLayout(bar)
    row.setContentsMargins(0, 3, 0, 3)
    row.setSpacing(6)
    return bar, row
