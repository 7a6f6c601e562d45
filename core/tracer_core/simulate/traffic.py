"""Driving the trips in SUMO, which gives each vehicle's place in every frame."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from xml.etree.ElementTree import Element, iterparse

import numpy as np

from tracer_core.model.picture import Floats
from tracer_core.simulate.fleet import Vehicle
from tracer_core.simulate.sumo_programs import add_element, run_program, write_xml
from tracer_core.simulate.trips import Trip

FRAMES_PER_S = 10
WARM_UP_S = 150  # about one trip, so the streets are as busy in the first frame as in the last


@dataclass(frozen=True, eq=False)
class Drive:
    """`poses` has a row a frame: east and north of the vehicle's middle, and its yaw.

    Yaw is in radians, anticlockwise from east.
    """

    vehicle: Vehicle
    first_frame: int
    poses: Floats


def drive_trips(
    network_file: Path, fleet: Sequence[Vehicle], trips: Sequence[Trip], length_s: int, seed: int
) -> list[Drive]:
    """Frame 0 is `WARM_UP_S` after the trips' time 0. Works in the network file's folder."""
    folder = network_file.parent
    write_xml(_routes(fleet, trips), folder / "trips.rou.xml")
    options = {
        "net-file": network_file.name,
        "route-files": "trips.rou.xml",
        "end": WARM_UP_S + length_s,
        "step-length": 1 / FRAMES_PER_S,
        "seed": seed,
        "time-to-teleport": -1,
        "collision.action": "warn",
        "fcd-output": "poses.xml",
        "fcd-output.attributes": "x,y,angle",
        "device.fcd.begin": WARM_UP_S,
        "precision": 3,
        "no-step-log": True,
    }
    run_program("sumo", folder, options)
    rows = _read_rows(folder / "poses.xml")
    return [_drive(vehicle, np.array(rows[vehicle.id])) for vehicle in fleet if vehicle.id in rows]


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
        entry = add_element(routes, "vehicle", {"id": vehicle.id, "type": vehicle.id, **start})
        add_element(entry, "route", {"edges": " ".join(trip.edges)})
    return routes


def _read_rows(path: Path) -> dict[str, list[tuple[float, ...]]]:
    rows: dict[str, list[tuple[float, ...]]] = defaultdict(list)
    for _, step in iterparse(path):
        if step.tag == "timestep":
            frame = round((float(step.attrib["time"]) - WARM_UP_S) * FRAMES_PER_S)
            for at in (vehicle.attrib for vehicle in step):
                rows[at["id"]].append((frame, float(at["x"]), float(at["y"]), float(at["angle"])))
            step.clear()
    return rows


def _drive(vehicle: Vehicle, rows: Floats) -> Drive:
    # SUMO gives the front bumper and a compass heading.
    yaw = np.radians(90 - rows[:, 3])
    middle = rows[:, 1:3] - np.column_stack([np.cos(yaw), np.sin(yaw)]) * vehicle.length_m / 2
    return Drive(vehicle, int(rows[0, 0]), np.column_stack([middle, yaw]))
