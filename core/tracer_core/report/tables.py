"""Routes for other programs: CSV, GeoJSON and KML. Rejected hits are no part of a route."""

import csv
import html
import io
import json
import re
from dataclasses import asdict, astuple, dataclass, fields
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from tracer_core.model.clock_words import recorder_time
from tracer_core.model.route import Leg, Waypoint
from tracer_core.model.times import format_time
from tracer_core.report.facts import CaseFacts, Vehicle
from tracer_core.report.words import TAGS, leg_name, state_name

_FORMULA = re.compile(r"\s*[=+\-@\uff1d\uff0b\uff0d\uff20]|[\t\r\n]")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
# KML has no dashes. Each leg's width and opacity:
_KML_LINES = {"confirmed": (5, "ff"), "proposed": (3, "99"), "inferred": (1, "99")}


@dataclass(frozen=True)
class _Row:
    query: int
    vehicle: str
    hit: int
    state: str
    basis: str
    camera: str
    camera_name: str
    latitude: float | None
    longitude: float | None
    time: str
    recorder_time: str
    clock: str
    clock_within_s: float | None
    x1: float
    y1: float
    x2: float
    y2: float
    similarity: float | None
    plate: str
    reviewed_by: str
    reviewed_at: str
    notes: str
    file: str
    seconds_into_file: float
    pts: int
    frame: int | None
    sha256: str
    exhibit: str


def route_csv(facts: CaseFacts) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(field.name for field in fields(_Row))
    for vehicle in facts.vehicles:
        writer.writerows(map(_inert, astuple(_row(facts, vehicle, each))) for each in vehicle.route)
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel guesses another encoding


def route_geojson(facts: CaseFacts) -> bytes:
    """A camera with no position gives a feature with no geometry."""

    def feature(kind: str, coordinates: object, properties: object) -> dict[str, object]:
        geometry = {"type": kind, "coordinates": coordinates} if coordinates else None
        return {"type": "Feature", "geometry": geometry, "properties": properties}

    features = []
    for vehicle in facts.vehicles:
        for waypoint in vehicle.route:
            row = asdict(_row(facts, vehicle, waypoint))
            features.append(feature("Point", _position(facts, waypoint), row))
        for leg in vehicle.legs:
            properties = {
                "query": vehicle.trajectory.query.id,
                "vehicle": vehicle.trajectory.name,
                "from_hit": leg.source.number,
                "to_hit": leg.target.number,
                "state": leg_name(leg),
                "stroke": vehicle.trajectory.colour,
            }
            features.append(feature("LineString", _ends(facts, leg), properties))
    collection = {"type": "FeatureCollection", "features": features}
    return json.dumps(collection, ensure_ascii=False, indent=1).encode()


def route_kml(facts: CaseFacts) -> bytes:
    root = Element("kml", xmlns="http://www.opengis.net/kml/2.2")
    document = _add(root, "Document")
    for vehicle in facts.vehicles:
        folder = _add(document, "Folder")
        _add(folder, "name", vehicle.trajectory.name)
        for waypoint in vehicle.route:
            _kml_point(folder, facts, vehicle, waypoint)
        for leg in vehicle.legs:
            _kml_leg(folder, facts, vehicle, leg)
    indent(root)
    return bytes(tostring(root, encoding="utf-8", xml_declaration=True))


def _kml_point(folder: Element, facts: CaseFacts, vehicle: Vehicle, waypoint: Waypoint) -> None:
    row = _row(facts, vehicle, waypoint)
    mark = _add(folder, "Placemark")
    _add(mark, "name", f"{waypoint.badge.text} {row.camera_name} ({TAGS[waypoint.state].text})")
    # Viewers read a description as HTML, and by default the name in a balloon too.
    lines = (f"{name}: {value}" for name, value in asdict(row).items() if value not in ("", None))
    _add(mark, "description", "<br>".join(map(html.escape, lines)))
    _add(_add(mark, "TimeStamp"), "when", row.time)
    style = _add(mark, "Style")
    opacity = "ff" if waypoint.is_established else "77"
    _add(_add(style, "IconStyle"), "color", _kml_colour(vehicle, opacity))
    _add(_add(style, "BalloonStyle"), "text", "$[description]")
    if position := _position(facts, waypoint):
        _add(_add(mark, "Point"), "coordinates", _kml_coordinates([position]))


