"""The proportions of each body type."""

from dataclasses import dataclass

from tracer_core.simulate.fleet import Body


@dataclass(frozen=True)
class Shape:
    """Places along the vehicle run from 0 at its tail to 1 at its nose; heights are shares of its.

    `cabin` is where the glass meets the body and `roof` where it meets the roof. `windows` are
    the edges between side windows, from 0 at the back of the cabin to 1 at its front.
    """

    belt: float
    nose: float
    cabin: tuple[float, float]
    roof: tuple[float, float]
    windows: tuple[float, ...]
    axles: tuple[float, float]
    wheel_radius_m: float
    roof_width: float = 0.74
    roof_height: float = 1.0
    rear_window: bool = True


SHAPES = {
    Body.HATCHBACK: Shape(0.63, 0.49, (0.02, 0.76), (0.13, 0.56), (0.1, 0.5, 1), (0.17, 0.8), 0.31),
    Body.SALOON: Shape(0.65, 0.5, (0.13, 0.73), (0.29, 0.56), (0.04, 0.5, 1), (0.2, 0.81), 0.33),
    Body.ESTATE: Shape(
        0.63, 0.49, (0.02, 0.73), (0.1, 0.56), (0.02, 0.3, 0.64, 1), (0.21, 0.81), 0.33
    ),
    Body.SUV: Shape(
        0.63, 0.54, (0.02, 0.73), (0.09, 0.58), (0.04, 0.26, 0.62, 1), (0.19, 0.8), 0.37, 0.78
    ),
    Body.VAN: Shape(
        0.56, 0.45, (0.005, 0.86), (0.02, 0.72), (0.76, 1), (0.2, 0.82), 0.35, 0.86, 1.0, False
    ),
    Body.PICKUP: Shape(
        0.64, 0.57, (0.32, 0.75), (0.35, 0.63), (0.02, 0.46, 1), (0.22, 0.82), 0.39, 0.78
    ),
    Body.BOX_TRUCK: Shape(
        0.42, 0.38, (0.73, 0.97), (0.735, 0.92), (0.1, 1), (0.24, 0.84), 0.41, 0.88, 0.75, False
    ),
    Body.BUS: Shape(
        0.44,
        0.43,
        (0.003, 0.997),
        (0.012, 0.975),
        (0.02, 0.18, 0.34, 0.5, 0.66, 0.83, 1),
        (0.26, 0.79),
        0.47,
        0.92,
    ),
}
