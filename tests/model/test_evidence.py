from dataclasses import replace

import pytest

from tests.case.filmed import FILMED_MAP
from tests.case.staged import NINE_S, SITE_MAP, passage, sighting, weighed
from tracer_core.model.clock import Clock, ClockMethod
from tracer_core.model.clock_words import duration, parse_duration
from tracer_core.model.concerns import Kind, concerns_about
from tracer_core.model.detections import Light
from tracer_core.model.errors import TracerError
from tracer_core.model.events import (
    CandidateWeighed,
    HitProposed,
    Option,
    Query,
    SearchStarted,
    TargetFollowed,
    UsualTravel,
)
from tracer_core.model.evidence import Weight, evidence_for
from tracer_core.model.picture import Box
from tracer_core.model.plates import Plate
from tracer_core.model.review import HitAdded, Review, ReviewState
from tracer_core.model.trajectory import Trajectory

CHECKED = {c: Clock(c, method=ClockMethod.TYPED, uncertainty_s=0.5) for c in "abcde"}
UNCHECKED = {camera: Clock(camera) for camera in "abcde"}
A_TO_B = UsualTravel("a", "b", 20, 40, from_history=True)


def followed(camera="a", after_s=10, plate=None, id_=1):
    """Every stay in view lasts four seconds."""
    query = Query(id_, f"Van {id_}", sighting(camera, after_s), "belief", 0, 1, "")
    return Trajectory(SearchStarted(query), [TargetFollowed(passage(camera, after_s), plate)])


def propose(trajectory, id_, camera, after_s, usual=None, via=(), **changes):
    trajectory.apply(CandidateWeighed(replace(weighed(id_, camera, after_s).candidate, **changes)))
    trajectory.apply(HitProposed(Option(id_, 0.9), (), via=via, usual=usual))
    return trajectory


def reviewed(trajectory, candidate, state):
    trajectory.apply(Review(trajectory.query.id, candidate, state, "ana", NINE_S))
    return trajectory


def evidence(trajectory, clocks=CHECKED):
    found = evidence_for(trajectory, trajectory.hits[-1], SITE_MAP, clocks)
    return {each.topic: (each.text, each.weight) for each in found}


def concerns(trajectory, *others, site_map=FILMED_MAP, clocks=CHECKED):
    found = concerns_about(trajectory, [trajectory, *others], site_map, clocks)
    return {id_: [each.kind for each in listed] for id_, listed in found.items()}


@pytest.mark.parametrize(
    ("after_s", "text", "weight"),
    [
        (40, "26 s from A. Within the usual time (20 s to 40 s).", Weight.FOR),
        (
            314,
            "5 min from A. Slower than usual (20 s to 40 s): it may have stopped.",
            Weight.NEUTRAL,
        ),
        (29, "15 s from A. Quicker than usual (20 s to 40 s).", Weight.NEUTRAL),
        (13, "Seen at B 1 s before it left A. Quicker than usual (20 s to 40 s).", Weight.AGAINST),
    ],
)
def test_travel_time_is_set_against_the_usual(after_s, text, weight):
    assert evidence(propose(followed(), 1, "b", after_s, A_TO_B))["Travel time"] == (text, weight)


def test_a_hit_before_the_click_is_timed_to_the_next_sighting():
    trajectory = propose(followed("b", 40), 1, "a", 10, replace(A_TO_B, from_history=False))
    assert evidence(trajectory, UNCHECKED)["Travel time"][0] == (
        "26 s to B. Within the usual time (20 s to 40 s, estimated from distance). "
        "A clock here is unchecked."
    )


@pytest.mark.parametrize("camera", "ab")
def test_a_clock_set_from_hits_gives_them_no_support(camera):
    clocks = CHECKED | {camera: Clock(camera, method=ClockMethod.FROM_HITS)}
    text, weight = evidence(propose(followed(), 1, "b", 40, A_TO_B), clocks)["Travel time"]
    assert ("no support" in text, "usual" in text, weight) == (True, False, Weight.NEUTRAL)
    assert "Nor is its being proposed" in text


def test_an_estimate_that_both_cameras_share_leaves_the_time_between_them_as_recorded():
    clocks = {c: Clock(c, offset_s=420, method=ClockMethod.FROM_HITS) for c in "ab"}
    assert evidence(propose(followed(), 1, "b", 40, A_TO_B), clocks)["Travel time"][1] is Weight.FOR


def test_a_hit_reached_through_a_rejected_one_is_flagged_and_timed_from_the_last_that_stands():
    trajectory = propose(followed(), 1, "b", 40, A_TO_B)
    propose(trajectory, 2, "c", 70, UsualTravel("b", "c", 20, 40, True), via=(1,))
    reviewed(trajectory, 1, ReviewState.REJECTED)
    assert evidence(trajectory)["Travel time"][0] == "56 s from A. Not compared with a usual time."
    assert concerns(trajectory) == {2: [Kind.RESTS_ON_REJECTED]}


