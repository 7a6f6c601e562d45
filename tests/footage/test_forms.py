"""Every form of video gives exactly the frame that was on screen."""

import cv2
import numpy as np
import pytest

from tests.footage.forms import FORMS, SIZE, START_S, recording_of, site_of_forms, site_with
from tests.videos import number_in, numbered_picture
from tracer_core.model.errors import TracerError
from tracer_core.model.times import format_time
from tracer_core.site.playback import Playback
from tracer_core.workflow.stills import save_frame


@pytest.fixture
def site(tmp_path_factory):
    return site_of_forms(tmp_path_factory.getbasetemp())


@pytest.mark.parametrize("name", FORMS)
def test_playback_gives_the_right_frame_at_200_times_forward_and_backward(site, name):
    times_s = FORMS[name].seeded_times_s()
    for order in (times_s, times_s[::-1]):
        with Playback(site) as playback:
            moments = [playback.locate(name, START_S + after_s) for after_s in order]
            read = {moment: playback.read(moment) for moment in dict.fromkeys(moments) if moment}
        numbers = [moment and number_in(read[moment]) for moment in moments]
        assert numbers == [FORMS[name].shown_at(after_s) for after_s in order]
        assert {picture.shape[1::-1] for picture in read.values()} == {SIZE}


@pytest.mark.parametrize("name", FORMS)
def test_the_saved_frame_is_the_right_one(site, tmp_path, name):
    for after_s in FORMS[name].sampled_times_s():
        expected, out = FORMS[name].shown_at(after_s), tmp_path / "frame.png"
        if expected is None:
            with pytest.raises(TracerError, match="no footage at"):
                save_frame(site, name, START_S + after_s, out)
        else:
            save_frame(site, name, START_S + after_s, out)
            assert number_in(cv2.imread(str(out))) == expected


@pytest.mark.parametrize(("name", "after_s"), [("dav motion only", 9.55), ("hevc open GOP", 2.25)])
def test_the_command_saves_it_too(site, tracer_program, tmp_path, name, after_s):
    out = tmp_path / "frame.png"
    tracer_program.output("frame", site.folder, name, format_time(START_S + after_s, "UTC"), out)
    assert number_in(cv2.imread(str(out))) == int(after_s * 10)


@pytest.mark.parametrize(
    "name", ["rotated", "wide pixels", "tall pixels", "interlaced", "ts change of size"]
)
def test_the_picture_is_upright_in_proportion_and_of_one_instant(site, name):
    with Playback(site) as playback:
        _, picture = playback.frame_at(name, START_S + 3.75)
    assert np.abs(picture.astype(int) - numbered_picture(37)).mean() < 12


@pytest.mark.shared_data
def test_an_ip_cameras_own_file_plays_with_its_own_timing(shared_data, tmp_path):
    """Its name says 14 s. The chunks in it are stamped 80 ms apart."""
    path = shared_data / "recorder_exports" / "A231130_171422_171436.265"
    recording = recording_of(1, "yard", path, length_s=99)
    assert (recording.width, recording.height, recording.duration_s) == (2560, 1920, 14.0)
    with Playback(site_with(tmp_path / "site", [recording])) as playback:
        times_s, _ = playback.frames_between("yard", START_S, START_S + 99)
        assert times_s - START_S == pytest.approx(np.arange(175) * 0.08, abs=1e-5)
        night, later = (playback.frame_at("yard", START_S + at_s)[1] for at_s in (0, 9.2))
    assert later.mean() > 2 * night.mean()
