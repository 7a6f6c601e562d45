"""What the toolbar offers for choosing models, and showing what the models have to tell."""

from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from tracer_core.vision import notices
from tracer_core.vision.choice import ModelChoice
from tracer_gui.look.parts import command
from tracer_gui.models.dialog import TITLE, ModelsDialog
from tracer_gui.session.session import Session


def models_commands(owner: QWidget, session: Session) -> list[QAction]:
    _show_notices(owner, session)
    return [command(owner, f"{TITLE}…", "Ctrl+,", partial(_choose, owner, session), "tune")]


def _choose(owner: QWidget, session: Session) -> None:
    def show(choice: ModelChoice, problem: str = "") -> None:
        ModelsDialog(owner, session, choice, problem).open()

    if session.searches.live:  # the case is opened afresh afterwards, which would end the search
        session.tip.notify(
            "A search is running. Let it finish, or stop it, before changing models."
        )
    else:
        vision = session.investigation.vision
        session.background.run(lambda _: vision.choice, show, partial(show, ModelChoice()))


def _show_notices(owner: QWidget, session: Session) -> None:
    def show(notice: notices.Notice) -> None:
        session.notice.notify(notice.text)
        if session.readiness.device:
            session.readiness.device = notice.device
            session.readiness.changed.notify()

    def listener(notice: notices.Notice) -> None:
        session.background.post(partial(show, notice))

    notices.listeners.append(listener)
    owner.destroyed.connect(lambda: notices.listeners.remove(listener))
