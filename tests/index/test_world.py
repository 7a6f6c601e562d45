"""Searching indexed footage."""

import numpy as np
import pytest

from tests.index.street import START_S, TRAFFIC, BlockVision, paint_of
from tracer_core.index.world import IndexedWorld
from tracer_core.model.picture import Box
from tracer_core.model.recording import Span
from tracer_core.model.tracks import Scope
from tracer_core.site.playback import Playback
from tracer_core.workflow.indexing import delete_index
from tracer_core.workflow.pixels import PixelWorld


class Counting(BlockVision):
    examined = described = 0

    def examine(self, frames):
        self.examined += len(frames)
        return self.detect(frames)

    def describe(self, crops):
        self.described += len(crops)
        return super().describe(crops)


@pytest.fixture
def vision():
    return Counting()


@pytest.fixture
def world(indexed, vision):
    """Indexed for the first 20 s of 30."""
    delete_index(indexed.site, Scope(span=Span(START_S + 20, np.inf)))
    with Playback(indexed.site) as playback:
        yield IndexedWorld(PixelWorld(playback, vision), indexed)


def test_frames_between_detections_are_answered_without_the_models(world, vision):
    moment = world.locate("mill", START_S + 10.2)
    [found] = world.examine([moment])
    assert [paint_of(row) for row in found.features] == ["green", "red"]
    np.testing.assert_allclose(found.boxes, [TRAFFIC[0].box(10.2), TRAFFIC[2].box(10.2)], atol=2)
    assert paint_of(world.describe(moment, [found.box(1)])[0]) == "red"
    assert world.read_plate(moment, found.box(1), []).text == "RED1234"
    assert (vision.examined, vision.described) == (0, 0)


def test_unindexed_frames_and_boxes_on_no_track_go_to_the_models(world, vision):
    late, early = (world.locate("mill", START_S + second) for second in (23, 1))
    assert [len(found) for found in world.examine([late, early])] == [2, 1]
    features = world.describe(early, [Box(0, 0, 40, 40), Box(*TRAFFIC[0].box(1))])
    assert features[0].max() == 0 and paint_of(features[1]) == "green"
    assert (vision.examined, vision.described) == (1, 1)


def test_indexed_frames_cost_next_to_nothing(world):
    times_s, costs = world.frames("mill", Span(START_S + 19, START_S + 21))
    assert len(times_s) == 20
    assert costs[:10].max() < 0.1 and costs[10:].min() >= 1
