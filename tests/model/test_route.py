from tracer_core.model.recording import Span
from tracer_core.model.route import clip_span


def test_a_clip_of_a_vehicle_followed_through_one_frame_still_shows_it_pass():
    assert clip_span(50, Span(50, 50), 5) == Span(48, 52)
    assert clip_span(50, Span(50, 50), 5, masked=True) == Span(49, 51)


def test_a_clip_covers_a_passage_but_not_all_of_a_long_stay():
    assert clip_span(50, Span(47, 900), 5) == Span(46, 55)
