"""A few seconds of two cameras, generated the way the whole demo is."""

import csv
import json
import multiprocessing
import subprocess
import sys
from dataclasses import replace
from datetime import UTC, datetime

import av
import cv2
import numpy as np
import pytest
from pyproj import Geod

from tracer_core.model.errors import Cancelled, TracerError
from tracer_core.simulate.demo import demo_scenario, generate_demo
from tracer_core.simulate.filming import film_camera
from tracer_core.simulate.generate import generate_town
from tracer_core.simulate.town import simulate_town
from tracer_core.simulate.truth import load_truth

START_S = datetime(2026, 6, 15, 9, tzinfo=UTC).timestamp()
SHORT = replace(demo_scenario(), length_s=8, recording_s=4)


@pytest.fixture(scope="module")
def reports():
    return []


@pytest.fixture(scope="module")
def out(tmp_path_factory, reports):
    folder = tmp_path_factory.mktemp("town") / "Bäckerstraße, new"
    generate_town(SHORT, folder, reports.append, cameras=("cam06", "cam07"))
    return folder


def table(path):
    return list(csv.DictReader(path.read_text("utf-8").splitlines()))


def pictures(folder):
    for path in sorted(folder.iterdir()):
        with av.open(str(path)) as video:
            yield from (frame.to_ndarray(format="bgr24") for frame in video.decode(video=0))


def test_the_folder_holds_what_a_user_would_bring(out):
    names = {path.name for path in out.iterdir()}
    assert names == {"cameras.csv", "links.csv", "roads.geojson", "footage", "truth.json"}
    assert sorted(path.name for path in (out / "footage" / "cam07").iterdir()) == [
        "cam07_20260615_090000.mp4",
        "cam07_20260615_090004.mp4",
    ]
    assert {"from": "cam06", "to": "cam07"} in table(out / "links.csv")


@pytest.mark.parametrize(("camera", "size"), [("cam06", (960, 540)), ("cam07", (1920, 1080))])
def test_recordings_are_ordinary_h264_with_a_keyframe_every_two_seconds(out, camera, size):
    with av.open(str(out / "footage" / camera / f"{camera}_20260615_090004.mp4")) as video:
        assert video.streams.video[0].codec_context.name == "h264"
        frames = list(video.decode(video=0))
    assert {(frame.width, frame.height, frame.format.name) for frame in frames} == {
        (*size, "yuv420p")
    }
    assert [frame.time for frame in frames] == pytest.approx(np.arange(40) / 10)
    assert [frame.time for frame in frames if frame.key_frame] == [0, 2]


def test_each_camera_points_at_a_junction_of_the_streets_in_its_name(out):
    roads = json.loads((out / "roads.geojson").read_text("utf-8"))["features"]
    for camera in table(out / "cameras.csv"):
        first, second = (
            {
                tuple(point)
                for road in roads
                if road["properties"]["name"] == street
                for point in road["geometry"]["coordinates"]
            }
            for street in camera["name"].split(" / ")
        )
        (junction,) = first & second
        pole = float(camera["longitude"]), float(camera["latitude"])
        bearing_deg, _, distance_m = Geod(ellps="WGS84").inv(*pole, *junction)
        assert bearing_deg % 360 == pytest.approx(float(camera["heading"]), abs=1)
        assert 15 < distance_m < 30


def test_the_picture_changes_where_the_truth_has_a_vehicle_moving(out):
    frames = list(pictures(out / "footage" / "cam07"))
    vehicles = load_truth(out / "truth.json").vehicles
    visits = [visit for vehicle in vehicles for visit in vehicle.visits if visit.camera == "cam07"]
    checked = 0
    for visit in visits:
        assert START_S <= visit.enter_s < visit.leave_s <= START_S + 8
        for before, after in zip(visit.frames, visit.frames[1:], strict=False):
            if after.visible > 0.9 and abs(after.box[0] - before.box[0]) > 4:
                left, top, right, bottom = map(round, after.box)
                number = round((after.time_s - START_S) * 10)
                change = cv2.absdiff(frames[number], frames[number - 1])
                assert change[top:bottom, left:right].mean() > 5
                checked += 1
    assert checked > 10


def test_the_same_seed_gives_the_same_footage(out, tmp_path):
    again = simulate_town(SHORT)
    film_camera(again, again.viewpoints[6], tmp_path, lambda frames: None)
    pairs = zip(pictures(tmp_path / "cam07"), pictures(out / "footage" / "cam07"), strict=True)
    assert all(np.array_equal(first, second) for first, second in pairs)


def test_progress_rises_to_one(out, reports):
    shares = [report.share for report in reports]
    assert shares == sorted(shares)
    assert (shares[0], shares[-1]) == (0, 1)


def test_cancelling_ends_the_workers_and_leaves_only_what_was_there(tmp_path):
    def cancel_once_filming(progress):
        if progress.share:
            raise Cancelled

    (tmp_path / "notes.txt").write_text("mine")
    children = set(multiprocessing.active_children())
    with pytest.raises(Cancelled):
        generate_demo(tmp_path, on_progress=cancel_once_filming)
    assert set(multiprocessing.active_children()) <= children
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]


def test_a_folder_that_cannot_be_made_is_named_in_the_error(tmp_path):
    (tmp_path / "taken").write_text("a file")
    with pytest.raises(TracerError, match=r"Cannot write the town to .*taken"):
        generate_demo(tmp_path / "taken")


@pytest.mark.parametrize("content", [None, "{", '{"seed": 1}'])
def test_missing_or_damaged_truth_is_named_in_the_error(tmp_path, content):
    if content:
        (tmp_path / "truth.json").write_text(content)
    with pytest.raises(TracerError, match=r"truth\.json"):
        load_truth(tmp_path / "truth.json")


@pytest.mark.parametrize(
    ("module", "unwanted"),
    [("demo", "numpy cv2 av"), ("generate", "cv2 av"), ("filming", "torch PySide6")],
)
def test_imports_stay_light(module, unwanted):
    script = f"import sys, tracer_core.simulate.{module}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not set(loaded) & set(unwanted.split())
