"""The toolbar's menu for teaching Tracer which way vehicles usually go."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QHBoxLayout, QWidget

from tracer_core.site.history import Addition
from tracer_core.workflow.training import TrainingReport
from tracer_gui.look import theme
from tracer_gui.look.parts import command, menu_button
from tracer_gui.look.path_field import TABLES, documents_folder
from tracer_gui.panels.work_dialog import WorkDialog, figures_table
from tracer_gui.session.session import Session
from tracer_gui.state.wording import count

_LEARN = "Add this route’s confirmed hits, and no others, to the traffic history (L)"
_FORGET = "This route’s confirmed hits are in the traffic history. Take them out again (L)"
_MORE_HISTORY = "To improve on that, add traffic history or learn from confirmed routes."


class RoutesMenu(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.setAccessibleName("Routes")
        opener = menu_button(self, "Routes menu", "Alt+R", "routes", "Routes")
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(opener)
        self.learn = command(self, "Learn from this route", "L", session.learning.toggle_learned)
        self.learn.setAutoRepeat(False)
        add = command(self, "Add traffic history…", "Ctrl+I", self._add_history, "table-plus")
        train = command(self, "Train route predictions", "Ctrl+T", self._train, "chart-line")
        for action in (self.learn, add, train):
            action.setEnabled(not session.investigation.site_problem)
            opener.menu().addAction(action)
        session.learning.changed.listen(self._refresh)
        session.searches.changed.listen(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        learned = self._session.learning.is_learned
        self.learn.setText("Forget this route" if learned else "Learn from this route")
        self.learn.setIconText("Learned · undo" if learned else "Learn from this route")
        self.learn.setToolTip(_FORGET if learned else _LEARN)
        theme.set_icon(self.learn, "school" if learned else "school-outline")

    def _add_history(self) -> None:
        title = "Add traffic history: a table of vehicle, camera, enter, leave"
        path, _ = QFileDialog.getOpenFileName(self, title, documents_folder(), TABLES)
        if path:
            work = partial(self._session.learning.add_history, Path(path))
            WorkDialog(self, "Add traffic history").run(self._session.background, work, _added)

    def _train(self) -> None:
        dialog = WorkDialog(self, "Train route predictions")
        dialog.run(self._session.background, self._session.learning.train, _trained)


def _added(dialog: WorkDialog, addition: Addition) -> None:
    batch = addition.batch
    if addition.is_new:
        dialog.say(
            f"Added {count(batch.visits, 'sighting')} of {count(batch.vehicles, 'vehicle')} from "
            f"{batch.source}. The next search uses them.\n\n"
            "To get the most from them, choose Train route predictions (Ctrl+T)."
        )
    else:
        dialog.say(f"These journeys were added before, from {batch.source}, so nothing changed.")


def _trained(dialog: WorkDialog, report: TrainingReport) -> None:
    journeys = count(report.trips, "journey")
    if not report.trips:
        dialog.say(
            "There is no traffic history yet. Searches work without it, from how the cameras are "
            f"linked and how far apart they are.\n\n{_MORE_HISTORY}"
        )
    elif report.chosen.accuracy is None:
        dialog.say(
            f"The history holds {journeys}, too few to compare ways of predicting. "
            f"Searches now use “{report.chosen.name}”.\n\n{_MORE_HISTORY}"
        )
    else:
        dialog.say(
            f"Searches now use “{report.chosen.name}”, whose chances came closest to what "
            f"happened. The history holds {journeys}. Each way of predicting was tested on "
            f"{report.held_out_trips:,} of them that it had not seen.",
            _scores(report),
        )


def _scores(report: TrainingReport) -> QWidget:
    rows = [("Way of predicting", "Next camera right", "")]
    for score in report.predictors:
        accuracy = "not tested" if score.accuracy is None else f"{score.accuracy:.0%}"
        rows.append((score.name, accuracy, "in use" if score == report.chosen else ""))
    return figures_table(rows, strong_row=1 + report.predictors.index(report.chosen))
