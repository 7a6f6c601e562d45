from contextlib import suppress
from datetime import datetime

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tracer_core.model.errors import TracerError
from tracer_core.model.network import Camera, SiteMap
from tracer_core.model.picture import Box
from tracer_core.site.camera_ids import CameraIds
from tracer_core.site.camera_lists.reading import read_camera_list
from tracer_core.site.network_tables import read_history, read_links
from tracer_core.site.queries import QueryRow, read_queries

NINE_S = 1_777_885_200  # date -u -d "2026-05-04 09:00" +%s
CAMERAS = (Camera("sé", "São João", 41.149, -8.611, 90), Camera("007", "007"))
SITE_MAP = SiteMap("Porto", "Europe/Lisbon", CAMERAS, ())
HEADER = "id,name,latitude,longitude,heading\n"
QUERIES = "query;camera;time;x1;y1;x2;y2\n"


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    path = tmp_path_factory.mktemp("tables") / "table.csv"

    def write(text, encoding="utf-8"):
        path.write_bytes(text.encode(encoding))
        return path

    return write


@pytest.mark.parametrize(
    "text",
    [
        HEADER + "sé,São João,41.149,-8.611,90\n007,,,,",
        "\ufeffsep=;\r\nID;Name;LAT;Lng;Bearing\r\nsé;São João;41,149;-8,611;90\r\n007;;;;\r\n",
        "Longitude (°)\tCamera ID\tLat\tLabel\tHeading\r−8.611°\tsé\t41.149\tSão João\tE\r\t007\r",
        f"Camera\nMay, 2026,,\n\n{HEADER},,,,\nsé,São João,41.149,-8.611,-270\n007,\n\n",
        HEADER + ' sé , "São\u00a0João" , "41,149", -8.611 ,9e1,,\n' + HEADER + "007,,n/a,n/a,-\n",
    ],
    ids=["clean", "European Excel", "tabs and synonyms", "titles and gaps", "padded and pasted"],
)
def test_a_camera_list_reads_the_same_however_it_was_saved(table, text):
    assert read_camera_list(table(text)).cameras == CAMERAS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("a,41.149,-8.611\nb,41.150,-8.612", "no header line"),
        ("id,lat,lat,lon\na,1,2,3", "'lat' and 'lat' could each be the latitude"),
        (HEADER, "lists no cameras"),
        (HEADER + "a,,41.1,,", "line 2: '41.1' is not a latitude and a longitude"),
        (HEADER + "a,,4555000,532000,", "line 2: .* projected grid .* WGS 84"),
        (HEADER + "a,,inf,1,", "line 2: 'inf, 1' is not a latitude"),
        (HEADER + "a,,41,149,-8,611,90", "line 2: .* more values than the header"),
        (HEADER + "a,,,,\nExported on Monday", "line 3: 'Exported on Monday' stands alone"),
        (HEADER + 'a,"Bridge,1,2,\nb,,1,2,\n', "line 2: a quote is never closed"),
        pytest.param("id\n" + "\n".join(map(str, range(5001))), "over 5,000 rows", id="too many"),
    ],
)
def test_a_faulty_camera_list_names_the_place_and_the_cause(table, text, message):
    with pytest.raises(TracerError, match=rf"table\.csv.*{message}"):
        read_camera_list(table(text))


def test_other_encodings_are_refused_with_the_fix(table):
    with pytest.raises(TracerError, match="CSV UTF-8"):
        read_camera_list(table("id\nsé", "cp1252"))


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_excels_unicode_text_is_read(table, encoding):
    [camera] = read_camera_list(table("\ufeffid\tY\tX\r\nsé\t41,149\t-8,611", encoding)).cameras
    assert (camera.id, camera.position) == ("sé", (41.149, -8.611))


def test_a_last_camera_called_total_is_kept(table):
    cameras = read_camera_list(table("id,lat,lon\nShell,41.1,-8.6\nTotal,41.2,-8.5")).cameras
    assert [camera.id for camera in cameras] == ["Shell", "Total"]


