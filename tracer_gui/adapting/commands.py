"""What the toolbar offers for adapting appearance to a site."""

from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from tracer_gui.adapting.dialog import TITLE, AdaptDialog
from tracer_gui.look.parts import command
from tracer_gui.session.session import Session


def adapting_commands(owner: QWidget, session: Session) -> list[QAction]:
    adapt = command(owner, TITLE, "Ctrl+Shift+A", partial(_adapt, owner, session), "auto-fix")
    adapt.setEnabled(not session.investigation.site_problem)
    return [adapt]


def _adapt(owner: QWidget, session: Session) -> None:
    if session.searches.live:  # the case is opened afresh afterwards, which would end the search
        session.tip.notify("A search is running. Let it finish, or stop it, before adapting.")
    else:
        AdaptDialog(owner, session).start()
