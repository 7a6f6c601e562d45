import threading
from itertools import islice, pairwise

import pytest

from tests.search.street import START_S, Pass, Street, drive, road
from tracer_core.model.control import SearchControl
from tracer_core.model.errors import DamagedFootage, TracerError
from tracer_core.model.events import HitProposed, Outcome, RoundDone, SearchEnded, Unreadable
from tracer_core.model.recording import Span
from tracer_core.model.review import Review, ReviewState
from tracer_core.model.trajectory import Trajectory


def test_keep_looking_finds_a_vehicle_that_stopped_out_of_view_and_repeats_no_frame():
    route = drive("ab") + drive("cd", start_s=400)
    street = Street(road(), route)
    trajectory = street.follow(backward=False)
    assert street.passes_hit(trajectory) == route[1:2]
    street.go_on(trajectory, patience=1)
    assert street.passes_hit(trajectory) == route[1:]
    assert len(set(street.examined)) == len(street.examined) == trajectory.frames_examined
    assert [done.number for done in trajectory.rounds] == list(range(1, len(trajectory.rounds) + 1))


def test_a_sweep_leaves_no_gap_over_a_second():
    street = Street(road("ab"), [Pass("a", 0, 4)])
    trajectory = street.follow(backward=False)
    times_s = sorted(m.time_s - START_S for m in street.examined if m.camera == "b")
    assert max(later - earlier for earlier, later in pairwise(times_s)) > 2
    street.go_on(trajectory, sweep=True)
    times_s = sorted(m.time_s - START_S for m in street.examined if m.camera == "b")
    assert times_s[0] < 6
    assert times_s[-1] > 120
    assert max(later - earlier for earlier, later in pairwise(times_s) if later < 120) <= 1.01
    assert "swept" in trajectory.ended.reason


def test_a_stopped_search_keeps_its_hits_and_goes_on_to_the_same_route():
    route = drive("abcde")
    street, control = Street(road(), route), SearchControl()
    events = street.events(control=control)
    trajectory = Trajectory(next(events))
    for event in events:
        trajectory.apply(event)
        if isinstance(event, HitProposed):
            control.stop()
    assert trajectory.ended.outcome is Outcome.CANCELLED
    assert street.passes_hit(trajectory) == route[1:2]
    assert street.passes_hit(street.go_on(trajectory)) == route[1:]
    assert len(set(street.examined)) == len(street.examined)


def test_a_paused_search_examines_nothing_until_it_steps_or_resumes():
    street, control = Street(road(), drive("abc")), SearchControl()
    events = street.events(control=control)
    assert isinstance(list(islice(events, 2))[-1], RoundDone)
    control.pause()
    rounds, stepped = [], threading.Event()

    def read():
        for event in events:
            if isinstance(event, RoundDone):
                rounds.append(event)
                stepped.set()

    reader = threading.Thread(target=read)
    reader.start()
    assert not stepped.wait(0.2)
    control.step()
    assert stepped.wait(10)
    reader.join(0.2)
    assert len(rounds) == 1
    control.resume()
    reader.join(30)
    assert len(rounds) > 5


@pytest.mark.parametrize("error", [TracerError("The drive is gone."), ZeroDivisionError("gone")])
def test_a_failure_ends_the_stream_with_its_reason(error, monkeypatch):
    street = Street(road(), drive("abc"))
    examine = street.examine

    def failing(moments):
        if any(moment.camera == "c" and moment.pts > 300 for moment in moments):
            raise error
        return examine(moments)

    monkeypatch.setattr(street, "examine", failing)
    *_, last = street.events()
    assert isinstance(last, SearchEnded)
    assert last.outcome is Outcome.FAILED
    assert "gone" in last.reason


@pytest.mark.parametrize("events_seen", range(2, 40, 3))
def test_a_search_killed_at_any_event_goes_on_to_the_whole_route(events_seen):
    route = [Pass("a", 0, 4), Pass("b", 17.3, 18.2), Pass("c", 28, 40, wait_s=8), Pass("d", 52, 56)]
    street = Street(road("abcd"), route)
    started, *later = islice(street.events(), events_seen)
    assert street.passes_hit(street.go_on(Trajectory(started, later))) == route[1:]


def test_going_on_after_a_rejection_finds_the_other_vehicle_and_not_the_rejected_one():
    true, twin = Pass("b", 23, 27), Pass("b", 16, 20, "twin", lane=1)
    street = Street(road("ab"), [Pass("a", 0, 4), twin, true])
    trajectory = street.follow(backward=False)
    assert street.passes_hit(trajectory) == [twin]
    rejected = trajectory.hits[0].candidate.id
    trajectory.apply(Review(1, rejected, ReviewState.REJECTED, "analyst", START_S))
    street.go_on(trajectory)
    assert street.passes_hit(trajectory) == [twin, true]
    assert [hit.state for hit in trajectory.hits] == [ReviewState.REJECTED, ReviewState.PROPOSED]


def test_a_damaged_stretch_is_no_footage_and_the_search_goes_on_past_it(monkeypatch):
    route, damaged = drive("abcd"), Span(START_S + 10, START_S + 60)
    street = Street(road("abcd"), route)
    examine = street.examine

    def failing(moments):
        if any(m.camera == "b" and damaged.start_s <= m.time_s < damaged.end_s for m in moments):
            raise DamagedFootage("It is damaged.", "b", 0, damaged)
        return examine(moments)

    monkeypatch.setattr(street, "examine", failing)
    trajectory = street.follow(backward=False)
    assert street.passes_hit(trajectory) == route[2:]
    assert trajectory.ended.unreadable == (Unreadable("b", damaged, "It is damaged."),)
    assert "footage of B could not be read" in trajectory.ended.reason
    assert "b" in [wanted.camera for wanted in trajectory.ended.wanted]
