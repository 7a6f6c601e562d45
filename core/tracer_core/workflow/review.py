"""Confirming and rejecting hits, and undoing either."""

import time
from typing import TYPE_CHECKING

from tracer_core.case.analyst import analyst_name
from tracer_core.model.errors import TracerError
from tracer_core.model.review import Review, ReviewState
from tracer_core.workflow.history import (
    DECIDING,
    confirmed_visits,
    is_learned,
    update_learned_route,
)

if TYPE_CHECKING:
    from tracer_core.workflow.investigation import Investigation


def review_hit(
    investigation: "Investigation", query_id: int, candidate_id: int, state: ReviewState
) -> Review:
    """Log the review, and return it for `Trajectory.apply`. A learned route changes with it."""
    with DECIDING:
        trajectory = investigation.case.trajectory(query_id)
        if not trajectory.was_proposed(candidate_id):
            raise TracerError(
                f"Candidate {candidate_id} is not a hit of {trajectory.query.name} in "
                f"{investigation.path}, so it cannot be reviewed."
            )
        review = Review(query_id, candidate_id, state, analyst_name(), time.time())
        route_before = confirmed_visits(trajectory)
        trajectory.apply(review)
        # In this order, a failure between the two files leaves nothing unconfirmed in history.
        if state is ReviewState.CONFIRMED:
            investigation.case.log(review)
            if not investigation.site_problem:
                update_learned_route(investigation, trajectory)
        else:
            if confirmed_visits(trajectory) != route_before:
                _require_site_if_learned(investigation, query_id)
                update_learned_route(investigation, trajectory)
            investigation.case.log(review)
        return review


def _require_site_if_learned(investigation: "Investigation", query_id: int) -> None:
    if investigation.site_problem and is_learned(investigation, query_id):
        raise TracerError(
            "This hit is in the site's history, and has to be taken out of it as the review "
            f"changes. The case cannot reach the site. {investigation.site_problem}"
        )
