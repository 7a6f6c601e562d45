"""The three ways to correct a clock. Each page works out a new one, or says what it lacks."""

from collections.abc import Sequence
from zoneinfo import available_timezones

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QCompleter,
    QFormLayout,
    QHBoxLayout,
    QLineEdit,
    QVBoxLayout,
    QWidget,
)

from tracer_core.model.clock import Clock, ClockMethod
from tracer_core.model.clock_words import duration, parse_duration, recorder_time
from tracer_core.model.errors import TracerError
from tracer_core.site.clocks import Recorder
from tracer_core.workflow.clock_suggestions import Suggestion
from tracer_core.workflow.clocks import MARKING_S, Typed, matched_clock, typed_clock
from tracer_gui.clocks.moment_view import MomentView
from tracer_gui.look.plain_text import label
from tracer_gui.session.background import Background
from tracer_gui.session.session import Session
from tracer_gui.state.notifier import Notifier


class Incomplete(TracerError):
    """Nothing is wrong yet. The message says what to do next."""


class Page(QWidget):
    recorder: Recorder

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.changed: Notifier[()] = Notifier()
        self._session, self._site = session, session.investigation.site

    def show_recorder(self, recorder: Recorder) -> None:
        self.recorder = recorder

    def clock(self) -> Clock:
        """Raises TracerError while there is none."""
        raise NotImplementedError

    def _field(self, name: str, example: str, width: int = 0) -> QLineEdit:
        field = QLineEdit(placeholderText=example)
        field.setAccessibleName(name)
        field.textEdited.connect(lambda: self.changed.notify())
        if width:
            field.setFixedWidth(width)
        return field

    def _choice(self, name: str, *options: str) -> QComboBox:
        choice = QComboBox()
        choice.setAccessibleName(name)
        choice.addItems(options)
        choice.currentIndexChanged.connect(lambda: self.changed.notify())
        return choice


class TypingPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.offset = self._field("The clock is", "e.g. 7 min 30 s, or 0", 190)
        self.side = self._choice(
            "Slow or fast", "slow (behind the true time)", "fast (ahead of it)"
        )
        self.shown = self._field("It showed", "e.g. 2026-05-04 09:01:23", 190)
        self.actual = self._field("The true time was", "e.g. 2026-05-04 09:08:53", 190)
        self.drift = self._field("Drift", "none", 190)
        self.drift_side = self._choice("Lost or gained", "lost each day", "gained each day")
        self.within = self._field("To within", "e.g. 2 s", 190)
        self.zone = self._field("Time zone", self._site.map.timezone, 190)
        self.note = self._field("Note", "Who checked it, and against what")
        zones = QCompleter(sorted(available_timezones()), self.zone)
        zones.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        zones.setFilterMode(Qt.MatchFlag.MatchContains)
        zones.activated.connect(lambda: self.changed.notify(), Qt.ConnectionType.QueuedConnection)
        self.zone.setCompleter(zones)
        self._as_loaded = self._entered()

        form = QFormLayout(self)
        form.setVerticalSpacing(8)
        form.addRow("The clock is", _row(self.offset, self.side))
        form.addRow("Or it showed", _row(self.shown, label("when the true time was"), self.actual))
        form.addRow("Drift", _row(self.drift, self.drift_side, _aside("from the time it showed")))
        form.addRow("Right to within", _row(self.within))
        form.addRow("Time zone", _row(self.zone, _aside("that the recorder was set to")))
        form.addRow("Note", self.note)

    def show_recorder(self, recorder: Recorder) -> None:
        super().show_recorder(recorder)
        clock, zone = recorder.clock, self._site.map.timezone
        is_checked = clock.method is not ClockMethod.UNCHECKED
        checked_at = recorder_time(clock, clock.wall_s(clock.anchor_s), zone)
        for field, text in (
            (self.offset, duration(clock.offset_s) if is_checked else ""),
            (self.shown, checked_at if clock.drift_s_per_day else ""),
            (self.actual, ""),
            (self.drift, duration(clock.drift_s_per_day) if clock.drift_s_per_day else ""),
            (self.within, duration(clock.uncertainty_s) if clock.uncertainty_s else ""),
            (self.zone, clock.timezone),
            (self.note, clock.note if clock.method is ClockMethod.TYPED else ""),
        ):
            field.setText(text)
        self.side.setCurrentIndex(clock.offset_s < 0)
        self.drift_side.setCurrentIndex(clock.drift_s_per_day < 0)
        self._as_loaded = self._entered()

    def clock(self) -> Clock:
        """What was not touched stays exact, though it shows rounded."""
        offset, shown, actual, drift, within, zone, note = changes = [
            None if now == before else now
            for now, before in zip(self._entered(), self._as_loaded, strict=True)
        ]
        if changes.count(None) == len(changes):
            raise Incomplete("Type how far off the clock is, or 0 if you found it right.")
        if shown and offset is actual is drift is None:
            raise Incomplete("Type the true time at that moment.")
        if offset or actual:  # a new offset would drop these two, and they are on screen
            within, note = self.within.text().strip() or None, self.note.text()
        typed = Typed(
            None if offset is None else _signed_s(offset),
            None if drift is None else _signed_s(drift),
            (self.shown.text() if actual else shown) or None,
            actual or None,
            None if zone is None else zone or self._site.map.timezone,
            None if within is None else parse_duration(within or "0"),
            note,
        )
        return typed_clock(self._site, self.recorder, typed)

    def _entered(self) -> list[str]:
        def signed(field: QLineEdit, side: QComboBox) -> str:
            return "+-"[side.currentIndex()] + field.text() if field.text().strip() else ""

        texts = self.shown, self.actual, self.within, self.zone, self.note
        shown, actual, *rest = (field.text().strip() for field in texts)
        offset, drift = signed(self.offset, self.side), signed(self.drift, self.drift_side)
        return [offset, shown, actual, drift, *rest]


