"""Adding footage later, hashing it, and finding it when it has moved."""

import hashlib
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from tracer_core.model.clock import Clock
from tracer_core.model.errors import Cancelled, TracerError
from tracer_core.model.network import Link
from tracer_core.model.progress import ignore_progress
from tracer_core.site.database import SITE_FILE
from tracer_core.site.hashes import hash_of, hash_remaining, stored_hashes
from tracer_core.site.importing import probing
from tracer_core.site.importing.ledger import left_out
from tracer_core.site.rows import write_rows
from tracer_core.site.store import Site
from tracer_core.workflow.footage import (
    Corrections,
    add_footage,
    correct_recordings,
    finish_footage,
    relink,
)

FIRST, SECOND = "inn/ch01_20260504110000.mp4", "inn/ch01_20260504110003.mp4"


@pytest.fixture
def site(disk):
    disk.put(FIRST, SECOND)
    return disk.site()


def now():
    return Site.open(Path("site"))


def add(*paths, **corrections):
    return add_footage(
        now(), list(map(Path, paths)), None, Corrections(**corrections), ignore_progress
    )


def test_a_rescan_reads_only_what_is_new(disk, site, monkeypatch):
    shutil.copy(f"footage/{FIRST}", "footage/inn/ch01_20260504110000 (1).mp4")
    assert add().recordings == 0
    new, read, probe = disk.put("inn/ch01_20260504110006.mp4"), [], probing.probe
    monkeypatch.setattr(probing, "probe", lambda path: read.append(path) or probe(path))
    assert add().recordings == 1
    assert read == [new.resolve()]
    assert [(r.id, r.camera) for r in now().recordings] == [(1, "inn"), (2, "inn"), (3, "inn")]


def test_a_new_channel_is_a_new_camera_with_links_and_its_recorders_clock(disk, site):
    corrected = Clock("inn", 2, 420, timezone="Europe/London")
    with SITE_FILE.writing(Path("site/site.sqlite")) as db:
        write_rows(db, Clock, [corrected])
    disk.put("inn/ch02_20260505110000.mp4", "spa/ch01_20260504110000.mp4")
    assert add().cameras == 2
    assert now().clocks["inn ch02"] == replace(corrected, camera="inn ch02")
    assert now().recordings_of("inn ch02")[0].recorder_start_s == 1_777_975_200  # 10:00 UTC
    assert now().clocks["spa"] == Clock("spa")
    assert {Link("inn", "spa"), Link("spa", "inn ch02")} <= set(now().map.links)


def test_a_corrected_camera_is_remembered_for_later_files(disk, site):
    add(disk.put("spa/ch01_20260504110000.mp4"), camera="Pool door")
    disk.put("spa/ch01_20260504110003.mp4")
    add()
    assert len(now().recordings_of("Pool door")) == 2


def test_a_file_with_no_time_waits_on_the_list_until_it_is_given_one(disk, site):
    clip = disk.put("inn/clip.mp4")
    add()
    assert [each.path for each in left_out(site)] == [clip.resolve()]
    add(clip, start="2026-05-04 12:00", exhibit="AB/2", supplier="The inn")
    added = now().recordings[-1]
    assert (added.camera, added.recorder_start_s) == ("inn", 1_777_888_800)  # 10:00 UTC
    assert (added.start_source, added.exhibit, added.supplier) == ("typed", "AB/2", "The inn")
    assert left_out(site) == ()


def test_a_drive_that_is_away_is_listed_until_it_is_back(site):
    away = Path("footage").rename("away")
    add()
    assert ["no longer there" in each.reason for each in left_out(site)] == [True]
    away.rename("footage")
    add()
    assert left_out(site) == ()


def test_the_id_of_a_removed_recording_is_not_used_again(disk, site):
    with SITE_FILE.writing(Path("site/site.sqlite")) as db:
        db.execute("DELETE FROM recordings WHERE id = 2")
    add()
    assert [recording.id for recording in now().recordings] == [1, 3]


def test_a_copy_of_the_footage_elsewhere_is_recognised(site):
    report = add(shutil.copytree("footage", "again"))
    assert (report.cameras, report.recordings) == (0, 0)
    assert ["relink" in each.reason for each in report.skipped] == [True, True]


def test_footage_that_holds_the_site_is_refused(site):
    with pytest.raises(TracerError, match="within the footage folder"):
        add(".")


def test_hashing_waits_for_its_own_pass_which_resumes(site):
    def stop_at_second(progress):
        if progress.share:
            raise Cancelled

    assert stored_hashes(site) == {}
    with pytest.raises(Cancelled):
        hash_remaining(site, stop_at_second)
    assert list(stored_hashes(site)) == [site.recordings[0].path]
    content = Path("footage", FIRST).read_bytes()
    Path("footage", FIRST).unlink()
    assert finish_footage(site, ignore_progress) == []
    assert hash_of(site, site.recordings[0]).sha256 == hashlib.sha256(content).hexdigest()


def test_a_file_swapped_before_it_was_hashed_gets_no_hash(disk, site):
    disk.put(FIRST)
    [problem] = hash_remaining(site)
    assert "has changed since it was imported" in problem
    assert list(stored_hashes(site)) == [site.recordings[1].path]


def test_moved_footage_is_found_under_any_name_and_rescans_follow_it(disk, site):
    hash_of(site, site.recordings[0])
    moved = Path("footage").rename("moved").resolve()
    (moved / SECOND).rename(moved / "renamed.mp4")
    result = relink(site, moved, ignore_progress)
    assert (result.found, result.unhashed, result.missing) == (2, 1, ())
    paths = {r.id: Path(r.path) for r in now().recordings}
    assert paths == {1: moved / FIRST, 2: moved / "renamed.mp4"}
    assert list(stored_hashes(site)) == [str(moved / FIRST)]
    disk.put("x.mp4").rename(moved / "inn/ch01_20260504110006.mp4")
    report = add()
    assert (report.cameras, report.recordings, report.skipped) == (0, 1, ())


def test_a_namesake_that_differs_in_one_middle_byte_is_not_relinked(disk):
    path = disk.put(FIRST)
    padding = (400_008).to_bytes(4) + b"free" + bytes(400_000)
    path.write_bytes(content := path.read_bytes() + padding)
    site = disk.site()
    hash_remaining(site)
    moved = Path("footage").rename("moved")
    (moved / FIRST).write_bytes(content[:200_000] + b"\1" + content[200_001:])
    [missing] = relink(site, moved, ignore_progress).missing
    assert "has its name but not its content" in missing.reason
    assert now().recordings == site.recordings


def test_one_file_given_to_another_camera_does_not_take_later_ones_along(disk, site):
    disk.put("inn/ch01_20260504110006.mp4")
    add()
    add(disk.put("spa/a_20260504_120000.mp4"), camera="spa")
    correct_recordings(now(), [3], "spa", None)
    disk.put("inn/ch01_20260504110009.mp4")
    add()
    assert [each.camera for each in now().recordings] == ["inn", "inn", "spa", "spa", "inn"]
