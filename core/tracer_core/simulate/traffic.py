"""Driving the trips in SUMO, which gives each vehicle's place at every step."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from xml.etree.ElementTree import Element

import numpy as np

from tracer_core.model.picture import Floats
from tracer_core.simulate.fleet import Vehicle
from tracer_core.simulate.road_files import NETWORK_FILE
from tracer_core.simulate.roads import RoadNetwork
from tracer_core.simulate.sumo_programs import add_element, run_program, write_xml
from tracer_core.simulate.trips import Trip

FRAMES_PER_S = 10
WARM_UP_S = 150  # about one trip, so the streets are as busy in the first frame as in the last
# Standing for longer than any red light is a jam. SUMO clears one by removing a vehicle a little
# later, so every trip that it cuts short is among those dropped.
_JAMMED_S, _CLEARED_S = 100, 120
_STANDING_M_S, _FASTEST_M_S = 0.2, 80.0
_ROW = np.dtype([("time_s", "f8"), ("id", "S8"), ("x", "f8"), ("y", "f8"), ("angle", "f8")])


@dataclass(frozen=True)
class Sampling:
    """A pose is kept at each of SUMO's steps from `start_s` after the trips' time 0.

    With no `length_s`, traffic runs until the last trip is over.
    """

    frames_per_s: int
    start_s: int = 0
    length_s: int | None = None


@dataclass(frozen=True, eq=False)
class Drive:
    """`poses` has a row a frame: east and north of the vehicle's middle, and its yaw.

    Yaw is in radians, anticlockwise from east.
    """

    vehicle: Vehicle
    first_frame: int
    poses: Floats


def drive_trips(
    network: RoadNetwork,
    folder: Path,
    fleet: Sequence[Vehicle],
    trips: Sequence[Trip],
    sampling: Sampling,
    seed: int,
    on_wait: Callable[[], None],
) -> list[Drive]:
    """The trips that neither jam nor jump, on the network that `build_network` left in `folder`."""
    write_xml(_routes(fleet, trips), folder / "trips.rou.xml")
    options = {
        "net-file": NETWORK_FILE,
        "route-files": "trips.rou.xml",
        "xml-validation.routes": "never",
        "end": -1 if sampling.length_s is None else sampling.start_s + sampling.length_s,
        "step-length": 1 / sampling.frames_per_s,
        "seed": seed,
        "time-to-teleport": _CLEARED_S,
        "time-to-teleport.remove": True,
        "collision.action": "warn",
        "fcd-output": "poses.csv",
        "fcd-output.attributes": "x,y,angle",
        "fcd-output.skip-empty": True,
        "device.fcd.begin": sampling.start_s,
        "precision": 3,
        "no-step-log": True,
    }
    if sampling.frames_per_s >= FRAMES_PER_S and len(network.lanes) > len(network.edges):
        options["lanechange.duration"] = 2.5  # else a vehicle hops sideways between two frames
    run_program("sumo", folder, options, on_wait)
    rows = dict(_rows_by_vehicle(folder / "poses.csv"))
    return [
        _drive(vehicle, rows[vehicle.id], sampling)
        for vehicle in fleet
        if vehicle.id in rows and flows(rows[vehicle.id][:, 0], rows[vehicle.id][:, 1:3])
    ]


def flows(times_s: Floats, points: Floats) -> bool:
    """Whether a vehicle neither stands in a jam nor jumps."""
    speeds_m_s = np.linalg.norm(np.diff(points, axis=0), axis=1) / np.diff(times_s)
    moving_at_s = np.r_[times_s[0], times_s[1:][speeds_m_s > _STANDING_M_S], times_s[-1]]
    return bool(np.diff(moving_at_s).max() < _JAMMED_S and (speeds_m_s < _FASTEST_M_S).all())


def _routes(fleet: Sequence[Vehicle], trips: Sequence[Trip]) -> Element:
    routes = Element("routes")
    for vehicle, trip in zip(fleet, trips, strict=True):
        driver = {
            "id": vehicle.id,
            "length": round(vehicle.length_m, 2),
            "width": round(vehicle.width_m, 2),
            "accel": 1.4 if vehicle.length_m > 6 else 2.4,
            "decel": 3.2,
            "sigma": 0.2,
            "speedDev": 0.08,
        }
        add_element(routes, "vType", driver)
        start = {"depart": round(trip.depart_s, 1), "departSpeed": "max"}
        if trip.between_m:
            start_m, end_m = (round(position_m, 1) for position_m in trip.between_m)
            start |= {"departPos": start_m, "arrivalPos": end_m, "departLane": "best"}
        entry = add_element(routes, "vehicle", {"id": vehicle.id, "type": vehicle.id, **start})
        add_element(entry, "route", {"edges": " ".join(trip.edges)})
    return routes


def _rows_by_vehicle(path: Path) -> Iterator[tuple[str, Floats]]:
    """Rows of time, x, y and angle."""
    with path.open(encoding="utf-8") as file:
        if not (file.readline() and file.readline()):
            return
    table = np.loadtxt(path, _ROW, delimiter=";", skiprows=1, ndmin=1)
    order = np.argsort(table["id"], kind="stable")
    ids = table["id"][order]
    for rows in np.split(order, np.flatnonzero(ids[1:] != ids[:-1]) + 1):
        own = table[rows]
        yield (
            own["id"][0].decode(),
            np.column_stack([own[f] for f in ("time_s", "x", "y", "angle")]),
        )


def _drive(vehicle: Vehicle, rows: Floats, sampling: Sampling) -> Drive:
    # SUMO gives the front bumper and a compass heading.
    yaw = np.radians(90 - rows[:, 3])
    middle = rows[:, 1:3] - np.column_stack([np.cos(yaw), np.sin(yaw)]) * vehicle.length_m / 2
    first_frame = round((rows[0, 0] - sampling.start_s) * sampling.frames_per_s)
    return Drive(vehicle, first_frame, np.column_stack([middle, yaw]))