@pytest.mark.parametrize(
    ("first", "this", "words", "weight"),
    [
        ("AB12CDE", "AB12CDE", "Reads AB12CDE, as in the first", Weight.FOR),
        ("AB12CDE", "AB12CDX", "a misreading, or a similar plate", Weight.NEUTRAL),
        ("AB12CDE", "XY99{0}", "Reads XY99{0}, but AB12CDE", Weight.AGAINST),
        ("AB12CDE", None, "Not read here", Weight.NEUTRAL),
        (None, None, "Not read in either", Weight.NEUTRAL),
    ],
)
def test_plates_are_compared_in_words(first, this, words, weight):
    trajectory = propose(followed(plate=Plate(first, 0.9)), 1, "b", 40, plate=Plate(this, 0.9))
    text, found = evidence(trajectory)["Plate"]
    assert (words in text, found) == (True, weight)
    assert concerns(trajectory) == ({1: [Kind.DIFFERENT_PLATES]} if weight == "against" else {})


def test_a_likeness_is_no_certainty_and_poor_light_is_said():
    found = evidence(propose(followed(), 1, "b", 40, likelihood_ratio=500, light=Light.INFRARED))
    assert found["Appearance"][0] == (
        "Looks very alike (similarity 0.80). Another vehicle can look as alike."
    )
    assert "no colour" in found["Light"][0]


def test_a_sighting_added_by_hand_claims_no_similarity():
    trajectory = followed()
    trajectory.apply(HitAdded(1, weighed(-1, "b", 40).candidate, b"", "ana", NINE_S))
    assert "did not compare" in evidence(trajectory)["Appearance"][0]


@pytest.mark.parametrize(
    ("after_s", "kinds"), [(60, None), (20, [Kind.IMPOSSIBLE_SPEED]), (11, [Kind.TWO_PLACES])]
)
def test_1200_metres_take_time(after_s, kinds):
    assert concerns(propose(followed(), 1, "e", after_s)).get(1) == kinds


def test_a_doubtful_clock_near_views_and_a_rejection_each_excuse_a_speed():
    trajectory = propose(followed(), 1, "e", 11)
    assert concerns(trajectory, clocks=CHECKED | {"e": Clock("e", uncertainty_s=60)}) == {}
    near = [replace(camera, longitude=camera.longitude / 20) for camera in FILMED_MAP.cameras]
    assert concerns(trajectory, site_map=replace(FILMED_MAP, cameras=tuple(near))) == {}
    [[concern]] = concerns_about(trajectory, [], FILMED_MAP, UNCHECKED).values()
    assert concern.text == (
        "Also in view at A at 09:00:10, 1,202 m away. An unchecked clock may be the cause."
    )
    assert concerns(reviewed(trajectory, 1, ReviewState.REJECTED)) == {}


@pytest.mark.parametrize(("camera", "kinds"), [("b", None), ("d", [Kind.TWO_PLACES])])
def test_without_positions_only_linked_views_may_show_it_at_once(camera, kinds):
    assert concerns(propose(followed(), 1, camera, 10), site_map=SITE_MAP).get(1) == kinds


def test_two_vehicles_in_one_frame_are_not_both_it():
    other = replace(sighting("b", 40), box=Box(300, 20, 400, 80))
    trajectory = propose(propose(followed(), 1, "b", 40), 2, "b", 40, sighting=other, path=(other,))
    assert concerns(trajectory) == {1: [Kind.TWO_PLACES], 2: [Kind.TWO_PLACES]}


def test_a_sighting_on_two_routes_is_flagged_unless_they_are_one_vehicle():
    first = propose(followed(), 1, "b", 40)
    assert concerns(first, propose(followed("c", 5, id_=2), 7, "b", 41)) == {
        1: [Kind.CLAIMED_TWICE]
    }
    assert concerns(first, propose(followed("c", 5, id_=2), 7, "b", 90)) == {}
    assert concerns(first, propose(followed(id_=2), 7, "b", 41)) == {}  # from the same click
    from_the_hit = followed("b", 40, id_=2)
    assert concerns(first, from_the_hit) == {1: [Kind.CLAIMED_TWICE]}
    assert concerns(reviewed(first, 1, ReviewState.CONFIRMED), from_the_hit) == {}


@pytest.mark.parametrize(
    ("text", "seconds"),
    [("0", 0), ("1,5", 1.5), ("7m30s", 450), ("7 Minutes", 420), ("1:00:02.5", 3602.5)],
)
def test_a_length_is_read_as_people_write_it(text, seconds):
    assert parse_duration(text) == seconds


@pytest.mark.parametrize("seconds", [0, 0.4, 42, 423, 3600, 86_401, 26 * 365 * 86_400 + 61])
def test_a_length_reads_back_as_it_was_written(seconds):
    assert parse_duration(duration(seconds)) == seconds


@pytest.mark.parametrize("text", ["", "7:30", "1h30", "-5", "1,500", "7 30", "nan", "soon"])
def test_a_length_that_could_mean_two_things_is_refused(text):
    with pytest.raises(TracerError, match="not a length of time"):
        parse_duration(text)


@pytest.mark.parametrize("after_s", [-40, 60])
def test_a_proposal_timed_by_a_clock_from_hits_is_flagged_until_it_is_reviewed(after_s):
    clocks = CHECKED | {"a": Clock("a", method=ClockMethod.FROM_HITS)}
    trajectory = propose(propose(followed(), 1, "b", after_s), 2, "c", 2 * after_s, via=(1,))
    assert concerns(trajectory) == {}
    assert concerns(trajectory, clocks=clocks) == {1: [Kind.ESTIMATED_CLOCK]}
    assert concerns(reviewed(trajectory, 1, ReviewState.CONFIRMED), clocks=clocks) == {}
