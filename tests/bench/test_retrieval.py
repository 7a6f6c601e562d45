import cv2
import numpy as np
import pytest

from tests.index.finding.streets import TRAFFIC
from tests.index.street import START_S
from tracer_core.bench import million
from tracer_core.bench.retrieval import BY_NETWORKS, BY_TRAVEL, LOOKS, PLATE
from tracer_core.bench.retrieval_town import score_index
from tracer_core.bench.retrieval_veri import score_veri
from tracer_core.index.store import TrackStore
from tracer_core.model.errors import TracerError
from tracer_core.model.progress import ignore_progress
from tracer_core.simulate.truth import TrueFrame, TrueVehicle, TrueVisit, Truth
from tracer_core.workflow.find_levels import stored_calibration


class GreyVision:
    """A picture's grey level says which model of car it shows, and from which of two sides."""

    def describe(self, crops):
        models, sides = np.random.default_rng(0).standard_normal((2, 26, 200))
        looks = [models[c[0, 0, 0] // 20] + 0.5 * sides[c[0, 0, 0] // 10] for c in crops]
        return np.hstack([looks, np.ones((len(crops), 10))])

    def read_plates(self, views):
        return [None] * len(views)


@pytest.fixture
def veri(tmp_path):
    """Twins share their looks, and pass minutes apart. Each car takes 20 s from camera 1 to 2."""

    def save(folder, vehicle, camera, frame):
        name = f"{vehicle:04}_c{camera:03}_{frame:08}_0.jpg"
        (tmp_path / folder).mkdir(exist_ok=True)
        grey = 20 * (vehicle % 12) + 10 * camera - 5
        cv2.imwrite(str(tmp_path / folder / name), np.full((16, 16, 3), grey, np.uint8))
        return name

    lines = []
    for vehicle in range(24):
        for camera, frame in ((1, 400 * vehicle), (2, 400 * vehicle + 500)):
            lines.append(" ".join(save("image_test", vehicle, camera, frame + n) for n in (0, 5)))
        save("image_query", vehicle, 1, 400 * vehicle)
    for vehicle in range(100, 150):
        save("image_train", vehicle, 1, 400 * vehicle)
        save("image_train", vehicle, 2, 400 * vehicle + 505)
    (tmp_path / "test_track.txt").write_text(" \r\n".join(lines))
    (tmp_path / "camera_Dist.txt").write_text("0\t300\n0\t0\n")
    return tmp_path


def test_in_veris_layout_twins_tie_on_looks_until_place_and_time_part_them(veri):
    report = score_veri(veri, GreyVision(), ignore_progress)
    looks, timed = report.methods[LOOKS], report.methods[BY_NETWORKS]
    assert (report.tracks, looks.queries) == (48, 24)
    assert looks.hit_at_1 == 0 and looks.hit_at_5 == 1  # the twin from the same side is first
    assert looks.mean_average_precision < 0.5  # which counting its own track would lift
    assert timed.mean_average_precision == 1


def test_a_table_of_distances_that_lacks_a_camera_is_refused(veri):
    (veri / "camera_Dist.txt").write_text("0\n")
    with pytest.raises(TracerError, match="camera_Dist"):
        score_veri(veri, GreyVision(), ignore_progress)


def test_a_towns_tracks_are_scored_against_its_truth(row_site):
    def visit(camera, car):
        boxes = ((START_S + n / 10, car.box(n / 10)) for n in range(100))
        frames = [TrueFrame(time_s, box, 1.0) for time_s, box in boxes if box]
        return TrueVisit(camera, frames[0].time_s, frames[-1].time_s + 0.1, tuple(frames))

    cars = [(camera, car) for camera, own in TRAFFIC.items() for car in own]
    vehicles = (
        TrueVehicle(
            paint, "", paint, tuple(visit(*each) for each in cars if each[1].paint == paint)
        )
        for paint in ("red", "green", "blue")
    )
    store, truth = TrackStore(row_site, "blocks"), Truth(0, 0, 0, tuple(vehicles))
    report = score_index(store, stored_calibration(store)[1], truth, ignore_progress)
    assert list(report.methods) == [LOOKS, PLATE, BY_TRAVEL]
    assert (report.methods[LOOKS].queries, report.methods[LOOKS].hit_at_1) == (2, 1)


def test_queries_over_synthetic_tracks_find_the_exact_top_ten(monkeypatch):
    monkeypatch.setattr(million, "VEHICLES", 2)
    report = million.time_queries(2500)
    recalls = [each.recall for each in report.queries.values() if each.recall is not None]
    assert len(recalls) >= 7 and min(recalls) >= 0.95
