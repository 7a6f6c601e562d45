import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from tracer_core.model.errors import TracerError
from tracer_core.model.network import Camera, SiteMap
from tracer_core.site.store import Site, write_site

AWKWARD = "x'); DROP TABLE cameras; --"
SITE_MAP = SiteMap(AWKWARD, "UTC", (Camera(AWKWARD, '"[1]"'), Camera("007", "1e3")), ())


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "100% sítio #1"
    folder.mkdir()
    write_site(folder / "site.sqlite", SITE_MAP, [], [])
    return folder


def change(folder, statement):
    with closing(sqlite3.connect(folder / "site.sqlite")) as connection, connection:
        connection.execute(statement)


def test_text_comes_back_as_it_was_written(folder):
    assert Site.open(folder).map == SITE_MAP


def test_each_site_keeps_an_id_of_its_own(folder, tmp_path):
    write_site(tmp_path / "site.sqlite", SITE_MAP, [], [])
    assert Site.open(folder).id == Site.open(folder).id != Site.open(tmp_path).id


def test_the_newest_calibration_of_the_same_models_is_returned(folder):
    site = Site.open(folder)
    assert site.calibration(AWKWARD) is None
    added = [(AWKWARD, b"old"), (AWKWARD, b"\0new"), ("other", b"other")]
    assert [site.add_calibration(*each) for each in added] == [1, 2, 3]
    assert Site.open(folder).calibration(AWKWARD) == (2, b"\0new")


def test_threads_may_write_at_once(folder):
    site = Site.open(folder)
    with ThreadPoolExecutor(4) as threads:
        numbers = threads.map(site.add_calibration, ["models"] * 8, [b""] * 8)
    assert sorted(numbers) == list(range(1, 9))


def test_opening_changes_nothing(folder):
    before = (folder / "site.sqlite").read_bytes()
    Site.open(folder).history()
    assert (folder / "site.sqlite").read_bytes() == before


def test_a_missing_file_is_never_created(folder):
    site = Site.open(folder)
    (folder / "site.sqlite").unlink()
    with pytest.raises(TracerError, match="There is no site"):
        Site.open(folder)
    with pytest.raises(TracerError, match="drive is connected"):
        site.add_calibration("models", b"")
    assert list(folder.iterdir()) == []


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("PRAGMA user_version = 99", "newer Tracer"),
        ("PRAGMA application_id = 0", "not a Tracer site"),
        ("DROP TABLE links", "damaged"),
        ("DELETE FROM site", "damaged"),
        ("INSERT INTO roads VALUES ('[', '', 0)", "damaged"),
    ],
)
def test_a_newer_foreign_or_damaged_file_is_refused(folder, statement, message):
    change(folder, statement)
    with pytest.raises(TracerError, match=rf"site\.sqlite.*{message}"):
        Site.open(folder)


@pytest.mark.parametrize("kept_bytes", [0, 50, 5000])
def test_a_cut_off_file_is_refused(folder, kept_bytes):
    file = folder / "site.sqlite"
    file.write_bytes(file.read_bytes()[:kept_bytes])
    with pytest.raises(TracerError, match="not a Tracer site"):
        Site.open(folder)
