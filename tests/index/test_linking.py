"""Linking tracks across cameras into history."""

import numpy as np
import pytest

from tests.index.street import START_S, BlockVision, film, site_in
from tracer_core.index.store import TrackStore
from tracer_core.model.detections import Light
from tracer_core.model.events import Sighting
from tracer_core.model.picture import Box
from tracer_core.model.plates import Plate
from tracer_core.model.recording import Moment
from tracer_core.model.tracks import Points, Track
from tracer_core.workflow import indexing_links
from tracer_core.workflow.indexing_links import link_index


class SameOrNot:
    def vectors(self, features, camera=None):
        return features

    def ratios(self, targets, others):
        return np.where(targets @ others.T, 50.0, 0.01)


@pytest.fixture
def store(tmp_path, monkeypatch):
    monkeypatch.setattr(indexing_links, "site_calibration", lambda *_: (1, SameOrNot()))
    for camera in "abc":
        film(tmp_path, camera, [], 0, 50)
    return TrackStore(site_in(tmp_path), "blocks")


def passes(store, camera, second, looks, plate=None, moved_px=200):
    recording = store.site.recordings_of(camera)[0].id
    moments = [Moment(camera, recording, 0, START_S + second + later) for later in (0, 2)]
    box = np.array([0, 0, 60, 40])
    points = Points.of(moments, np.array([box, box + np.array([moved_px, 0, moved_px, 0])]))
    clearest, read = Sighting(moments[0], Box(*box)), plate and Plate(plate, 0.99)
    with store.writing() as catalogue:
        catalogue.insert(
            Track(camera, points, 2, 0, np.eye(4)[looks], 1, Light.GOOD, clearest, read)
        )


def routes(store):
    link_index(store.site, BlockVision())
    found = {}
    for visit in store.site.history():
        found.setdefault(visit.vehicle, []).append(f"{visit.camera}{visit.enter_s - START_S:.0f}")
    return sorted(found.values())


def test_a_route_is_linked_and_linking_again_replaces_it(store):
    for camera, second, looks in (("a", 0, 0), ("a", 3, 1), ("b", 12, 1), ("b", 14, 0)):
        passes(store, camera, second, looks)
    assert routes(store) == routes(store) == [["a0", "b14"], ["a3", "b12"]]
    passes(store, "c", 26, 0)
    assert routes(store) == [["a0", "b14", "c26"], ["a3", "b12"]]
    assert len(store.site.history_store.batches()) == 1


@pytest.mark.parametrize(
    ("plates", "expected"),
    [((None, None), []), (("AB12CDE", "XY98ZWV"), [["a0", "b14"], ["a2", "b12"]])],
)
def test_twins_that_travel_together_are_linked_only_by_their_plates(store, plates, expected):
    for camera, second, twin in (("a", 0, 0), ("a", 2, 1), ("b", 12, 1), ("b", 14, 0)):
        passes(store, camera, second, 0, plates[twin])
    assert routes(store) == expected


def test_a_parked_look_alike_is_not_linked(store):
    passes(store, "a", 0, 0)
    passes(store, "b", 12, 0, moved_px=0)
    assert routes(store) == []
