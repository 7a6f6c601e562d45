"""Teaching the site its routes: from a confirmed route, from a history file, and by training."""

from functools import partial
from pathlib import Path

from tracer_core.model.progress import OnProgress
from tracer_core.model.review import ReviewState
from tracer_core.site.history import Addition
from tracer_core.workflow import history
from tracer_core.workflow.training import TrainingReport, train_site
from tracer_gui.session.clerk import Clerk
from tracer_gui.state.notifier import Notifier

_CONFIRM_FIRST = "Only confirmed hits are learned. Check a hit and confirm it (C) first."
_LEARNED = "Learned from the confirmed hits only. Later searches at these cameras will use them."
_FORGOTTEN = "This route no longer guides later searches. Its hits stay as they are."


class Learning:
    """`add_history` and `train` block, and are for a background thread."""

    def __init__(self, clerk: Clerk) -> None:
        self.changed: Notifier[()] = Notifier()
        self._clerk, self._searches = clerk, clerk.searches
        self._learned: dict[int, bool] = {}
        self._asked: tuple[int, int] | None = None
        self._searches.changed.listen(self._look_up)
        self._look_up()

    @property
    def is_learned(self) -> bool:
        """Of the search on show."""
        shown = self._searches.shown
        return shown is not None and self._learned.get(shown.query.id, False)

    @property
    def can_learn(self) -> bool:
        return self._searches.count(ReviewState.CONFIRMED) > 0

    def toggle_learned(self) -> None:
        if self._searches.shown is None or not self.can_learn:
            self._clerk.advise(_CONFIRM_FIRST)
            return
        investigation, query = self._clerk.investigation, self._searches.shown.query.id

        def toggle() -> bool:
            if history.is_learned(investigation, query):
                history.forget_route(investigation, query)
                return False
            history.learn_route(investigation, query)
            return True

        def toggled(learned: bool) -> None:
            self._note(query, learned)
            self._clerk.advise(_LEARNED if learned else _FORGOTTEN)

        self._clerk.writer.request(toggle, toggled, self._clerk.on_error)

    def add_history(self, path: Path, on_progress: OnProgress) -> Addition:
        addition = history.add_history(self._clerk.investigation.site, path, on_progress)
        self._clerk.investigation.reload_routes()
        return addition

    def train(self, on_progress: OnProgress) -> TrainingReport:
        report = train_site(self._clerk.investigation.site, on_progress)
        self._clerk.investigation.reload_routes()
        return report

    def _look_up(self) -> None:
        """A review can take a route out of history, so each one makes this ask again."""
        if self._searches.shown is None:
            return
        query, confirmed = (
            self._searches.shown.query.id,
            self._searches.count(ReviewState.CONFIRMED),
        )
        if (query, confirmed) != self._asked:
            self._asked = query, confirmed
            work = partial(history.is_learned, self._clerk.investigation, query)
            self._clerk.writer.request(work, partial(self._note, query), self._clerk.on_error)

    def _note(self, query: int, learned: bool) -> None:
        self._learned[query] = learned
        self.changed.notify()
