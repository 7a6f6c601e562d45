"""Gathering a site's examples and keeping the result, with models that find coloured blocks."""

from dataclasses import replace

import numpy as np
import pytest

from tests.case import staged
from tests.index.street import BlockVision, Car, paint_of, street
from tracer_core.case.store import Case
from tracer_core.model.errors import Cancelled, TracerError
from tracer_core.model.progress import ignore_progress
from tracer_core.model.review import Basis, Review, ReviewState
from tracer_core.model.tracks import Scope
from tracer_core.vision.adapting.judging import Marks, Verdict
from tracer_core.vision.calibration import SiteSample
from tracer_core.vision.features import TAIL_SIZE
from tracer_core.vision.metric import Metric
from tracer_core.workflow import adapt
from tracer_core.workflow.adapt_examples import examples_of, route_views, track_views
from tracer_core.workflow.calibrate import site_calibration
from tracer_core.workflow.indexing import index_site

SIZE = 3 + TAIL_SIZE
TRAFFIC = Car("green", 200, 120), Car("blue", -48, 20, 80), Car("red", 320, 70, -80, from_s=1)


class BlockWorker(BlockVision):
    def describe(self, crops):
        paints = super().describe(crops).reshape(-1, 3)
        return np.pad(paints, ((0, 0), (0, TAIL_SIZE))).astype(np.float32)

    def start(self, on_progress):
        return "CPU"

    def run(self, job, on_wait):
        return job(self)


@pytest.fixture
def site(tmp_path):
    site = street(tmp_path, TRAFFIC, 6)
    sample = SiteSample(np.random.default_rng(0).random((8, SIZE), np.float32), 1.0)
    site.add_calibration("blocks", sample.to_bytes())
    return site


@pytest.mark.parametrize("is_indexed", [False, True])
def test_each_moving_vehicle_gives_three_views_far_apart(site, is_indexed):
    if is_indexed:
        index_site(site, Scope(), BlockWorker())
    vision = BlockWorker()
    vehicles = track_views(site, vision, ignore_progress)
    examples = examples_of(site, vehicles, vision, ignore_progress)

    paints = sorted([paint_of(view) for view in example.features] for example in examples)
    assert paints == [["blue"] * 3, ["red"] * 3]
    assert all(abs(views[0].box.x1 - views[-1].box.x1) > 150 for views in vehicles)
    assert (vision.frames_detected == 0) is is_indexed


def test_only_confirmed_hits_are_learned_from(tmp_path):
    case = staged.new_case(tmp_path)
    reviewed, _ = staged.route(case), staged.route(case)
    case.log(Review(reviewed, 2, ReviewState.CONFIRMED, "ann", 0, next(iter(Basis))))
    case.log(Review(reviewed, 3, ReviewState.REJECTED, "ann", 0))
    [views] = route_views(case.trajectories())
    assert [view.moment.camera for view in views] == ["a", "c"]


def test_with_too_few_vehicles_nothing_changes_and_it_says_why(site, tmp_path):
    case = Case.create(tmp_path / "own.tracer", site)
    adaptation = adapt.adapt_site(site, [case.path], BlockWorker(), ignore_progress)
    assert (adaptation.is_kept, site.calibration("blocks")[0]) == (False, 1)
    assert "Nothing changed. Tracer found 2 passing vehicles" in adapt.adaptation_text(adaptation)


@pytest.mark.parametrize("is_better", [False, True])
def test_a_result_is_stored_only_if_it_is_better(site, monkeypatch, is_better):
    verdict = Verdict(40, 20, Marks(0.8, 2.0), Marks(0.9, 1.0), is_better)
    metric = Metric.unchanged(SIZE)
    monkeypatch.setattr(adapt, "adapt", lambda sample, _: (replace(sample, metric=metric), verdict))
    adaptation = adapt.adapt_site(site, [], BlockWorker(), ignore_progress)

    number, calibration = site_calibration(site, BlockWorker(), ignore_progress)
    assert number == adaptation.calibration == (2 if is_better else 1)
    assert (calibration.sample.metric is not None) is is_better
    assert adapt.adaptation_text(adaptation).startswith("Adapted") is is_better


def test_adapting_can_be_cancelled(site):
    def cancel(progress):
        raise Cancelled

    with pytest.raises(Cancelled):
        adapt.adapt_site(site, [], BlockWorker(), cancel)
    assert site.calibration("blocks")[0] == 1


def test_a_case_of_another_site_is_refused(site, tmp_path_factory):
    foreign = staged.new_case(tmp_path_factory.mktemp("other"))
    with pytest.raises(TracerError, match="belongs to another site"):
        adapt.adapt_site(site, [foreign.path], BlockWorker(), ignore_progress)