class MarkingPage(Page):
    def __init__(self, session: Session, background: Background) -> None:
        super().__init__(session)
        self.own = MomentView(session, background, "Clock to correct")
        self.trusted = MomentView(session, background, "Clock to trust")
        self.within = self._field("To within", duration(MARKING_S), 90)
        self.finds_drift = QCheckBox("Keep the last check too, and work out the drift")
        self.is_marked = QCheckBox("&Both show the same instant, to within")
        for box in (self.is_marked, self.finds_drift):
            box.toggled.connect(lambda: self.changed.notify())
        views = QHBoxLayout()
        views.setSpacing(16)
        for view in (self.own, self.trusted):
            view.feed.changed.listen(self.changed.notify)
            views.addWidget(view, 1)
        column = QVBoxLayout(self)
        column.addLayout(views, 1)
        column.addLayout(_row(self.is_marked, self.within, self.finds_drift))

    def show_recorder(self, recorder: Recorder) -> None:
        """Checked clocks come first, and among them the cameras that may show the same street."""
        super().show_recorder(recorder)
        site, spans = self._site, self._session.investigation.spans
        filmed = [camera.id for camera in site.map.cameras if spans.get(camera.id)]
        linked = {link.target for link in site.map.links if link.source in recorder.cameras}
        others = [camera for camera in filmed if camera not in recorder.cameras]
        others.sort(key=lambda c: (site.clocks[c].method is ClockMethod.UNCHECKED, c not in linked))
        self.own.offer([camera for camera in filmed if camera in recorder.cameras])
        self.trusted.offer(others)
        self.is_marked.setChecked(False)
        self.finds_drift.setChecked(False)
        self.finds_drift.setEnabled(recorder.clock.method is not ClockMethod.UNCHECKED)

    def clock(self) -> Clock:
        if not (self.own.moment and self.trusted.moment):
            raise Incomplete("This takes footage from this recorder and from another.")
        if not self.is_marked.isChecked():
            raise Incomplete("Tick the box once both pictures show the same instant.")
        within_s = parse_duration(self.within.text()) if self.within.text().strip() else MARKING_S
        moments = self.own.moment, self.trusted.moment
        return matched_clock(self._site, *moments, within_s, self.finds_drift.isChecked())


class SuggestionPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.suggestions: Sequence[Suggestion] = ()
        self.text = label(wrap=True)
        self._lack = "Looking at the confirmed hits."
        caution = (
            "This is an estimate. Once it is applied, travel times through this recorder no longer "
            "count as support for a hit. Checking the clock itself is better."
        )
        column = QVBoxLayout(self)
        column.setSpacing(12)
        column.addWidget(self.text)
        self._caution = label(caution, "muted", wrap=True)
        column.addWidget(self._caution)
        column.addStretch()

    def show_suggestions(self, suggestions: Sequence[Suggestion], problem: str = "") -> None:
        self.suggestions = suggestions
        self._lack = problem or "The confirmed hits imply no offset for this recorder."
        self.show_recorder(self.recorder)
        self.changed.notify()

    def show_recorder(self, recorder: Recorder) -> None:
        super().show_recorder(recorder)
        self.text.setText(found.reason if (found := self._suggestion()) else self._lack)
        self._caution.setVisible(found is not None)

    def clock(self) -> Clock:
        if found := self._suggestion():
            return found.clock
        raise Incomplete("Confirm hits at this recorder’s cameras and at others next to them.")

    def _suggestion(self) -> Suggestion | None:
        return next((each for each in self.suggestions if each.recorder == self.recorder), None)


def _signed_s(text: str) -> float:
    seconds = parse_duration(text[1:]) if text else 0.0
    return 0.0 - seconds if text.startswith("-") else seconds


def _aside(text: str) -> QWidget:
    return label(text, "muted")


def _row(*widgets: QWidget) -> QHBoxLayout:
    row = QHBoxLayout()
    row.setSpacing(10)
    for widget in widgets:
        row.addWidget(widget)
    row.addStretch()
    return row
