"""Writing to the case and the site in turn, off the GUI thread, and saying how it went."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from tracer_core.model.review import Decision
from tracer_core.model.trajectory import Trajectory
from tracer_core.workflow.investigation import Investigation
from tracer_gui.session.background import InOrder, OnError
from tracer_gui.state.searches import Searches

Made = TypeVar("Made")


@dataclass(frozen=True)
class Clerk:
    """What `advise` says goes by itself, and what `on_error` says stays."""

    investigation: Investigation
    searches: Searches
    writer: InOrder
    advise: Callable[[str], None]
    on_error: OnError

    def log(
        self,
        trajectory: Trajectory,
        decide: Callable[[], Made],
        on_saved: Callable[[Made], object],
        on_failed: OnError,
    ) -> None:
        """Takes in all that the case has logged since, because an undo names a place in its log."""

        def work() -> tuple[Made, list[Decision]]:
            return decide(), self.investigation.case.decisions(trajectory.query.id)

        def saved(answer: tuple[Made, list[Decision]]) -> None:
            made, logged = answer
            for decision in logged[len(trajectory.decisions) :]:
                self.searches.apply(trajectory, decision)
            on_saved(made)

        self.writer.request(work, saved, on_failed)
