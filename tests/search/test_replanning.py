import pytest

from tests.search.street import START_S, Pass, Street, drive, road, town
from tracer_core.model.clock import Clock, ClockMethod
from tracer_core.model.events import Candidate, HitProposed, Outcome, Sighting
from tracer_core.model.review import HitAdded, Review, ReviewState, Undo

FORK = town(
    {"a": (0, 0), "b": (150, 0), "c": (300, 0), "x": (0, 150), "y": (0, 300)},
    "ab bc ax xy",
    two_way=False,
)
TRUE = [Pass("a", 0, 4), *drive("bc", start_s=24, ratio=40)]
TWIN = drive("xy", start_s=16, who="twin")


def decide(trajectory, hit, state):
    trajectory.apply(Review(1, hit.candidate.id, state, "analyst", START_S))


def standing(street, trajectory):
    hits = (hit for hit in trajectory.hits if hit.state is not ReviewState.REJECTED)
    return [street.pass_of(hit.candidate.sighting) for hit in hits]


@pytest.fixture
def derailed():
    street = Street(FORK, TRUE + TWIN)
    trajectory = street.follow(backward=False)
    assert street.passes_hit(trajectory) == TWIN
    return street, trajectory


def test_a_rejection_marks_what_followed_and_a_new_plan_finds_the_true_route(derailed):
    street, trajectory = derailed
    decide(trajectory, trajectory.hits[0], ReviewState.REJECTED)
    assert [hit.rests_on_rejected for hit in trajectory.hits] == [False, True]
    street.go_on(trajectory)
    assert standing(street, trajectory) == TRUE[1:]
    assert len(set(street.examined)) == len(street.examined)


def test_a_confirmed_hit_outlives_the_rejection_of_the_one_that_led_to_it(derailed):
    street, trajectory = derailed
    first, second = trajectory.hits
    decide(trajectory, second, ReviewState.CONFIRMED)
    decide(trajectory, first, ReviewState.REJECTED)
    street.go_on(trajectory)
    kept = next(hit for hit in trajectory.hits if hit.candidate.id == second.candidate.id)
    assert (kept.state, kept.rests_on_rejected) == (ReviewState.CONFIRMED, True)
    assert kept.candidate.sighting == second.candidate.sighting


def test_undoing_a_rejection_brings_the_first_route_back(derailed):
    street, trajectory = derailed
    decide(trajectory, trajectory.hits[0], ReviewState.REJECTED)
    street.go_on(trajectory)
    trajectory.apply(Undo(1, 0, "analyst", START_S))
    assert street.passes_hit(street.go_on(trajectory)) == TWIN


def test_choosing_a_runner_up_goes_on_from_it():
    true, twin = drive("bc", start_s=16, ratio=8), drive("xy", start_s=16, who="similar")
    street = Street(FORK, [Pass("a", 0, 4), *true, *twin])
    trajectory = street.follow(backward=False)
    hit = trajectory.hits[0]
    assert street.pass_of(hit.candidate.sighting) == twin[0]
    other = trajectory.candidates[hit.runners_up[0].candidate]
    trajectory.apply(HitAdded(1, other, b"", "analyst", START_S, replaces=hit.candidate.id))
    assert standing(street, street.go_on(trajectory)) == true


def test_a_sighting_added_far_ahead_is_joined_to_the_route_and_followed_on():
    route = drive("abcdefghij")
    street = Street(road("abcdefghij"), route)
    from_start = street.follow(forward=False)
    moment = street.locate("i", START_S + route[8].enter_s + 1)
    sighting = Sighting(moment, route[8].box(moment.pts / 10))
    added = Candidate(-1, sighting, (sighting,), 0.0, 1.0)
    from_start.apply(HitAdded(1, added, b"", "analyst", START_S))
    assert street.passes_hit(street.go_on(from_start, forward=True)) == route[1:]


def test_asking_waits_at_a_doubtful_hit_and_not_at_a_clear_one():
    rival = Pass("b", 17, 21, "twin", lane=1)
    route = drive("abcd")
    street = Street(road("abcd"), [*route, rival])
    trajectory = street.follow(backward=False, ask=True)
    assert trajectory.ended.outcome is Outcome.WAITING
    [hit] = trajectory.hits
    decide(trajectory, hit, ReviewState.CONFIRMED)
    street.go_on(trajectory)
    assert trajectory.ended.outcome is Outcome.DONE
    assert street.passes_hit(trajectory)[1:] == route[2:]


@pytest.mark.parametrize(("clicked", "waits_at"), [(0, "c"), (2, "b")])
def test_asking_waits_at_a_clear_hit_that_a_clock_from_hits_timed(clicked, waits_at):
    clocks = {"c": Clock("c", method=ClockMethod.FROM_HITS)}
    street = Street(road("abc"), drive("abc"), clocks=clocks)
    trajectory = street.follow(clicked, ask=True)
    assert trajectory.ended.outcome is Outcome.WAITING
    *_, newest = (each for each in trajectory.events if isinstance(each, HitProposed))
    assert newest.choice.probability > 0.9
    assert trajectory.candidates[newest.choice.candidate].sighting.moment.camera == waits_at


@pytest.mark.parametrize("off_s", [420, -420, 3600, -8 * 3600 + 40])
def test_doubting_clocks_finds_the_vehicle_at_a_recorder_that_is_off(off_s):
    late = Pass("b", 16 + off_s, 20 + off_s)
    footage = {"b": [(off_s - 600, off_s + 600)]}
    street = Street(road("ab"), [Pass("a", 0, 4), late], footage)
    trajectory = street.follow(backward=False)
    assert trajectory.hits == []
    street.go_on(trajectory, doubt_clocks=("b",))
    assert street.passes_hit(trajectory) == [late]
    assert "only if a clock is off" in trajectory.ended.reason
    assert trajectory.hits[0].usual.most_s < 120


def test_a_checked_clock_is_not_doubted():
    street = Street(road("abc"), [Pass("a", 0, 4), Pass("b", 436, 440)])
    trajectory = street.follow(backward=False)
    assert street.go_on(trajectory, doubt_clocks=("c",)).hits == []


def test_a_hit_knows_the_usual_time_for_its_move():
    street = Street(road("ab", apart_m=600), drive("ab", travel_s=50))
    usual = street.follow(backward=False).hits[0].usual
    assert (usual.source, usual.target, usual.from_history) == ("a", "b", False)
    assert 15 < usual.least_s < 50 < usual.most_s < 200
