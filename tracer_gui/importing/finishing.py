"""Hashing and measuring the open case's footage, unseen unless something is wrong."""

from functools import partial

from tracer_core.model.wording import count
from tracer_core.workflow.footage import finish_footage
from tracer_gui.session.session import Session


def finish_in_background(session: Session) -> None:
    def report(problems: list[str]) -> None:
        if problems:
            files = count(len(problems), "file")
            session.tip.notify(f"{files} missing or changed. Site ▸ Relink moved footage finds it.")

    if not session.investigation.site_problem:
        # A site that is read-only keeps no hashes. Whatever needs one then says so.
        work = partial(finish_footage, session.investigation.site)
        session.background.run(work, report, lambda _: None)
