import pytest

from tracer_core.model.coverage import Covered, coverage_of
from tracer_core.model.events import (
    Belief,
    Outcome,
    Probe,
    Query,
    RoundDone,
    SearchEnded,
    SearchStarted,
    Sighting,
    Unreadable,
)
from tracer_core.model.picture import Box
from tracer_core.model.recording import Moment, Span
from tracer_core.model.review import Watched
from tracer_core.model.trajectory import Trajectory


def coverage(times_s, footage, watched=(), unreadable=()):
    """Of camera b, in a period that the probes of camera a stretch from 0 to 200 s."""
    moments = [Moment("a", 1, 0, 199.5), *(Moment("b", 2, 0, time_s) for time_s in times_s)]
    query = Query(1, "", Sighting(Moment("a", 1, 0, 0), Box(0, 0, 9, 9)), "belief", 0, 1, "")
    round_ = RoundDone(1, 1, "", tuple(Probe(m, (), ()) for m in moments), Belief((), 0, 1), 0)
    viewings = [Watched(1, "b", span, "analyst", 0) for span in watched]
    lost = tuple(Unreadable("b", span, "Damaged") for span in unreadable)
    ended = SearchEnded(Outcome.DONE, "", 0, 0, unreadable=lost)
    trajectory = Trajectory(SearchStarted(query), [round_, round_, *viewings, ended])
    return coverage_of(trajectory, {"b": footage}).cameras[0]


def test_the_period_is_split_into_the_five_states():
    camera = coverage([10, 20, 45, *range(100, 121)], [Span(0, 180)], [Span(150, 190)])
    assert [(each.state, round(each.span.end_s)) for each in camera.stretches] == [
        (Covered.NOT_EXAMINED, 10),
        (Covered.SAMPLED, 45),
        (Covered.NOT_EXAMINED, 100),
        (Covered.SWEPT, 120),
        (Covered.NOT_EXAMINED, 150),
        (Covered.WATCHED, 180),
        (Covered.NO_FOOTAGE, 200),
    ]
    assert sum(map(camera.seconds, Covered)) == pytest.approx(200)
    assert (camera.sampled_frames, camera.longest_gap_s) == (3, 55)


def test_a_burst_of_frames_is_a_sample_whose_gap_counts_the_footage_around_it():
    camera = coverage([50, 50.5, 51, 51.5], [Span(0, 200)])
    assert camera.seconds(Covered.SWEPT) == 0
    assert (camera.sampled_frames, camera.longest_gap_s) == (4, 148.5)


def test_footage_that_could_not_be_read_counts_as_none():
    camera = coverage([10, 30], [Span(0, 200)], unreadable=[Span(12, 28)])
    assert camera.seconds(Covered.NO_FOOTAGE) == 16


def test_a_break_in_the_footage_is_not_sampled():
    camera = coverage([10, 30], [Span(0, 12), Span(28, 33)])
    assert camera.seconds(Covered.SAMPLED) == pytest.approx(4.1)
    assert camera.longest_gap_s == 10
