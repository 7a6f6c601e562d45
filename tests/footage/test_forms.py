"""Every form of video gives exactly the frame that was on screen."""

import random

import pytest

from tests.footage.forms import FORMS, START_S, recording_of, site_with, write_form
from tests.videos import number_in
from tracer_core.site.playback import Playback


def site_of(folder, name):
    return site_with(folder / "site", [recording_of(1, "gate", write_form(folder, name))])


@pytest.mark.parametrize("name", FORMS)
def test_the_right_frame_at_200_times_forward_backward_and_shuffled(tmp_path, name):
    form, site = FORMS[name], site_of(tmp_path, name)
    times_s = form.seeded_times_s()
    for order in (times_s, times_s[::-1], random.Random(3).sample(times_s, len(times_s))):
        with Playback(site) as playback:
            moments = [playback.locate("gate", START_S + after_s) for after_s in order]
            pictures = [moment and playback.read(moment) for moment in moments]
        numbers = [None if each is None else number_in(each) for each in pictures]
        assert numbers == [form.shown_at(after_s) for after_s in order]
        assert {each.shape[1::-1] for each in pictures if each is not None} == {form.size}
