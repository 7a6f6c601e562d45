import json
import shutil

import cv2
import numpy as np
import pytest
from typer.testing import CliRunner

from tracer_core.bench.pairs import scores
from tracer_core.cli.app import app
from tracer_core.model.errors import TracerError
from tracer_core.simulate.fleet import make_fleet
from tracer_core.simulate.portraits import backdrops, portraits
from tracer_core.vision.ultralytics_setup import import_ultralytics
from tracer_core.workflow import match


def tracer(*words):
    done = CliRunner().invoke(app, [*map(str, words), "--json"], catch_exceptions=False)
    return json.loads(done.stdout)


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    """Fifteen new vehicles, each from two chance sides. The gallery's names run the other way."""
    rng, backdrop = np.random.default_rng(5), next(backdrops(5))
    fleet, both = make_fleet(15, rng), [tmp_path_factory.mktemp(name) for name in "qg"]
    for folder, vehicles in zip(both, (fleet, fleet[::-1]), strict=True):
        for number, crop in enumerate(portraits(vehicles, backdrop, rng)):
            cv2.imwrite(str(folder / f"{number}.JPG"), crop)
        (folder / "notes.txt").touch()
        (folder / "._0.JPG").touch()
    return both


def test_vehicles_are_matched_from_another_side_whatever_their_files_are_called(folders):
    ranked = tracer("match", *folders)
    names = sorted(f"{number}.JPG" for number in range(15))
    assert sorted(ranked) == names
    assert all(sorted(order) == names for order in ranked.values())
    assert sum(ranked[f"{number}.JPG"][0] == f"{14 - number}.JPG" for number in range(15)) >= 11


def test_one_picture_can_be_matched_against_one(folders, tmp_path):
    shutil.copy(folders[0] / "3.JPG", tmp_path)
    assert tracer("match", tmp_path, tmp_path) == {"3.JPG": ["3.JPG"]}


@pytest.mark.parametrize(
    ("name", "cause"),
    [("notes.txt", "no pictures in"), ("cut.jpg", r"cut\.jpg is not a picture")],
)
def test_a_folder_with_nothing_readable_is_refused(folders, tmp_path, name, cause):
    import_ultralytics()  # as a chosen detector does; it patches how pictures are opened
    (tmp_path / name).write_text("text")
    with pytest.raises(TracerError, match=cause):
        tracer("match", tmp_path, folders[1])


def test_a_missing_folder_and_too_many_pictures_are_refused(folders, tmp_path, monkeypatch):
    with pytest.raises(TracerError, match="Cannot open the folder"):
        tracer("match", folders[0], tmp_path / "gone")
    monkeypatch.setattr(match, "MOST_PAIRS", 200)
    with pytest.raises(TracerError, match="15 pictures against 15"):
        tracer("match", *folders)


def test_the_benchmark_says_how_pairs_are_named(folders):
    with pytest.raises(TracerError, match="not one of a pair"):
        tracer("bench", "pairs", folders[0])


def test_a_tie_is_not_a_first_place():
    scored = scores("cars", "clean", np.array([[9.0, 1, 1], [2, 2, 1], [5, 4, 3]]))
    assert scored.rank_1 == pytest.approx(1 / 3)
    assert scored.mean_precision == pytest.approx((1 + 1 / 2 + 1 / 3) / 3)


@pytest.mark.shared_data
def test_real_vehicles_are_matched_first_across_two_cameras(shared_data):
    rows = tracer("bench", "pairs", shared_data / "vehicle_pairs")
    first = {(row["group"], row["condition"]): row["rank_1"] for row in rows}
    assert first["cars, trucks, buses", "clean"] >= 0.92
    assert first["motorcycles", "clean"] >= 0.85
    assert len(first) == 8
    assert min(first.values()) >= 0.75
