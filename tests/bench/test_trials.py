"""Scoring searches against known routes."""

import json
from datetime import UTC, datetime
from types import SimpleNamespace

import pytest

from tracer_core.bench.fork import fork_trials
from tracer_core.bench.town import town_trials
from tracer_core.bench.trials import Passage, Trial, judge, scores
from tracer_core.model.errors import TracerError
from tracer_core.model.events import (
    Candidate,
    CandidateWeighed,
    HitProposed,
    Option,
    Outcome,
    Query,
    SearchEnded,
    SearchStarted,
    Sighting,
)
from tracer_core.model.network import Camera, SiteMap
from tracer_core.model.picture import Box
from tracer_core.model.recording import Moment
from tracer_core.model.trajectory import Trajectory
from tracer_core.simulate.truth import TrueFrame, TrueVehicle, TrueVisit, Truth
from tracer_core.site.queries import QueryRow

CAR, BESIDE = Box(0, 0, 40, 20), Box(35, 0, 75, 20)
QUERY = QueryRow("van", "a", 0.0, CAR)
ROUTE = Trial(
    QUERY,
    (
        Passage.along("b", {10.0: CAR, 10.1: CAR}),
        Passage.along("c", {20.0: CAR}, expected=False),
        Passage.along("d", {30.0: CAR}),
    ),
)


def seen(camera, time_s, box=CAR):
    return Sighting(Moment(camera, 1, 0, time_s), box)


def searched(*hits, frames=50, outcome=Outcome.DONE):
    events = []
    for id_, hit in enumerate(hits):
        events.append(CandidateWeighed(Candidate(id_, hit, (hit,), 0.9, 100.0)))
        events.append(HitProposed(Option(id_, 0.9), ()))
    started = SearchStarted(Query(1, "van", seen("a", 0), "belief", 0, 1, ""))
    return Trajectory(started, [*events, SearchEnded(outcome, "The disk is full.", frames, 1.0)])


@pytest.mark.parametrize(
    ("hits", "right", "found", "wrong"),
    [
        pytest.param([seen("b", 10.1), seen("d", 30)], True, 2, 0, id="all expected"),
        pytest.param([seen("b", 10), seen("c", 20), seen("d", 30)], True, 2, 0, id="a glimpse too"),
        pytest.param([seen("b", 10), seen("b", 10.1)], False, 1, 0, id="one of them twice"),
        pytest.param([seen("b", 10, BESIDE), seen("d", 30)], False, 1, 1, id="the car beside it"),
        pytest.param([seen("b", 11), seen("d", 30)], False, 1, 1, id="the car behind it"),
        pytest.param([seen("b", 10), seen("d", 30), seen("e", 30)], False, 2, 1, id="one too many"),
    ],
)
def test_right_means_every_expected_visit_and_no_other_vehicle(hits, right, found, wrong):
    result = judge(ROUTE, searched(*hits))
    assert (result.right, result.found, result.wrong) == (right, found, wrong)
    assert result.cameras == ("a", "b", "d")


def test_vehicles_that_vanish_are_counted_apart():
    gone = Trial(QUERY, ())
    total = scores(
        [
            judge(ROUTE, searched(seen("b", 10), frames=10)),
            judge(gone, searched(frames=20)),
            judge(gone, searched(seen("b", 10), frames=60)),
        ]
    )
    assert (total.reappear, total.reappear_right, total.vanish, total.vanish_right) == (1, 0, 2, 1)
    assert (total.sightings, total.sightings_found, total.wrong_hits) == (2, 1, 1)
    assert total.mean_frames == 30


def test_a_failed_search_is_not_scored_as_a_vehicle_rightly_given_up():
    with pytest.raises(TracerError, match="van: The disk is full"):
        judge(Trial(QUERY, ()), searched(outcome=Outcome.FAILED))


def true_visit(camera, enter_s, visible=1.0):
    frames = tuple(TrueFrame(enter_s + n / 10, CAR.corners, visible) for n in range(20))
    return TrueVisit(camera, enter_s, enter_s + 2, frames)


def test_a_town_vehicle_is_clicked_where_it_first_shows_plainly():
    visits = (true_visit("a", 0, 0.1), true_visit("b", 10), true_visit("c", 20, 0.1))
    vehicle = TrueVehicle("v", "van", "red", (*visits, true_visit("d", 30)))
    [trial] = town_trials(Truth(1, 0, 60, (vehicle,)), 10, seed=0)
    assert trial.query.camera == "b"
    assert [passage.camera for passage in trial.passages if passage.expected] == ["d"]


def test_the_seed_decides_which_town_vehicles_are_drawn():
    vehicles = tuple(TrueVehicle(str(n), "van", "red", (true_visit("a", n),)) for n in range(40))

    def drawn(seed):
        return [trial.query.name for trial in town_trials(Truth(1, 0, 60, vehicles), 5, seed)]

    assert drawn(1) == drawn(1) != drawn(2)
    assert len(set(drawn(1))) == 5


def test_a_fork_hit_must_be_in_the_true_lane_at_the_true_time(tmp_path):
    lane = {"enter": "2026-05-04T09:00:20Z", "leave": "2026-05-04T09:00:23Z", "centre_x": 20}
    (tmp_path / "truth.json").write_text(json.dumps({"on": {"camera": "b"} | lane, "off": None}))
    rows = (f"{name},a,2026-05-04T09:00:02Z,0,0,40,20\n" for name in ("on", "off"))
    (tmp_path / "queries.csv").write_text("query,camera,time,x1,y1,x2,y2\n" + "".join(rows))
    site = SimpleNamespace(map=SiteMap("fork", "UTC", (Camera("a", "a"), Camera("b", "b")), ()))

    on, off = fork_trials(tmp_path, site)

    time_s = datetime(2026, 5, 4, 9, 0, 21, tzinfo=UTC).timestamp()
    hits = seen("b", time_s), seen("b", time_s, BESIDE), seen("b", time_s + 3), seen("a", time_s)
    assert [on.passages[0].shows(hit) for hit in hits] == [True, False, False, False]
    assert off.passages == ()
