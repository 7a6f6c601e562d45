import json
from contextlib import suppress
from zipfile import ZIP_DEFLATED, ZipFile

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tracer_core.model.errors import TracerError
from tracer_core.model.network import Camera
from tracer_core.site.camera_lists.columns import UnclearColumns
from tracer_core.site.camera_lists.degrees import heading_in, position_in
from tracer_core.site.camera_lists.headings import Field
from tracer_core.site.camera_lists.reading import read_camera_list
from tracer_core.site.create import SiteSources, create_site
from tracer_core.site.store import Site

ROWS = [("a", "Ponte", 41.125, -8.625), ("b", "Sé", 41.25, -8.5)]
CAMERAS = tuple(Camera(*row) for row in ROWS)
SEEDED = settings(max_examples=120, deadline=None, database=None, derandomize=True)


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lists")

    def write_and_read(name, content, /, **chosen):
        text = content if isinstance(content, str) else json.dumps(content)
        (folder / name).write_text(text, encoding="utf-8")
        columns = {Field(key.replace("_", "-")): heading for key, heading in chosen.items()}
        return read_camera_list(folder / name, columns)

    return write_and_read


def csv(header, line):
    return "\n".join([header, *(line.format(*row) for row in ROWS)])


def kml(inside):
    return f'<kml xmlns="http://www.opengis.net/kml/2.2"><Document>{inside}</Document></kml>'


def point(latitude, longitude):
    return {"type": "Point", "coordinates": [longitude, latitude]}


KML = kml(
    "".join(
        f'<Folder><Placemark id="ID_{lat}"><name>{name}</name><LookAt><heading>9</heading></LookAt>'
        f'<ExtendedData><Data name="Camera ID"><value>{id_}</value></Data></ExtendedData>'
        f"<Point><coordinates> {lon},{lat},0 </coordinates></Point></Placemark></Folder>"
        for id_, name, lat, lon in ROWS
    )
    + "<Placemark><LineString><coordinates>1,1 2,2</coordinates></LineString></Placemark>"
)
FORMS = {
    "grid too.csv": csv("OBJECTID,Key,Location,X,Y,Lat,Long", "7,{},{},532000,4555000,{},{}"),
    "french.csv": csv("Identifiant;Libellé;geo_point_2d", "{};{};{}, {}"),
    "socrata.csv": csv("Camera ID,Location Name,Location", "{0},{1},POINT ({3} {2})"),
    "bracketed.csv": csv("Site ID,Intersection,Location", '{},{},"({}, {})"'),
    "addressed.csv": csv("Asset,Street,Location 1", '{0},{1},"{1}\n({2}, {3})"'),
    "arcgis.csv": csv("X,Y,OBJECTID,CameraNumber,CameraLocation", "{3},{2},9,{0},{1}"),
    "prefixed.csv": csv("ZONE_ID,CCTV_CODE,CCTV_NAME,CAM_LATITUDE,CAM_LONGITUDE", "1,{},{},{},{}"),
    "units and totals.csv": csv("id,name,lat,lon\n,,(deg),(deg)", "{},{},{},{}")
    + "\nTotal,,82,-17",
    "toronto.csv": csv(
        "_id,name,geometry", "{0},{1},\"{{'type': 'MultiPoint', 'coordinates': [[{3}, {2}]]}}\""
    ),
    "nested.json": {
        "centre": {"lat": 1.5, "lon": 2.5},
        "data": [
            {
                "cctv": {"id": i, "location": {"locationName": n, "latitude": y, "longitude": x}},
                "views": [{"id": 1}, {"id": 2}, {"id": 3}],
            }
            for i, n, y, x in ROWS
        ],
    },
    "districts.json": {n: [{"id": i, "title": n, "point": [y, x]}] for i, n, y, x in ROWS},
    "keyed.json": {"cameras": {i: {"name": n, "coordinates": [x, y]} for i, n, y, x in ROWS}},
    "rows.json": {
        "meta": {"view": {"columns": [{"name": each} for each in ("id", "name", "lat", "lon")]}},
        "data": ROWS,
    },
    "esri.json": {
        "fields": [{"name": each} for each in "abc"],
        "features": [
            {"attributes": {"CAMID": i, "NAME": n}, "geometry": {"x": x, "y": y}}
            for i, n, y, x in ROWS
        ],
    },
    "features.geojson": {
        "features": [
            {"type": "Feature", "id": y, "properties": {"id": i, "nom": n}, "geometry": point(y, x)}
            for i, n, y, x in ROWS
        ]
    },
    "folders.kml": KML,
}


