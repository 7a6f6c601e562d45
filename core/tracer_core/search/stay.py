"""How much longer a vehicle stays in view, when it has not been followed out of it."""

from collections.abc import Callable

import numpy as np

from tracer_core.model.picture import Floats
from tracer_core.routes.duration import Duration
from tracer_core.search.examiner import Examiner
from tracer_core.search.track import Track

# A vehicle that is lost as it stands has not left: it is hidden in a queue, or too small to detect.
REMAINING_IN_A_QUEUE = Duration.around(20.0, 0.8).blended(Duration.around(1.0, 1.0), 0.3)
_ALREADY_S = np.append(0.0, np.geomspace(0.2, 600.0, 40))  # in view before it was first seen


def remaining_in_view(
    track: Track,
    side: int,
    dwell: Duration,
    arrived_by: Callable[[Floats], Floats] | None,
    examiner: Examiner,
) -> Duration:
    """Frames on either side that lack the vehicle bound its stay, as does when it was expected.

    `arrived_by` gives the prior of having arrived by each wall time, where there is one.
    """
    first_s, last_s = track.met(side).time_s, track.met(-side).time_s
    examined_s = np.array([moment.time_s for moment in examiner.by_camera[track.camera]])
    before_s, after_s = side * (first_s - examined_s), side * (examined_s - last_s)
    already_s = (_ALREADY_S[:-1] + _ALREADY_S[1:]) / 2
    arrivals = np.diff(_ALREADY_S)
    if arrived_by:
        arrivals = np.abs(np.diff(arrived_by(first_s - side * _ALREADY_S))) + 1e-9 * arrivals
    miss_rate = examiner.miss_rate(track.camera)
    weights = arrivals * miss_rate ** _frames_within(already_s, before_s)
    return dwell.beyond(already_s + track.in_view_s, weights).reweighted(
        lambda stay_s: miss_rate ** _frames_within(stay_s, after_s)
    )


def _frames_within(lengths_s: Floats, offsets_s: Floats) -> Floats:
    return np.asarray(np.searchsorted(np.sort(offsets_s[offsets_s > 0]), lengths_s), float)
