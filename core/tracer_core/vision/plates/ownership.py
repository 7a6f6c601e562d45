"""Whether lettering in a vehicle's box is where that vehicle's own plate can be."""

import numpy as np

from tracer_core.model.picture import Box, intersections, overlaps
from tracer_core.model.plates import PlateView
from tracer_core.vision.plates.lines import Line

_SAME_VEHICLE = 0.85  # overlap at which two boxes are one vehicle, detected twice
_HIGHEST = 0.25  # above this share of a box are roofs, route signs and whatever is behind
_NEARER = 0.9  # a vehicle whose box ends below this share of another's may be in front of it
_SIDE_ON = 2.3  # a box this much wider than high shows a vehicle's side


def may_be_own(view: PlateView, line: Line) -> bool:
    height, width = view.crop.shape[:2]
    own = Box(0, 0, width, height)
    across, down = _place(own, line)
    on_flank = width > _SIDE_ON * height and 0.2 < across < 0.8 and line.width < 0.22 * width
    if down < _HIGHEST or on_flank:
        return False
    return not any(_may_claim(other, own, line) for other in view.others)


def is_cut_off(view: PlateView, line: Line) -> bool:
    """Characters may be missing: beyond the picture's edge, or behind a nearer vehicle."""
    height, width = view.crop.shape[:2]
    own = Box(0, 0, width, height)
    ends = np.array([line.x, line.y]) + np.outer((-0.5, 0.5), line.axes[0]) * line.width
    beside = [o for o in view.others if o.y2 >= _NEARER * height and not o.contains(line.x, line.y)]
    return any(not own.contains(*end) or any(o.contains(*end) for o in beside) for end in ends)


def _may_claim(other: Box, own: Box, line: Line) -> bool:
    """In doubt, the neighbour has it: no plate does less harm than the wrong one."""
    if not other.contains(line.x, line.y) or other.area <= 0:
        return False
    boxes = np.array([other.corners]), np.array([own.corners])
    too_high_or_large = _place(other, line)[1] < _HIGHEST or line.width > 0.7 * other.width
    if too_high_or_large or overlaps(*boxes).item() > _SAME_VEHICLE:
        return False
    # A vehicle fills the middle of its box, so one behind it cannot show there.
    behind = other.y2 < _NEARER * own.y2 and intersections(*boxes).item() < 0.7 * other.area
    return not (behind and 0.35 < _place(own, line)[0] < 0.65)


def _place(box: Box, line: Line) -> tuple[float, float]:
    return (line.x - box.x1) / box.width, (line.y - box.y1) / box.height