@pytest.mark.parametrize("name", FORMS)
def test_each_way_to_publish_a_list_gives_the_same_cameras(read, name):
    assert read(name, FORMS[name]).cameras == CAMERAS


def test_a_workbook_and_a_kmz_give_them_too(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Camera list"], [], ["Camera No.", "Name", "Latitude", "Longitude"], *ROWS):
        book.active.append(row)
    book.save(tmp_path / "list.xlsx")
    with ZipFile(tmp_path / "list.kmz", "w") as archive:
        archive.writestr("doc.kml", KML)
    assert read_camera_list(tmp_path / "list.xlsx").cameras == CAMERAS
    assert read_camera_list(tmp_path / "list.kmz").cameras == CAMERAS


def test_missing_and_repeated_ids_lose_no_entry(read):
    listed = read("ids.csv", "id,name\na,One\nA,Two\na (2),Three\n,Four\n,a")
    assert [camera.id for camera in listed.cameras] == ["a", "A (3)", "a (2)", "Four", "a (4)"]
    assert "'A' is repeated, so line 3 has the id 'A (3)'." in listed.remarks


def test_entries_without_a_position_are_kept_and_listed(read):
    lines = "id,lat,lon\na,41.1,-8.6\nb,,\nc,0,0\nd,tbd,tbd\ne,41.2,-8.6\nf,41.3,\ng,41.1,-8.5"
    listed = read("gaps.csv", lines)
    assert [camera.id for camera in listed.cameras if not camera.position] == list("bcdf")
    assert [remark[:12] for remark in listed.remarks] == [
        f"'{id_}' (line {line})" for id_, line in zip("bcdf", (3, 4, 5, 7), strict=True)
    ]


@pytest.mark.parametrize(
    "rows", ["114.1,22.2\n114.2,22.3\n114.3,22.4", "22.2,114.1\n114.2,22.3\n22.4,114.3\n22.5,114"]
)
def test_swapped_positions_are_put_right_with_a_remark(read, rows):
    listed = read("swapped.csv", f"lat,lon\n{rows}")
    assert [c.position for c in listed.cameras[:2]] == [(22.2, 114.1), (22.3, 114.2)]
    assert any("swapped" in remark for remark in listed.remarks)


def test_unknown_headings_are_asked_about_and_can_be_named(read):
    text = csv("Tunnus,Paikka,Leveys,Pituus", "{},{},{},{}")
    with pytest.raises(UnclearColumns, match=r"#3 Leveys, #4 Pituus.*--column"):
        read("fi.csv", text)
    listed = read("fi.csv", text, id="tunnus", name="#2", latitude="Leveys", longitude="Pituus")
    assert listed.cameras == CAMERAS
    assert read("xy.csv", csv("id,name,at", "{0},{1},{3} {2}"), lon_lat="at").cameras == CAMERAS


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("grid.csv", "id,easting,northing\na,833514,812196", "projected grid"),
        ("grid.geojson", [{"geometry": point(4555000, 532000)}], "projected grid"),
        ("plan.csv", "id,x,y\na,12,40\nb,30.5,8", "too coarse"),
        ("cut.json", '[{"id": 1', "not sound JSON"),
        ("deep.json", "[" * 200_000, "not sound JSON"),
        ("many.json", [{"lat": 1, "lon": 1}] * 5001, "over 5,000"),
        ("old.xls", "", r"Excel \(.xlsx\)"),
        ("renamed.xlsx", "id\na", "not an Excel workbook"),
        (
            "link.kml",
            kml("<NetworkLink><Link><href>b.kml</href></Link></NetworkLink>"),
            "never opens",
        ),
        ("entity.kml", '<!DOCTYPE k [<!ENTITY e SYSTEM "ids.csv">]>' + kml("&e;"), "never expands"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_list_that_cannot_be_used_names_the_cause(read, name, content, message):
    with pytest.raises(TracerError, match=rf"{name}.*{message}"):
        read(name, content)


def test_the_size_limit_holds_for_what_a_kmz_unpacks_to(tmp_path, monkeypatch):
    monkeypatch.setattr("tracer_core.site.text_files.MAX_TEXT_FILE_MB", 1)
    with ZipFile(tmp_path / "big.kmz", "w", ZIP_DEFLATED) as archive:
        archive.writestr("doc.kml", " " * 2_000_000)
    with pytest.raises(TracerError, match="limit of 1 MB"):
        read_camera_list(tmp_path / "big.kmz")


@pytest.mark.parametrize(
    "text",
    [
        "41.125,-8.625",
        "41,125; -8,625",
        "41,125 -8,625",
        "[41.125, -8.625, 80.0]",
        "41°07'30\"N 8°37'30\"W",
        "N 41° 7.5' W 8° 37.5'",
        "8.625 W, 41.125 N",
        "SRID=4326;POINT Z (-8.625 41.125 3)",
    ],
)
def test_a_position_in_one_cell(text):
    assert position_in(text, latitude_first=True) == (41.125, -8.625)


def test_headings_are_degrees_or_compass_words_and_never_carriageways():
    expected = {"NNE": 22.5, "South-West": 225, "facing east": 90, "Nord-Ouest": 315, "-90°": 270}
    expected |= dict.fromkeys(["Northbound", "NB", "E/W", "Both", "400", "5 W", ""])
    assert {text: heading_in(text) for text in expected} == expected


@SEEDED
@given(st.floats(-90, 90), st.floats(-180, 180), st.sampled_from(["{},{}", "({}, {})", "{} {}"]))
def test_any_position_reads_back(latitude, longitude, form):
    written = f"{latitude:.6f}", f"{longitude:.6f}"
    assert position_in(form.format(*written), True) == tuple(map(float, written))


KEYS = st.sampled_from(
    ["id", "name", "lat", "lon", "geometry", "coordinates", "type", "properties"]
)
CELLS = st.sampled_from(["Point", "Feature", "1e999"]) | st.text("019.,-°'NEa \"", max_size=9)
DOCUMENTS = st.recursive(
    st.none() | st.floats() | st.integers() | CELLS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=12,
)


def assert_sound(cameras):
    assert len({camera.id.casefold() for camera in cameras}) == len(cameras)
    for camera in cameras:
        latitude, longitude = camera.position or (0, 0)
        assert camera.id and camera.name and abs(latitude) <= 90 and abs(longitude) <= 180


@SEEDED
@given(DOCUMENTS)
def test_any_json_is_read_or_explained(read, document):
    with suppress(TracerError):
        assert_sound(read("any.json", json.dumps(document)).cameras)


@SEEDED
@given(st.lists(st.lists(CELLS, min_size=5, max_size=5), min_size=1, max_size=4))
def test_any_rows_are_all_kept_or_explained(read, rows):
    records = [dict(zip(("id", "name", "lat", "lon", "dir"), row, strict=True)) for row in rows]
    with suppress(TracerError):
        cameras = read("any.json", records).cameras
        assert len(cameras) == len(rows)
        assert_sound(cameras)


@SEEDED
@given(st.integers(0, len(KML)), st.integers(0, 9), CELLS)
def test_any_damage_to_kml_is_read_or_explained(read, at, lost, text):
    with suppress(TracerError):
        assert_sound(read("any.kml", KML[:at] + text + KML[at + lost :]).cameras)


@pytest.mark.shared_data
@pytest.mark.parametrize(
    ("name", "in_each_entry"),
    [
        ("dakar_no_names.geojson", '"Point"'),
        ("hong_kong.csv", "https://"),
        ("lexington.json", '"lng"'),
        ("luxembourg.kml", "</Placemark>"),
    ],
)
def test_cities_own_lists_import_whole(shared_data, tmp_path, name, in_each_entry):
    path = shared_data / "camera_lists" / name
    create_site(tmp_path / "site", SiteSources(path))
    placed = [camera for camera in Site.open(tmp_path / "site").map.cameras if camera.position]
    assert len(placed) == path.read_text(encoding="utf-8").count(in_each_entry)
