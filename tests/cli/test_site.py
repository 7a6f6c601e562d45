"""`site create`, `site show` and `frame`, through the installed program."""

from datetime import datetime

import cv2
import pytest

from tests.videos import number_in, write_video


@pytest.fixture(scope="module")
def folder(tmp_path_factory, tracer_program):
    """Lisbon is an hour ahead of UTC in May. Each recording is 3 s at 10 frames/s."""
    folder = tmp_path_factory.mktemp("files")
    (folder / "cameras.csv").write_text(
        "id,name,latitude,longitude\ngate,Main gate,38.7,-9.1\neast,East road,38.7,-9.098\n"
    )
    (folder / "links.csv").write_text("from,to\ngate,east\n")
    (folder / "history.csv").write_text(
        "vehicle,camera,enter,leave\nv,gate,2026-05-03T09:00:00+01:00,2026-05-03T09:00:04+01:00\n"
    )
    write_video(folder / "footage/gate/gate_20260504_090000.mp4")
    write_video(folder / "footage/gate/gate_20260504_090010.mp4", first_number=100)
    write_video(folder / "footage/east/east_20260504_090000.mp4")
    tables = [f"--{name}={folder / name}.csv" for name in ("cameras", "links", "history")]
    footage = ["--footage", folder / "footage", "--timezone", "Europe/Lisbon"]
    tracer_program.output("site", "create", folder / "site", *tables, *footage)
    return folder


def test_a_site_shows_what_was_imported(folder, tracer_program):
    shown = tracer_program.json("site", "show", folder / "site")

    assert shown["links"] == [{"from": "gate", "to": "east"}]
    gate, east = shown["cameras"]
    place = {"id": "gate", "name": "Main gate", "latitude": 38.7, "longitude": -9.1}
    assert place.items() <= gate.items()
    assert len(east["recordings"]) == 1
    later = gate["recordings"][1]
    assert (folder / "footage/gate/gate_20260504_090010.mp4").samefile(later["path"])
    assert datetime.fromisoformat(later["start"]) == datetime.fromisoformat("2026-05-04T08:00:10Z")
    assert datetime.fromisoformat(later["end"]) == datetime.fromisoformat("2026-05-04T08:00:13Z")


def test_the_saved_frame_is_the_one_on_screen_at_that_time(folder, tracer_program, tmp_path):
    out = tmp_path / "frame.png"
    tracer_program.output("frame", folder / "site", "gate", "2026-05-04T08:00:11.75+00:00", out)
    assert number_in(cv2.imread(str(out))) == 117


@pytest.mark.parametrize(
    ("camera", "time", "out", "says"),
    [
        ("north", "2026-05-04T09:00:01+01:00", "a.png", "north"),
        ("gate", "2026-05-04T09:00:05+01:00", "a.png", "no footage at 2026-05-04T09:00:05"),
        ("gate", "soon", "a.png", "'soon' is not a date"),
        ("gate", "2026-05-04T09:00:01+01:00", "nowhere/a.png", "Cannot write"),
    ],
)
def test_a_frame_that_cannot_be_saved_is_explained(
    folder, tracer_program, tmp_path, camera, time, out, says
):
    assert says in tracer_program.refusal("frame", folder / "site", camera, time, tmp_path / out)
    assert not list(tmp_path.iterdir())


def test_a_missing_camera_list_is_named_and_leaves_no_site(tracer_program, tmp_path):
    arguments = "site", "create", tmp_path / "site", "--cameras", tmp_path / "absent.csv"
    assert "absent.csv" in tracer_program.refusal(*arguments)
    assert not (tmp_path / "site").exists()


def test_a_folder_that_is_no_site_is_named(tracer_program, tmp_path):
    assert str(tmp_path) in tracer_program.refusal("site", "show", tmp_path, "--json")


def test_unreadable_video_is_named_at_import_and_when_it_breaks_later(tracer_program, tmp_path):
    good = write_video(tmp_path / "footage/gate/gate_20260504_090000.mp4")
    bad = good.with_name("gate_20260504_100000.mp4")
    bad.write_bytes(b"not a video")
    site = tmp_path / "site"

    created = tracer_program.run("site", "create", site, "--footage", tmp_path / "footage")
    assert created.returncode == 0
    assert bad.name in created.stderr

    frame = "frame", site, "gate", "2026-05-04T09:00:01Z", tmp_path / "a.png"
    bad.replace(good)
    assert f"{good.name}. It is damaged" in tracer_program.refusal(*frame)
    good.unlink()
    assert f"{good.name}. It is missing" in tracer_program.refusal(*frame)