def _kml_leg(folder: Element, facts: CaseFacts, vehicle: Vehicle, leg: Leg) -> None:
    if ends := _ends(facts, leg):
        mark, (width, opacity) = _add(folder, "Placemark"), _KML_LINES[leg_name(leg)]
        _add(mark, "name", f"{leg.source.badge.text} to {leg.target.badge.text} ({leg_name(leg)})")
        style = _add(_add(mark, "Style"), "LineStyle")
        _add(style, "color", _kml_colour(vehicle, opacity))
        _add(style, "width", str(width))
        line = _add(mark, "LineString")
        _add(line, "tessellate", "1")
        _add(line, "coordinates", _kml_coordinates(ends))


def _add(parent: Element, tag: str, text: str = "") -> Element:
    child = SubElement(parent, tag)
    child.text = _NOT_IN_XML.sub("\ufffd", text)
    return child


def _kml_colour(vehicle: Vehicle, opacity: str) -> str:
    return opacity + bytes.fromhex(vehicle.trajectory.colour[1:])[::-1].hex()


def _kml_coordinates(positions: list[tuple[float, float]]) -> str:
    return " ".join(f"{longitude:.7f},{latitude:.7f}" for longitude, latitude in positions)


def _position(facts: CaseFacts, waypoint: Waypoint) -> tuple[float, float] | None:
    """Longitude first."""
    camera = next(each for each in facts.map.cameras if each.id == waypoint.moment.camera)
    return camera.position and (camera.position[1], camera.position[0])


def _ends(facts: CaseFacts, leg: Leg) -> list[tuple[float, float]]:
    source, target = _position(facts, leg.source), _position(facts, leg.target)
    return [source, target] if source and target else []


def _inert(cell: object) -> object:
    """A spreadsheet would run text that starts as a formula does."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def _row(facts: CaseFacts, vehicle: Vehicle, waypoint: Waypoint) -> _Row:
    moment, hit, zone = waypoint.moment, waypoint.hit, facts.map.timezone
    review, plate = hit.review if hit else None, vehicle.plate_at(waypoint)
    clock = facts.clocks[moment.camera]
    longitude, latitude = _position(facts, waypoint) or (None, None)
    x1, y1, x2, y2 = (round(side, 1) for side in waypoint.sighting.box.corners)
    return _Row(
        query=vehicle.trajectory.query.id,
        vehicle=vehicle.trajectory.name,
        hit=waypoint.number,
        state=state_name(waypoint),
        basis=str(review.basis) if review and review.basis else "",
        camera=moment.camera,
        camera_name=facts.words.camera(moment.camera),
        latitude=latitude,
        longitude=longitude,
        time=format_time(moment.time_s, zone),
        recorder_time=recorder_time(clock, moment.time_s, zone),
        clock=str(clock.method),
        clock_within_s=clock.uncertainty_s,
        x1=x1,
        y1=y1,
        x2=x2,
        y2=y2,
        similarity=round(hit.candidate.similarity, 3)
        if hit and not hit.candidate.is_by_hand
        else None,
        plate=(plate and plate.text) or "",
        reviewed_by=review.who if review else "",
        reviewed_at=format_time(review.when_s, zone) if review else "",
        notes="\n".join(note.text for note in vehicle.notes_on(waypoint)),
        file=facts.sources[moment.recording].file_name,
        seconds_into_file=round(facts.seconds_into_file(moment), 3),
        pts=moment.pts,
        frame=moment.frame,
        sha256=facts.sha256_of(moment.recording),
        exhibit=facts.sources[moment.recording].exhibit,
    )
