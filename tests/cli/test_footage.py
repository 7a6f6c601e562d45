"""`tracer footage`, from a first import to footage that has moved."""

import hashlib
import json

import pytest
from typer.testing import CliRunner

from tests.videos import write_video
from tracer_core.bench.importing import time_import
from tracer_core.cli.app import app
from tracer_core.model.progress import ignore_progress
from tracer_core.site.store import Site
from tracer_core.vision.worker import VisionWorker


def tracer(*arguments, status=0):
    done = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code == status, done.output
    return done


def listed(site):
    return json.loads(tracer("footage", "list", site, "--json").stdout)


@pytest.fixture
def site(tmp_path):
    write_video(tmp_path / "inn/ch01_20260504090000.mp4")
    write_video(tmp_path / "spa/clip.mp4", first_number=100)
    footage = "--footage", tmp_path / "inn", "--footage", tmp_path / "spa"
    assert "clip.mp4" in tracer("site", "create", tmp_path / "site", *footage).stderr
    return tmp_path / "site"


def test_a_file_that_was_left_out_is_added_with_its_start(site, tmp_path):
    clip = tmp_path / "spa/clip.mp4"
    assert [each["path"] for each in listed(site)["left_out"]] == [str(clip.resolve())]
    tracer("footage", "add", site, clip, status=1)
    told = "--start", "2026-05-04 10:00", "--timezone", "Europe/Lisbon", "--camera", "Pool"
    tracer("footage", "add", site, clip, *told, "--exhibit", "AB/1", "--recorder", "Spa")
    assert Site.open(site).camera("Pool").recorder == "Spa"
    after = listed(site)
    expected = {"camera": "Pool", "start": "2026-05-04T09:00:00.000+00:00", "exhibit": "AB/1"}
    assert after["left_out"] == [] and expected.items() <= after["recordings"][1].items()


def test_the_order_of_day_and_month_can_be_given(site, tmp_path):
    video = write_video(tmp_path / "city/01_02_2026 9_00_00 AM (UTC).mkv")
    tracer("footage", "add", site, video, "--dates", "month-first")
    assert listed(site)["recordings"][1]["start"].startswith("2026-01-02T09:00")


@pytest.mark.parametrize(("answer", "hour"), [("use", "08"), ("ignore", "09")])
def test_a_date_and_a_zone_that_are_both_in_doubt_can_be_answered(site, tmp_path, answer, hour):
    video = write_video(tmp_path / "city/230524_090000_CET.mp4")
    tracer("footage", "add", site, video, "--dates", "year-first", status=1)
    tracer("footage", "add", site, video, "--dates", "year-first", "--named-zone", answer)
    assert listed(site)["recordings"][1]["start"].startswith(f"2023-05-24T{hour}:00")


def test_footage_is_hashed_and_relinked(site, tmp_path):
    assert listed(site)["recordings"][0]["sha256"] is None
    moved = (tmp_path / "inn").rename(tmp_path / "moved")
    assert "relink" in tracer("footage", "hash", site, status=1).stderr
    assert "Still missing" in tracer("footage", "relink", site, tmp_path / "spa", status=1).stderr
    tracer("footage", "relink", site, moved)
    tracer("footage", "hash", site)
    content = (moved / "ch01_20260504090000.mp4").read_bytes()
    assert listed(site)["recordings"][0]["sha256"] == hashlib.sha256(content).hexdigest()


def test_a_burnt_in_date_that_fits_two_ways_is_printed_both_ways(tmp_path, monkeypatch):
    monkeypatch.setattr(VisionWorker, "read_text", lambda *_: ["04-05-2026 Mon 09:00:07"])
    printed = tracer("footage", "clock", write_video(tmp_path / "a.mp4")).stdout
    assert printed == "2026-05-04 09:00:07 or 2026-04-05 09:00:07\n"


def test_the_benchmark_imports_all_that_it_writes():
    times = time_import(12, ignore_progress)
    assert (times.imported, times.opened) == (12, 120)


def test_a_start_is_corrected_and_a_camera_deleted_after_the_import(site, tmp_path):
    tracer("camera", "add", site, "Till")
    tracer("footage", "correct", site, 1, "--camera", "till", "--start", "2026-05-04 09:07")
    tracer("footage", "label", site, 1, "--exhibit", "AB/7")
    tracer("camera", "delete", site, "inn ch01")
    [recording] = listed(site)["recordings"]
    assert (recording["camera"], recording["start"]) == ("Till", "2026-05-04T09:07:00.000+00:00")
    assert recording["exhibit"] == "AB/7"
    assert [camera.id for camera in Site.open(site).map.cameras] == ["Till"]
