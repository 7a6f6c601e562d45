"""Which true visits show a vehicle well enough to click on, or to expect a search to find."""

from tracer_core.model.picture import Box
from tracer_core.simulate.truth import TrueFrame, TrueVisit, Truth

LEAST_VISIBLE = 0.5
LEAST_FRAMES = 10
SUGGESTED_CAMERAS = 5


def is_plain(visit: TrueVisit) -> bool:
    """At least half of the vehicle shows for a second."""
    return sum(frame.visible >= LEAST_VISIBLE for frame in visit.frames) >= LEAST_FRAMES


def clearest(visit: TrueVisit) -> TrueFrame:
    return max(visit.frames, key=lambda frame: (round(frame.visible, 1), Box(*frame.box).area))


def most_inviting(visit: TrueVisit) -> TrueFrame:
    """Unhidden, and as far from entering as from leaving."""
    most = max(frame.visible for frame in visit.frames)
    unhidden = [frame for frame in visit.frames if frame.visible >= most - 0.02]
    return unhidden[len(unhidden) // 2]


def suggested_visit(truth: Truth) -> TrueVisit:
    """The first visit of a vehicle with a long route, whose colour is easy to tell by eye."""
    colours = [vehicle.colour for vehicle in truth.vehicles]
    vehicle = min(
        truth.vehicles,
        key=lambda vehicle: (
            not all(map(is_plain, vehicle.visits)),
            max(SUGGESTED_CAMERAS + 1 - len(vehicle.visits), 0),
            colours.count(vehicle.colour),
        ),
    )
    return vehicle.visits[0]
