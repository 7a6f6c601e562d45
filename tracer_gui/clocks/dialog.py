"""The recorders' clocks, and correcting one."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QDialogButtonBox,
    QHBoxLayout,
    QLineEdit,
    QStackedWidget,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from tracer_core.model.clock import Clock, ClockMethod
from tracer_core.model.clock_words import correction, error_of, method_of
from tracer_core.model.errors import TracerError
from tracer_core.site.clocks import Recorder, recorders
from tracer_core.workflow.clock_suggestions import Suggestion, suggest_offsets
from tracer_core.workflow.clocks import correct_clock, effect_of, unchecked_clock
from tracer_gui.clocks.pages import Incomplete, MarkingPage, Page, SuggestionPage, TypingPage
from tracer_gui.look.dialog import Dialog
from tracer_gui.look.parts import button, command
from tracer_gui.look.plain_text import label
from tracer_gui.session.background import Background
from tracer_gui.session.session import Session

_WAYS = (
    ("Type it", "Compare the recorder’s clock with the true time, and type what you found."),
    (
        "Mark one moment in two cameras",
        "Bring both pictures to one instant: a light that changes, a flash, a door that shuts.",
    ),
    ("From confirmed hits", "A wrong clock makes a confirmed route’s travel times look odd."),
)
_STATE_COLUMN = 3


class ClocksDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, "Clocks")
        self._session, self._site = session, session.investigation.site
        self._recorders = recorders(self._site.map, self._site.clocks)
        self._is_saving = False
        self._background = background = Background()
        self.typing, self.marking = TypingPage(session), MarkingPage(session, background)
        self.suggesting = SuggestionPage(session)
        self._ways: list[Page] = [self.typing, self.marking, self.suggesting]
        self.table = self._table()
        self.pages = QStackedWidget()
        self._advice, self.effect = label(role="muted"), label(role="strong", wrap=True)
        self.problem = label(role="problem", wrap=True)
        self.body.setSpacing(6)
        self.body.addWidget(self.table, 2)
        self.body.addLayout(self._tabs())
        for widget, stretch in (
            (self._advice, 0),
            (self.pages, 5),
            (self.effect, 0),
            (self.problem, 0),
        ):
            self.body.addWidget(widget, stretch)
        self.clear = self.buttons.addButton(
            "&Remove the correction", QDialogButtonBox.ButtonRole.ResetRole
        )
        self.clear.clicked.connect(lambda: self._save(unchecked_clock(self._recorder)))
        self.apply = self.buttons.addButton("&Apply", QDialogButtonBox.ButtonRole.ActionRole)
        self.apply.setDefault(True)
        self.apply.clicked.connect(lambda: self._save(self._page.clock()))
        self.resize(1000, 680)

        self._select(next(r for r in self._recorders if self._is_on_screen(r)))
        self._show_way(0)
        self._listen()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter in a time to go to only goes there."""
        focus = self.focusWidget()
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if not (is_enter and isinstance(focus, QLineEdit) and self._page is self.marking):
            super().keyPressEvent(event)

    def done(self, result: int) -> None:
        if not self._is_saving:
            self._background.cancel()
            super().done(result)

    @property
    def _recorder(self) -> Recorder:
        return self._recorders[self.table.currentIndex().row()]

    @property
    def _page(self) -> Page:
        return self._ways[self.pages.currentIndex()]

    def _is_on_screen(self, recorder: Recorder) -> bool:
        camera = self._session.player.camera
        return camera in recorder.cameras or camera not in self._site.clocks

    def _table(self) -> QTreeWidget:
        table, words = QTreeWidget(), self._session.words
        table.setAccessibleName("Recorders")
        table.setRootIsDecorated(False)
        table.setHeaderLabels(["Recorder", "Time zone", "Clock", "How it was checked", "Cameras"])
        for each in self._recorders:
            clock, cameras = each.clock, ", ".join(map(words.camera, each.cameras))
            state = "unknown" if clock.method is ClockMethod.UNCHECKED else correction(clock)
            cells = each.name, clock.timezone or self._site.map.timezone, state, method_of(clock)
            table.addTopLevelItem(QTreeWidgetItem([*cells, cameras]))
        self._fit(table)
        return table

    def _fit(self, table: QTreeWidget) -> None:
        for column in range(table.columnCount() - 1):
            table.resizeColumnToContents(column)
            table.setColumnWidth(column, min(table.columnWidth(column), 380))

    def _tabs(self) -> QHBoxLayout:
        row, self.tabs = QHBoxLayout(), []
        row.setSpacing(0)
        for place, ((name, _), page) in enumerate(zip(_WAYS, self._ways, strict=True)):
            action = command(self, name, f"Ctrl+{place + 1}", partial(self._show_way, place))
            action.setCheckable(True)
            self.tabs.append(action)
            tab = button(action, name, "tab")
            tab.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextOnly)
            tab.setMinimumWidth(tab.sizeHint().width() + 40)
            row.addWidget(tab)
            self.pages.addWidget(page)
        row.addStretch()
        return row

    def _listen(self) -> None:
        session, background = self._session, self._background
        self.table.currentItemChanged.connect(lambda: self._select(self._recorder))
        for page in self._ways:
            page.changed.listen(self._refresh)
        for view in (self.marking.own, self.marking.trusted):
            view.problem.listen(self._say_problem)
        background.run(
            lambda _: suggest_offsets(session.investigation),
            self._show_suggestions,
            partial(self.suggesting.show_suggestions, ()),
        )
        session.background.start_thread(background.join, wake=background.cancel)

    def _select(self, recorder: Recorder) -> None:
        self.table.setCurrentIndex(self.table.model().index(self._recorders.index(recorder), 0))
        for page in self._ways:
            page.show_recorder(recorder)
        self._refresh()

    def _show_way(self, place: int) -> None:
        for each, tab in enumerate(self.tabs):
            tab.setChecked(each == place)
        self.pages.setCurrentIndex(place)
        self._advice.setText(_WAYS[place][1])
        (self.typing.offset, self.marking.own.picture, self.table)[place].setFocus()
        self._refresh()

    def _show_suggestions(self, suggestions: Sequence[Suggestion]) -> None:
        for each in suggestions:
            if item := self.table.topLevelItem(self._recorders.index(each.recorder)):
                guess = error_of(each.clock.offset_s)
                item.setText(_STATE_COLUMN, f"Not checked: confirmed hits suggest {guess}")
        self._fit(self.table)
        self.suggesting.show_suggestions(suggestions)

    def _refresh(self) -> None:
        effect, problem, clock = "", "", None
        try:
            clock = self._page.clock()
            effect = f"{self._recorder.name}: {correction(clock)}. {effect_of(self._site, clock)}"
        except Incomplete as lack:
            effect = str(lack)
        except TracerError as error:
            problem = str(error)
        self.effect.setText(effect)
        self._say_problem(problem)
        self.apply.setEnabled(clock is not None and not self._is_saving)
        is_checked = self._recorder.clock.method is not ClockMethod.UNCHECKED
        self.clear.setEnabled(is_checked and not self._is_saving)

    def _say_problem(self, problem: str) -> None:
        self.problem.setText(problem)
        self.problem.setVisible(bool(problem))
        self.effect.setVisible(not problem)

    def _save(self, clock: Clock) -> None:
        session = self._session
        if session.searches.busy:
            self._say_problem(
                "A search is running. Stop it, or let it end, before you correct a clock."
            )
            return

        def ended(then: str, failed: bool = False) -> None:
            self._is_saving = False
            if failed:
                self._refresh()
                self._say_problem(then)
            else:
                self.accept()
                session.site_changed.notify(then)

        self._is_saving = True
        self._refresh()
        path = session.investigation.path
        session.background.run(
            lambda _: correct_clock(self._site, clock, path), ended, partial(ended, failed=True)
        )
