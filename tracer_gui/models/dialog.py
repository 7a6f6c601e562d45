"""Choosing models and matching options, which are tried before they are saved."""

from functools import partial

from PySide6.QtWidgets import QDialogButtonBox, QLayout, QWidget

from tracer_core.model.errors import TracerError
from tracer_core.model.progress import Progress
from tracer_core.vision.choice import ModelChoice
from tracer_core.workflow.models import ModelRequest, choose_models
from tracer_core.workflow.models_words import CHANGE_MEANS
from tracer_gui.look.dialog import Dialog
from tracer_gui.look.parts import ProgressLine
from tracer_gui.look.plain_text import label
from tracer_gui.models.form import ModelsForm
from tracer_gui.session.background import Task
from tracer_gui.session.session import Session

TITLE = "Models and matching"
_WIDTH = 580


class ModelsDialog(Dialog):
    """It shows `choice`, and `problem` if the remembered one could not be read."""

    def __init__(
        self, parent: QWidget, session: Session, choice: ModelChoice, problem: str = ""
    ) -> None:
        super().__init__(parent, TITLE)
        self._session = session
        self._unchanged = None if problem else ModelRequest.to_keep(choice)
        self._task: Task | None = None
        self.form = ModelsForm(choice)
        self.form.setFixedWidth(_WIDTH)
        self.problem = label(role="problem", wrap=True)
        self.stage = label(wrap=True)
        self._bar = ProgressLine()
        self._note = label(
            f"This holds for all your cases on this computer. {CHANGE_MEANS}", "aside", True
        )
        for part in (self.form, self._note, self.problem, self.stage, self._bar):
            self.body.addWidget(part)
        self.defaults = self.buttons.addButton("D&efaults", QDialogButtonBox.ButtonRole.ResetRole)
        self.defaults.clicked.connect(lambda: self.form.show_request(ModelRequest()))
        self.save = self.buttons.addButton("Try and &save", QDialogButtonBox.ButtonRole.AcceptRole)
        self.save.setDefault(True)
        self.buttons.accepted.connect(self._save)
        self.dismiss.setText("Cancel")
        if layout := self.layout():  # so that it shrinks as fields go
            layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        self._show_state(problem)

    @property
    def is_busy(self) -> bool:
        return self._task is not None

    def reject(self) -> None:
        if self._task:
            self._task.cancel()
            self.stage.setText("Cancelling")
        else:
            super().reject()

    def _save(self) -> None:
        try:
            request = self.form.request()
        except TracerError as error:
            self._show_state(str(error))
            return
        if request == self._unchanged:
            self.accept()
            return
        self._task = self._session.background.run(
            partial(choose_models, request), self._saved, self._end, self._show_progress, self._end
        )
        self._show_progress(Progress("Starting"))
        self._show_state()

    def _saved(self, _: ModelChoice) -> None:
        self._task = None
        self.accept()
        self._session.site_changed.notify("Searches now use the models and options that you chose.")

    def _end(self, problem: str = "") -> None:
        self._task = None
        self._show_state(problem and f"{problem} Nothing was changed.")

    def _show_progress(self, progress: Progress) -> None:
        if self._task and not self._task.cancelled:
            self.stage.setText(progress.stage)
            self._bar.show_progress(progress)

    def _show_state(self, problem: str = "") -> None:
        self.problem.setText(problem)
        self.problem.setVisible(bool(problem))
        self._note.setVisible(not problem and not self.is_busy)  # for room on a small screen
        for part in (self.form, self.save, self.defaults):
            part.setEnabled(not self.is_busy)
        self.stage.setVisible(self.is_busy)
        self._bar.setVisible(self.is_busy)
