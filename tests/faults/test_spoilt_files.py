"""A spoilt file of each kind is read or explained. Video is fuzzed in tests/footage."""

import io
import json
import random
import re
import time
from contextlib import suppress
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZIP_LZMA, ZipFile

import pytest
from openpyxl import Workbook
from PIL import Image

from tests.videos import write_video
from tracer_core.footage.photos import read_photo
from tracer_core.model.errors import TracerError
from tracer_core.model.manifest import Manifest
from tracer_core.model.network import Camera
from tracer_core.model.progress import ignore_progress
from tracer_core.model.times import format_time
from tracer_core.simulate.gps import trace_visits
from tracer_core.simulate.maps import map_roads
from tracer_core.simulate.road_files import build_network
from tracer_core.site.camera_ids import CameraIds
from tracer_core.site.camera_lists.reading import read_camera_list
from tracer_core.site.create import SiteSources, draft_site
from tracer_core.site.importing.archives import unpack_all
from tracer_core.site.importing.listing import list_files
from tracer_core.site.network_tables import read_history, read_links
from tracer_core.site.roads import read_roads
from tracer_core.workflow.verify_export import check_export

TRIES = 200
CAMERAS = (Camera("a", "a", 50.0, 8.0), Camera("b", "b", 50.001, 8.0))
WORDS = (
    *(b"", b"0", b"-1", b"90", b"-180", b"1e999", b"NaN", b"inf", b"9" * 12, b"9" * 400),
    *(b"null", b"true", b"[]", b"{}", b'"', b'""', b",", b";", b"\n", b"\0", b"\xff", "²".encode()),
)
LIST = "id,name,latitude,longitude,heading\na,Gate,50.0,8.0,NE\nb,Yard,50°0'4\"N,8°E,90\n"
KML = (
    "<kml><Placemark><name>a</name><Point><coordinates>8,50</coordinates></Point></Placemark></kml>"
)
HISTORY = "vehicle,camera,enter,leave\nv,a,2026-05-04 09:00:00,2026-05-04T09:00:05Z\n"
POSITIONS = "vehicle,time,lat,lon\nv,1777885200,50,8\nv,1777885210,50.0005,8\nv,1777885220,50.001,8"
POLYLINES = 'TRIP_ID,TIMESTAMP,POLYLINE\n1,1777885200,"[[8,50],[8,50.0005],[8,50.001]]"\n'
OSM = (
    '<?xml version="1.0" encoding="utf8"?><osm><node id="1" lat="50" lon="8"/>'
    '<node id="2" lat="50.001" lon="8"/><way id="3"><nd ref="1"/><nd ref="2"/>'
    '<tag k="highway" v="primary"/><tag k="oneway" v="-1"/></way></osm>'
)
WAY = {"type": "way", "nodes": [1, 2], "geometry": [{"lat": 50, "lon": 8}, {"lat": 51, "lon": 8}]}
OVERPASS = json.dumps({"elements": [WAY | {"tags": {"highway": "primary"}}]})
LINES = {"type": "MultiLineString", "coordinates": [[[8, 50], [8, 50.001]]]}
GEOJSON = json.dumps({"features": [{"geometry": LINES, "properties": {"name": "A", "oneway": 1}}]})

STARTS = "file,date,time,camera,exhibit\ninn/clip.mp4,04/05/2026,11:00:00,Door,AB/1\n" + (
    "spa/clip,,2026-10-25T02:30:00+02:00,,\nnight.mp4,25.10.2026,2:30:00 AM CEST,Yard,\n"
)
ROAD = (
    '<road length="100" id="{0}" junction="-1"><link>{1}</link>'
    '<type s="0" type="town"><speed max="50" unit="km/h"/></type><planView>'
    '<geometry s="0" x="{2}" y="0" hdg="0" length="100">{3}</geometry></planView><lanes>'
    '<laneOffset s="0" a="0" b="0" c="0" d="0"/>'
    '<laneSection s="0"><center><lane id="0" type="none"/></center><right>'
    '<lane id="-1" type="driving"><link><successor id="-1"/></link>'
    '<width sOffset="0" a="3.5" b="0" c="0" d="0"/></lane></right></laneSection></lanes></road>'
)
OPENDRIVE = (
    '<OpenDRIVE><header revMajor="1" revMinor="4"><offset x="500000" y="0"/>'
    "<geoReference>+proj=utm +zone=32 +datum=WGS84</geoReference></header>"
    + ROAD.format(
        1, '<successor elementType="road" elementId="2" contactPoint="start"/>', 0, "<line/>"
    )
    + ROAD.format(2, "", 100, '<arc curvature="0.01"/>')
    + "</OpenDRIVE>"
)


def zipped(name, content, method=ZIP_DEFLATED):
    with ZipFile(file := io.BytesIO(), "w", method) as archive:
        archive.writestr(name, content)
    return file.getvalue()


def workbook():
    book = Workbook()
    for row in (("id", "latitude", "longitude"), ("a", 50, 8)):
        book.active.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def photo(kind):
    (exif := Image.Exif())[0x0112] = 6  # on its side
    Image.radial_gradient("L").resize((24, 16)).save(file := io.BytesIO(), kind, exif=exif)
    return file.getvalue()


def cameras(path):
    return read_camera_list(path).cameras


def roads(path):
    return read_roads(path, CAMERAS)


