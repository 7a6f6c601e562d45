"""What becomes a track."""

import os
import subprocess
import sys
from dataclasses import replace
from functools import reduce

import numpy as np
import pytest

from tests.index.street import START_S, TRAFFIC, BlockVision, Car, outline, street
from tracer_core.index import crawler
from tracer_core.index.standing import continued
from tracer_core.model.picture import Box
from tracer_core.model.tracks import Points, Scope
from tracer_core.workflow.indexing import delete_index, index_site, indexed_tracks


def tracks_of(site, vision=None):
    vision, scope = vision or BlockVision(), Scope(("mill",))
    delete_index(site, scope)
    index_site(site, scope, vision)
    return list(indexed_tracks(site, vision.identity, scope))


def test_each_vehicle_is_one_track_across_files_with_its_own_plate(unindexed):
    tracks = tracks_of(unindexed.site)
    assert outline(tracks) == [("green", 0, 30), ("blue", 2, 6), ("red", 8, 12), ("blue", 22, 25)]
    # The last is too small for its plate to be read.
    assert [track.plate_text for track in tracks] == [None, "BLU5678", "RED1234", None]
    for track, car in zip(tracks, TRAFFIC, strict=True):
        true = [car.box(round(time_s - START_S, 3)) for time_s in track.points.times_s]
        np.testing.assert_allclose(track.points.boxes, true, atol=2)
        assert track.clearest.crop_jpeg.startswith(b"\xff\xd8")


def test_pieces_of_one_file_are_joined_too(unindexed, monkeypatch):
    whole = outline(tracks_of(unindexed.site))
    monkeypatch.setattr(crawler, "PIECE_S", 4.0)
    assert outline(tracks_of(unindexed.site)) == whole


def test_twins_that_move_more_than_their_length_between_detections_stay_apart(tmp_path):
    twins = [Car("red", -48, 60, 160), Car("red", -48, 60, 160, from_s=0.6)]
    tracks = tracks_of(street(tmp_path, twins, 4))
    assert len(tracks) == 2
    for track, car in zip(tracks, twins, strict=True):
        true = [car.box(round(time_s - START_S, 3)) for time_s in track.points.times_s]
        assert len(true) >= 4
        np.testing.assert_allclose(track.points.boxes, true, atol=2)


def test_a_vehicle_that_enters_where_its_twin_just_left_is_another(tmp_path):
    cars = [Car("red", 100, 60, 80), Car("red", 320, 60, -80, from_s=2.8)]
    assert outline(tracks_of(street(tmp_path, cars, 5))) == [("red", 0, 2), ("red", 3, 5)]


def test_a_glimpse_makes_no_track(tmp_path):
    assert tracks_of(street(tmp_path, [Car("red", 100, 60, from_s=1.1, until_s=1.4)], 3)) == []


@pytest.mark.parametrize(
    ("returning", "expected"),
    [("red", [("red", 0, 12)]), ("blue", [("red", 0, 3), ("blue", 9, 12)])],
)
def test_a_parked_car_that_was_hidden_goes_on_only_if_it_looks_the_same(
    tmp_path, returning, expected
):
    cars = [Car("red", 100, 60, until_s=3), Car(returning, 100, 60, from_s=9)]
    assert outline(tracks_of(street(tmp_path, cars, 12))) == expected


def test_a_still_scene_is_hardly_detected_and_its_parked_car_keeps_few_points(tmp_path):
    vision = BlockVision()
    [track] = tracks_of(street(tmp_path, [Car("green", 100, 60)], 20), vision)
    assert outline([track]) == [("green", 0, 20)]
    assert vision.frames_detected <= 5
    assert len(track.points) < 0.6 * track.length


def test_a_box_on_part_of_a_vehicle_makes_no_second_track(tmp_path):
    class Doubling(BlockVision):
        def detect(self, frames):
            return list(map(self.doubled, super().detect(frames)))

        def doubled(self, found):
            boxes = np.vstack([found.boxes, found.boxes - [0, 0, 0, 16]])
            count = len(boxes)
            more = {"scores": np.ones(count), "kinds": np.zeros(count, np.intp)}
            return replace(found, boxes=boxes, features=np.empty((count, 0)), **more)

    [track] = tracks_of(street(tmp_path, [Car("red", 10, 60, 40)], 4), Doubling())
    assert (track.points.boxes[:, 3] > 85).all()


def test_masked_vehicles_are_left_out(unindexed):
    site = unindexed.site
    camera = replace(site.map.cameras[0], masks=(Box(0, 0.7, 1, 1),))
    site_map = replace(site.map, cameras=(camera,))
    masked = type(site)(site.folder, site.id, site_map, site.recordings, site.clocks)
    assert [paint for paint, *_ in outline(tracks_of(masked))] == ["blue", "red", "blue"]


def test_importing_ultralytics_opens_no_connection_and_keeps_the_thread_counts(tmp_path):
    script = """
import os, sys, cv2
def refuse(event, _):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname", "socket.sendto"):
        os._exit(3)
sys.addaudithook(refuse)
cv2.setNumThreads(3)
import tracer_core.vision.tracker
print(cv2.getNumThreads(), os.environ.get("OMP_NUM_THREADS"))
"""
    kept = {k: v for k, v in os.environ.items() if not k.startswith(("OMP_", "YOLO_", "PYTEST_"))}
    env = kept | {"TRACER_CACHE": str(tmp_path / "cache")}
    done = subprocess.run([sys.executable, "-c", script], env=env, capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "3 None\n", "")


def test_hours_of_parking_with_a_jittering_box_take_a_few_points_a_minute():
    random, frames = np.random.default_rng(0), np.arange(150)

    def minute(number):
        boxes = random.normal([100, 60, 160, 100], 3, (len(frames), 4))
        return Points(frames, frames, number * 60 + frames * 0.4, boxes)

    points = reduce(continued, map(minute, range(120)))
    assert len(points) < 500
    assert points.times_s[-1] == pytest.approx(119 * 60 + 59.6)


def test_one_side_of_a_vehicle_is_searched_for_a_plate_only_once(tmp_path):
    class Counting(BlockVision):
        reads = 0

        def read_plates(self, views):
            self.reads += len(views)
            return super().read_plates(views)

    vision = Counting()
    [track] = tracks_of(street(tmp_path, [Car("green", 10, 60, 40, width=130)], 3), vision)
    assert (track.plate, track.views, vision.reads) == (None, 4, 1)
