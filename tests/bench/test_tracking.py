"""Scoring tracks, and the index's commands on real footage."""

import shutil
from types import SimpleNamespace

import numpy as np
import pytest

from tracer_core.bench.tracking import TrackingScore, score_tracks
from tracer_core.model.tracks import Points


def at(x, side=30):
    return np.array([x, 0, x + side, side], float)


def track(frames, xs):
    frames = np.array(frames)
    return SimpleNamespace(
        points=Points(frames, frames, frames / 10, np.array([at(x) for x in xs]))
    )


def test_missed_split_and_mixed_vehicles_are_counted():
    boxes = {"split": at(0), "mixed": at(100), "missed": at(200), "small": at(300, 20)}
    tracks = [
        track([0, 1], [0, 0]),
        track([5, 6], [0, 0]),
        track([0, 1, 2, 3, 4], [100, 100, 100, 200, 200]),
        track([0, 1], [500, 500]),
    ]
    score = score_tracks(tracks, dict.fromkeys(range(10), boxes), np.arange(10) / 10)
    assert score == TrackingScore(vehicles=3, found=2, tracks=3, matched=3, mixed=1, unmatched=1)


@pytest.mark.shared_data
def test_real_footage_is_indexed_listed_and_deleted(tracer_program, shared_data, tmp_path):
    video = tmp_path / "footage" / "road" / "v_20260302_080000.mp4"
    video.parent.mkdir(parents=True)
    shutil.copy(shared_data / "labelled_clips/2019-06-28_13-02-35.503167_00001.03601.mp4", video)
    site = tmp_path / "site"
    tracer_program.output("site", "create", site, "--footage", tmp_path / "footage")
    report = tracer_program.json("index", site, "--to", "2026-03-02 08:00:02")
    assert (report["indexed_s"], report["problems"]) == (2, [])

    tracks = tracer_program.json("tracks", site)
    assert len(tracks) == report["tracks"] > 8
    assert {(each["camera"], each["plate"]) for each in tracks} == {("road", None)}
    # The black cab in the middle of the road, followed throughout.
    first_boxes = np.array([each["points"][0]["box"] for each in tracks])
    cab = tracks[np.abs(first_boxes - [121, 183, 177, 244]).sum(axis=1).argmin()]
    times = [point["time"] for point in cab["points"]]
    assert (times[0], len(times)) == ("2026-03-02T08:00:00.000+00:00", 6)

    assert "--all" in tracer_program.refusal("delete-index", site)
    assert f"Deleted {len(tracks)} vehicle" in tracer_program.output("delete-index", site, "--all")
