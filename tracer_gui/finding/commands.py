"""What the toolbar offers for finding a vehicle from a photo or a plate."""

from functools import cache

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from tracer_core.model.progress import OnProgress
from tracer_core.workflow.find_training import learned_text, train_ranking
from tracer_gui.finding.dialog import FindDialog
from tracer_gui.look.parts import command
from tracer_gui.panels.work_dialog import WorkDialog
from tracer_gui.session.session import Session

_FIND, _LEARN = "Find by photo or plate…", "Learn to rank results"


def finding_commands(owner: QWidget, session: Session) -> list[QAction]:
    investigation = session.investigation
    dialog = cache(lambda: FindDialog(owner, session))  # one, so that its results stay

    def learn(on_progress: OnProgress) -> str:
        models = investigation.vision.identity
        return learned_text(train_ranking(investigation.site, models, on_progress))

    def start_learning() -> None:
        WorkDialog(owner, _LEARN).run(session.background, learn, WorkDialog.say)

    actions = [
        command(owner, _FIND, "Ctrl+F", lambda: dialog().present(), "image-search-outline"),
        command(owner, _LEARN, "Ctrl+Shift+R", start_learning, "sort-descending"),
    ]
    for action in actions:
        action.setEnabled(not investigation.site_problem)
    return actions
