"""Drawing a site's sample. A stand-in for the models records which frames it is shown."""

import shutil

import numpy as np
import pytest

from tests.videos import number_in, write_video
from tracer_core.model.detections import Detections
from tracer_core.model.errors import Cancelled, TracerError
from tracer_core.model.progress import ignore_progress
from tracer_core.site.create import SiteSources, create_site
from tracer_core.site.store import Site
from tracer_core.vision.features import FEATURE_SIZE
from tracer_core.workflow.calibrate import site_calibration


class StagedVision:
    identity = "staged"

    def __init__(self, boxes_in=lambda number: [[10 * number, 0, 10 * number + 9, 9]]):
        self.boxes_in, self.shown = boxes_in, []
        self.random = np.random.default_rng(0)

    def examine(self, frames):
        numbers = [number_in(frame) for frame in frames]
        self.shown += numbers
        return [self.detections(np.reshape(self.boxes_in(n), (-1, 4))) for n in numbers]

    def detections(self, boxes):
        ones = np.ones(len(boxes), int)
        return Detections(boxes.astype(float), ones, ones, self.describe(boxes), (96, 64))

    def describe(self, crops):
        return self.random.random((len(crops), FEATURE_SIZE), np.float32)


@pytest.fixture
def new_site(tmp_path):
    write_video(tmp_path / "footage/a/a_20260504_090000.mp4", 200)
    write_video(tmp_path / "footage/b/b_20260504_090000.mp4", 200, first_number=1000)

    def make(name="site"):
        create_site(tmp_path / name, SiteSources(None, footage=tmp_path / "footage"))
        return Site.open(tmp_path / name)

    return make


def test_the_same_footage_gives_the_same_sample_from_every_camera(new_site):
    first, second = StagedVision(), StagedVision()
    site_calibration(new_site("one"), first, ignore_progress)
    site_calibration(new_site("two"), second, ignore_progress)
    assert first.shown == second.shown
    assert 0.3 < np.mean(np.array(first.shown) >= 1000) < 0.7


def test_a_calibration_is_made_once_and_kept_in_the_site(new_site):
    site, later = new_site(), StagedVision()
    number, made = site_calibration(site, StagedVision(), ignore_progress)
    again, loaded = site_calibration(Site.open(site.folder), later, ignore_progress)
    assert (again, later.shown) == (number, [])
    features = later.describe(range(2))
    np.testing.assert_array_equal(loaded.vectors(features), made.vectors(features))


@pytest.mark.parametrize("boxes", [[], [[10, 10, 40, 30]]], ids=["empty road", "a parked car"])
def test_a_site_with_no_traffic_still_gets_a_calibration(new_site, boxes):
    vision = StagedVision(lambda _: boxes)
    _, calibration = site_calibration(new_site(), vision, ignore_progress)
    assert calibration.vehicles_per_frame < 0.05
    assert np.isfinite(calibration.vectors(vision.describe(range(2)))).all()


def test_a_cancelled_calibration_is_made_again(new_site):
    def cancel(progress):
        if progress.share:
            raise Cancelled

    site, later = new_site(), StagedVision()
    with pytest.raises(Cancelled):
        site_calibration(site, StagedVision(), cancel)
    site_calibration(site, later, ignore_progress)
    assert later.shown


def test_footage_that_is_gone_is_reported(new_site, tmp_path):
    site = new_site()
    shutil.rmtree(tmp_path / "footage")
    with pytest.raises(TracerError, match="drive is connected"):
        site_calibration(site, StagedVision(), ignore_progress)
