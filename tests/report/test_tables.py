"""Routes as other programs read them."""

import csv
import json

from defusedxml import ElementTree

from tests.report import cases
from tests.report.cases import exported
from tracer_core.model.clock import Clock, ClockMethod
from tracer_core.report.choices import Kind
from tracer_core.site.store import Site
from tracer_core.workflow.clocks import correct_clock
from tracer_core.workflow.investigation import Investigation
from tracer_core.workflow.review import add_note

KML = {"": "http://www.opengis.net/kml/2.2"}


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_the_csv_has_a_row_for_each_sighting_on_the_route(case):
    rows = rows_of(exported(case, "r.csv"))
    assert [(row["camera_name"], row["state"], row["time"]) for row in rows] == [
        ("Mill St", "start", "2026-05-04T09:00:03.000+01:00"),
        ("彌敦道", "confirmed", "2026-05-04T09:00:07.000+01:00"),
        ("Quay Rd", "proposed", "2026-05-04T09:00:15.000+01:00"),
    ]
    assert (rows[1]["longitude"], rows[1]["basis"], rows[1]["x1"]) == ("-9.14", "plate", "280.0")


def test_tables_say_how_each_time_was_checked(case):
    clock = Clock("b", offset_s=2, method=ClockMethod.FROM_HITS, uncertainty_s=30)
    correct_clock(Site.open(case.parent / "van site"), clock, case)
    clocks = [(row["clock"], row["clock_within_s"]) for row in rows_of(exported(case, "r.csv"))]
    assert clocks == [("unchecked", ""), ("from hits", "30.0"), ("unchecked", "")]
    assert '"clock": "from hits"' in exported(case, "r.geojson").read_text("utf-8")
    assert "clock: from hits" in exported(case, "r.kml").read_text("utf-8")


def test_geojson_has_points_and_legs_with_their_states(case):
    features = json.loads(exported(case, "r.geojson").read_bytes())["features"]
    assert [
        (each["properties"]["state"], each["geometry"]["coordinates"]) for each in features
    ] == [
        ("start", [-9.14, 38.7]),
        ("confirmed", [-9.14, 38.702]),
        ("proposed", [-9.137, 38.704]),
        ("confirmed", [[-9.14, 38.7], [-9.14, 38.702]]),
        ("inferred", [[-9.14, 38.702], [-9.137, 38.704]]),
    ]


def test_formulas_and_markup_stay_text_in_tables_maps_and_file_names(folder):
    name = '=HYPERLINK("x")/../<b>'
    case = cases.write_case(folder, cases.CAMERAS.replace("Mill St", "@Mill"), name)
    with Investigation.open(case) as investigation:
        add_note(investigation, 1, cases.CONFIRMED, "-2+3 <img src=x> \x01]]>")

    start, hit, _ = rows_of(exported(case, "r.csv"))
    assert (start["vehicle"], start["camera_name"]) == (f"'{name}", "'@Mill")
    assert hit["notes"].startswith("'-2+3")

    kml = ElementTree.parse(exported(case, "r.kml"))
    assert kml.findtext(".//Folder/name", namespaces=KML) == name
    hit = kml.findall(".//Placemark", KML)[1]
    assert hit.findtext("Point/coordinates", namespaces=KML) == "-9.1400000,38.7020000"
    assert "&lt;img src=x&gt;" in hit.findtext("description", namespaces=KML)

    stills = sorted(file.name for file in exported(case, "stills", Kind.STILLS).iterdir())
    assert stills[1] == "1-01 HYPERLINK x b, b, 2026-05-04 09.00.07, confirmed.png"
