import shutil
from pathlib import Path
from types import SimpleNamespace
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from tracer_core.model.errors import TracerError
from tracer_core.site.hashes import hash_remaining
from tracer_core.site.importing import archives
from tracer_core.site.store import Site

VIDEO = "ch01_20260504110000.mp4"


@pytest.fixture
def pack(disk, numbered_clip):
    disk.put("gate/a_20260504_110000.mp4")

    def pack(*names, content=None):
        with ZipFile("footage/Bakery.zip", "w", ZIP_DEFLATED) as archive:
            for name in names:
                archive.writestr(name, content or numbered_clip(9).read_bytes())
        return Path("footage/Bakery.zip")

    return pack


def files_under(folder):
    return {path for path in Path(folder).rglob("*") if path.is_file()}


def test_a_zip_is_unpacked_into_the_site_and_named_after_itself(disk, pack):
    pack(f"export/{VIDEO}", "player.exe", "__MACOSX/x.mp4")
    before = files_under("footage")
    [recording] = disk.site().recordings_of("Bakery")
    assert [path.resolve() for path in files_under("site/unpacked")] == [Path(recording.path)]
    assert files_under("footage") == before and disk.report.skipped == ()


def test_a_zip_of_plain_camera_folders_fits_a_list(disk, pack):
    archive = pack("footage/east/a_20260504_110000.mp4")
    assert [r.camera for r in disk.site(footage=archive, cameras="id\neast\n").recordings] == [
        "east"
    ]


def test_members_that_point_outside_are_listed_and_not_written(disk, pack, tmp_path):
    pack(VIDEO, "../../../../../up.mp4", f"{tmp_path}/absolute.mp4", "..\\..\\back.mp4")
    assert len(disk.site().recordings) == 2
    assert ["points outside" in each.reason for each in disk.report.skipped] == [True] * 3
    assert {path.name for path in files_under(".")} == {
        VIDEO,
        "a_20260504_110000.mp4",
        "Bakery.zip",
        "site.sqlite",
    }


@pytest.mark.parametrize("fault", ["times its size", "the limit", "GB free", "damaged"])
def test_a_zip_that_cannot_be_unpacked_is_listed_and_the_rest_imports(
    disk, pack, monkeypatch, fault
):
    archive = pack(VIDEO, content=bytes(10**6))
    if fault == "times its size":
        monkeypatch.setattr(archives, "_SMALL_BYTES", 0)
    elif fault == "the limit":
        monkeypatch.setattr(archives, "MAX_UNPACKED_GB", 0)
    elif fault == "GB free":
        monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=10**6))
    else:
        archive.write_bytes(archive.read_bytes()[:-30])
    assert len(disk.site().recordings) == 1
    [skipped] = disk.report.skipped
    assert skipped.path.name == "Bakery.zip" and fault in skipped.reason
    assert files_under("site") == {Path("site/site.sqlite")}


def test_a_failed_import_removes_what_it_unpacked(disk, pack):
    pack(VIDEO)
    with pytest.raises(TracerError, match=r"absent\.csv"):
        disk.site(links=Path("absent.csv"))
    assert not Path("site").exists()


def test_unpacked_footage_moves_with_its_site(disk, pack):
    pack(VIDEO)
    disk.site()
    moved = Site.open(Path("site").rename("moved"))
    [recording] = moved.recordings_of("Bakery")
    assert [path.resolve() for path in files_under("moved/unpacked")] == [Path(recording.path)]
    assert hash_remaining(moved) == []
