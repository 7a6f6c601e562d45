"""Adapting to the open case's site: its progress, and then what came of it."""

from contextlib import closing
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from tracer_core.model.progress import OnProgress
from tracer_gui.look.plain_text import label
from tracer_gui.panels.work_dialog import WorkDialog, figures_table
from tracer_gui.session.session import Session

if TYPE_CHECKING:
    from tracer_core.workflow.adapt import Adaptation

TITLE = "Adapt to this site"
_ABOUT = (
    "Tracer learns how vehicles look at these cameras, from passing traffic and from the hits "
    "that you have confirmed. This can take a few minutes."
)


class AdaptDialog(WorkDialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, TITLE)
        self._session = session
        self._about = label(_ABOUT, "muted", wrap=True)
        self.body.insertWidget(0, self._about)

    def start(self) -> None:
        self.run(self._session.background, self._adapt, AdaptDialog._present)

    def _adapt(self, on_progress: OnProgress) -> "Adaptation":
        from tracer_core.index.worker import CrawlWorker
        from tracer_core.workflow.adapt import adapt_site

        investigation = self._session.investigation
        investigation.warm_up(on_progress)  # or both would draw the site's first calibration
        with closing(CrawlWorker(investigation.vision.choice)) as worker:
            return adapt_site(investigation.site, [investigation.path], worker, on_progress)

    def _present(self, adaptation: "Adaptation") -> None:
        from tracer_core.workflow.adapt import adaptation_text, measured_rows

        self._about.hide()
        rows = measured_rows(adaptation.verdict) if adaptation.verdict else []
        table = (
            figures_table([("In the test", "Before", "After learning"), *rows]) if rows else None
        )
        self.say(adaptation_text(adaptation), table)
        if adaptation.is_kept:
            reopen = self._session.site_changed.notify
            self.finished.connect(lambda: reopen("Searches now use what was learned at this site."))
