import json

import pytest
from typer.testing import CliRunner

from tests.vision.plates.drawn import Van
from tracer_core.cli.app import app
from tracer_core.model.errors import TracerError


def tracer(*words):
    return CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False).stdout


def test_plates_are_listed_by_file_name(tmp_path):
    Van().plate("KF48 ZTR").page.save(tmp_path / "van.jpg")
    Van().page.save(tmp_path / "bare.png")
    printed = tracer("plate", tmp_path / "van.jpg", tmp_path / "bare.png", "--json")
    assert json.loads(printed) == {"van.jpg": "KF48ZTR", "bare.png": None}


def test_two_files_of_one_name_are_refused(tmp_path):
    with pytest.raises(TracerError, match="same name"):
        tracer("plate", tmp_path / "a" / "van.jpg", tmp_path / "b" / "van.jpg")


@pytest.mark.parametrize(("label", "cause"), [(None, "no labels"), ("a.jpg 1 2", "not a label")])
def test_the_benchmark_says_what_labels_it_needs(tmp_path, label, cause):
    if label:
        (tmp_path / "a.txt").write_text(label)
    with pytest.raises(TracerError, match=cause):
        tracer("bench", "plates", tmp_path)


@pytest.mark.shared_data
def test_public_photos_are_read_and_seldom_wrongly(shared_data):
    scores = json.loads(tracer("bench", "plates", shared_data / "plates", "--json"))["scores"][
        "all"
    ]
    assert scores["exact"] >= 0.88 * scores["photos"]
    assert scores["wrong"] <= 0.03 * scores["photos"]