def test_a_huge_file_is_refused_unread(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(101 * 10**6)
    with pytest.raises(TracerError, match="limit of 100 MB"):
        read_camera_list(tmp_path / "huge.csv")


def test_a_link_to_an_unknown_camera_lists_the_known_ones(table):
    with pytest.raises(TracerError, match=r"line 2: There is no camera '7'.*sé, 007"):
        read_links(table("from,to\nsé,7"), CameraIds(CAMERAS))


def test_a_workbook_gives_its_dates_and_numbers_from_whichever_sheet_has_the_table(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes on this query"])
    sheet = book.create_sheet()
    sheet.append(QUERIES.strip().split(";"))
    sheet.append(["van", "007", datetime.fromisoformat("2026-05-04 10:00"), 1, 1.234, 9.0, 9])
    book.save(tmp_path / "queries.xlsx")
    expected = QueryRow("van", "007", NINE_S, Box(1, 1.234, 9, 9))
    assert read_queries(tmp_path / "queries.xlsx", SITE_MAP) == [expected]


def test_a_visit_cannot_end_before_it_begins(table):
    path = table("vehicle,camera,enter,leave\nv,007,2026-05-04 09:01,2026-05-04 09:00")
    with pytest.raises(TracerError, match=r"line 2: leave .* is before enter"):
        list(read_history(path, CameraIds(CAMERAS), "UTC"))


@pytest.mark.parametrize("dates", ["04/05/2026 14/05/2026", "5/4/2026 5/14/2026"])
def test_a_tables_other_dates_show_whether_the_day_or_the_month_is_first(table, dates):
    rows = "".join(f"v,007,{date} 9:00:00,{date} 9:00:05\n" for date in dates.split())
    visits = read_history(table(f"vehicle,camera,enter,leave\n{rows}"), CameraIds(CAMERAS), "UTC")
    assert [visit.enter_s for visit in visits] == [NINE_S, NINE_S + 10 * 86_400]


def test_a_table_with_dates_in_both_orders_shows_nothing(table):
    rows = (f"v;007;{date}/2026 10:00;1;1;9;9\n" for date in ("14/05", "05/14", "04/05"))
    with pytest.raises(TracerError, match=r"line 4: .*could be 2026-04-05 or 2026-05-04"):
        read_queries(table(QUERIES + "".join(rows)), SITE_MAP)


def test_queries_take_the_sites_zone_and_its_spelling_of_a_camera(table):
    path = table(QUERIES + "van;SE\u0301;4 May 2026 10:00:00,5;10,5;120.125;1 200;1.080,5")
    box = Box(10.5, 120.125, 1200, 1080.5)
    assert read_queries(path, SITE_MAP) == [QueryRow("van", "sé", NINE_S + 0.5, box)]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("van;007;04/05/2026 10:00;1;1;9;9", "could be 2026-04-05 or 2026-05-04"),
        ("van;007;2026-05-04 10:00;1;1;1.200;9", r"x2 '1\.200' could be 1\.2 or 1200"),
        ("van;007;2026-05-04 10:00;50;50;20;20", "box 50, 50, 20, 20 is empty"),
    ],
)
def test_an_unclear_query_is_never_guessed(table, row, message):
    with pytest.raises(TracerError, match=rf"table\.csv, line 2: .*{message}"):
        read_queries(table(QUERIES + row), SITE_MAP)


@settings(max_examples=150, deadline=None, database=None)
@given(st.integers(0, 6), st.text('0123456789:-+.,/ "TZeMay\n²٣', max_size=25) | st.text())
def test_any_cell_is_read_or_explained(table, column, cell):
    cells = ["van", "007", "2026-05-04 10:00", "1", "1", "9", "9"]
    cells[column] += cell
    with suppress(TracerError):
        read_queries(table(QUERIES + ";".join(cells)), SITE_MAP)