def traces(path):
    return trace_visits(path, CAMERAS)


def unpacked(path):
    listing = list_files([path], ignore_progress)
    unpack_all(listing, path.parent / "site", [], ignore_progress)
    return listing.videos


def bundle(path):
    return check_export(path, [], ["head"], ignore_progress)


FILES = {
    "cameras.csv": (cameras, LIST),
    "cameras.xlsx": (cameras, workbook()),
    "cameras.kmz": (cameras, zipped("doc.kml", KML)),
    "bzip2.kmz": (cameras, zipped("doc.kml", KML, ZIP_BZIP2)),
    "lzma.kmz": (cameras, zipped("doc.kml", KML, ZIP_LZMA)),
    "links.csv": (lambda path: read_links(path, CameraIds(CAMERAS)), "from;to\na;b\nb;a\n"),
    "history.csv": (lambda path: list(read_history(path, CameraIds(CAMERAS), "UTC")), HISTORY),
    "positions.csv": (traces, POSITIONS),
    "polylines.csv": (traces, POLYLINES),
    "roads.osm": (roads, OSM),
    "roads.json": (roads, OVERPASS),
    "roads.geojson": (roads, GEOJSON),
    "footage.zip": (unpacked, zipped("gäte/v_20260504_090000.mp4", "video")),
    "bundle.zip": (bundle, zipped("manifest.json", Manifest("head", {}).encode())),
    "photo.jpg": (lambda path: read_photo(path).size, photo("JPEG")),
    "photo.png": (lambda path: read_photo(path).size, photo("PNG")),
}


def spoilt(sound, dice):
    """Text gets other words, since noise would seldom pass its syntax."""
    if isinstance(sound, str):
        words = re.split(rb"([\w.]+)", sound.encode())
        for _ in range(dice.randint(1, 2)):
            words[dice.randrange(len(words))] = dice.choice(WORDS)
        return b"".join(words)
    at, size = dice.randrange(len(sound)), dice.choice((1, 1, 2, 8))
    return sound[:at] + dice.randbytes(size) + sound[at + dice.choice((size, size, size, 10**6)) :]


@pytest.mark.parametrize("name", FILES)
def test_a_spoilt_file_is_read_or_explained(name, tmp_path):
    (read, sound), path, dice = FILES[name], tmp_path / name, random.Random(name)
    path.write_bytes(sound.encode() if isinstance(sound, str) else sound)
    assert read(path)
    for _ in range(TRIES):
        path.write_bytes(spoilt(sound, dice))
        with suppress(TracerError):
            read(path)


def test_a_spoilt_table_of_starts_gives_each_file_a_time_or_a_question(tmp_path):
    for number, name in enumerate(("inn/clip.mp4", "spa/clip.mp4", "spa/night.mp4")):
        (tmp_path / "disk" / name).parent.mkdir(parents=True, exist_ok=True)
        write_video(tmp_path / "disk" / name, 2, rate=1, first_number=number)
    table, zone, dice = tmp_path / "starts.csv", "Europe/Berlin", random.Random(0)
    sources = SiteSources(None, footage=tmp_path / "disk", timezone=zone, times=table)

    def starts(content):
        table.write_bytes(content)
        entries = draft_site(tmp_path / "site", sources, ignore_progress).entries
        return [each.question or format_time(each.start_s, zone) for each in entries]

    assert starts(STARTS.encode())[1:] == ["2026-10-25T02:30:00.000+02:00"] * 2
    for _ in range(TRIES // 4):
        with suppress(TracerError):
            assert len(starts(spoilt(STARTS, dice))) == 3


def opendrive_places(content, folder):
    (folder / "town.xodr").write_text(content)
    deadline_s = time.monotonic() + 20

    def on_wait():
        assert time.monotonic() < deadline_s

    network = build_network(folder / "town.xodr", folder, on_wait)
    return [point for road in map_roads(network) for point in road.points]


def test_spoilt_opendrive_roads_lie_on_earth_or_are_explained(tmp_path):
    """Most reach the converter, which is slow to start, so there are few."""
    assert opendrive_places(OPENDRIVE, tmp_path)
    values, dice = list(re.finditer(r'(?<==")[^"]*', OPENDRIVE)), random.Random(0)
    for value in dice.sample(values, 8):
        word = dice.choice(("", "0", "-1", "NaN", "1e999", "9" * 12, "1,5", "²"))
        with suppress(TracerError):
            content = OPENDRIVE[: value.start()] + word + OPENDRIVE[value.end() :]
            assert all(abs(north) <= 90 for north, _ in opendrive_places(content, tmp_path))


@pytest.mark.parametrize(
    ("sound", "wrong", "message"),
    [
        ('"100"><arc', '"NaN"><arc', 'length="NaN" in a <geometry>'),
        ('"100"><arc', '"9e9"><arc', 'length="9e9" in a <geometry>'),
        ('x="500000"', 'x="NaN"', 'x="NaN" in a <offset>'),
        ('x="500000"', 'x="50000000"', "no place on Earth"),
    ],
)
def test_an_impossible_measure_of_a_road_is_named(tmp_path, sound, wrong, message):
    with pytest.raises(TracerError, match=rf"town\.xodr .*{message}"):
        opendrive_places(OPENDRIVE.replace(sound, wrong), tmp_path)
