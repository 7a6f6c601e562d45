"""Whole searches, with scripted models, on sites whose cameras were edited after the import."""

from dataclasses import replace

import numpy as np
import pytest

from tests.index.finding.streets import PaintVision
from tests.index.street import HEIGHT, RATE, START_S, WIDTH, Car, film, picture, site_in
from tests.videos import write_video
from tracer_core.model.control import SearchControl
from tracer_core.model.picture import Box
from tracer_core.model.tracks import Scope
from tracer_core.model.world import Likeness
from tracer_core.site.editing import cameras
from tracer_core.site.store import Site
from tracer_core.vision.whitening import unit
from tracer_core.workflow import investigation
from tracer_core.workflow.cases import case_on
from tracer_core.workflow.indexing import index_site
from tracer_core.workflow.network import MapEdit

LENGTH_S = 30


class Models(PaintVision):
    def examine(self, frames):
        return list(map(self._described, frames, self.detect(frames)))

    def _described(self, frame, found):
        crops = [frame[y1:y2, x1:x2] for x1, y1, x2, y2 in found.boxes.astype(int)]
        return replace(found, features=self.describe(crops)) if crops else found


class SamePaint:
    vehicles_per_frame = 1.0

    def vectors(self, features, camera=None):
        return unit(features)

    def compare(self, target, other, at_one_camera=False):
        similarity = float(target[0] @ other[0])
        return Likeness(similarity, 200.0 if similarity > 0.9 else 0.001)


def traffic(red_s):
    """The red car, among others."""
    others = (Car("blue", -48, 20, 80, at) for at in range(0, LENGTH_S, 5))
    return Car("red", -48, 70, 80, red_s), Car("green", 320, 120, -40, 1), *others


@pytest.fixture
def site(tmp_path, monkeypatch):
    """The red car passes a, then the left and the right pane of b, and then c."""

    def screen(tick):
        return np.hstack([picture(traffic(at), tick / RATE) for at in (8, 15)])

    monkeypatch.setattr(investigation, "VisionWorker", Models)
    monkeypatch.setattr(investigation, "site_calibration", lambda *_: (1, SamePaint()))
    film(tmp_path, "a", traffic(1), 0, LENGTH_S)
    path = tmp_path / "footage/b/v_20260302_080000.mp4"
    write_video(path, LENGTH_S * RATE, size=(2 * WIDTH, HEIGHT), paint=screen)
    film(tmp_path, "c", traffic(22), 0, 20)
    film(tmp_path, "d", traffic(22), 20, 10)
    return site_in(tmp_path)


@pytest.mark.parametrize("indexed", [False, True])
def test_a_search_runs_through_panes_and_a_merged_camera(site, tmp_path, indexed):
    edit = MapEdit(site)
    edit.apply("Cut", cameras.cut(edit.map, "b", cameras.grid_panes(2, 1)))
    edit.apply("Merge", cameras.merge(edit.map, "d", "c", edit.filmed))
    edit.save()
    site = Site.open(site.folder)
    if indexed:
        index_site(site, Scope(), Models())
    with case_on(site, tmp_path / "case.tracer") as case, case.playback() as playback:
        moment, box = playback.require("a", START_S + 3), Box(*traffic(1)[0].box(3))
        list(case.follow(moment, box, SearchControl()))
        sightings = [hit.candidate.sighting for hit in case.trajectories()[0].hits]
    assert [each.moment.camera for each in sightings] == ["b 1", "b 2", "c"]
    for each, red_s in zip(sightings, (8, 15, 22), strict=True):
        truth = traffic(red_s)[0].box(each.moment.time_s - START_S)
        assert each.box.corners == pytest.approx(truth, abs=10)
