import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from tests.footage.forms import recording_of, site_with
from tests.videos import number_in, numbered_picture, write_video
from tracer_core.model.clock import Clock
from tracer_core.model.errors import TracerError, UnreadableFootage
from tracer_core.model.picture import Box
from tracer_core.model.recording import Span
from tracer_core.model.times import format_time, parse_time
from tracer_core.site.create import SiteSources, create_site
from tracer_core.site.playback import Playback
from tracer_core.site.store import Site

NINE_S = 1_777_885_200  # date -u -d "2026-05-04 09:00" +%s


def record(folder, camera, second, frames=20, suffix="mp4", **options):
    """Frame numbers start at a hundred times the second in which the recording starts."""
    path = folder / "footage" / camera / f"clip_20260504_0900{second:02}.{suffix}"
    return write_video(path, frames, first_number=100 * second, **options)


def site_of(folder):
    create_site(folder / "site", SiteSources(None, footage=folder / "footage"))
    return Site.open(folder / "site")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("playback")
    for second in (0, 2, 10):
        record(folder, "gate", second)
    record(folder, "overlap", 0, frames=30)
    record(folder, "overlap", 2, frames=40)
    record(folder, "overlap", 3, frames=10)
    record(folder, "uneven", 0, frames=[0, 1, 2, 30, 31, 50])
    record(folder, "ntsc", 0, frames=60, rate=Fraction(30000, 1001))
    record(folder, "twelve", 0, frames=60, rate=12)
    (folder / "footage" / "off").mkdir()
    return site_of(folder)


@pytest.fixture
def playback(site):
    with Playback(site) as playback:
        yield playback


def shown(playback, camera, after_s):
    moment = playback.locate(camera, NINE_S + after_s)
    return moment and number_in(playback.read(moment))


def test_recordings_that_touch_make_one_span(playback):
    assert playback.spans("gate") == (Span(NINE_S, NINE_S + 4), Span(NINE_S + 10, NINE_S + 12))
    assert playback.spans("off") == ()


@pytest.mark.parametrize(
    ("after_s", "number"),
    [(-0.001, None), (0, 0), (0.299, 2), (0.3, 3), (1.999, 19), (2, 200), (4, None), (11.95, 1019)],
)
def test_the_frame_on_screen_is_the_last_to_have_begun(playback, after_s, number):
    assert shown(playback, "gate", after_s) == number


def test_a_frame_stays_on_screen_until_the_next_at_a_low_rate(playback):
    assert [shown(playback, "uneven", after_s) for after_s in (2.9, 3, 4.9, 5)] == [2, 3, 4, 5]


def test_the_later_of_two_recordings_takes_over_unless_it_lies_within_the_other(playback):
    assert [shown(playback, "overlap", after_s) for after_s in (1.9, 2, 3.5)] == [19, 200, 215]
    assert playback.spans("overlap") == (Span(NINE_S, NINE_S + 6),)
    assert len(playback.frames_between("overlap", NINE_S, NINE_S + 9)[0]) == 60


@pytest.mark.parametrize("camera", ["gate", "ntsc", "twelve", "overlap"])
def test_a_printed_time_locates_its_frame_again(playback, camera):
    moment, count = playback.require(camera, NINE_S), 0
    while moment:
        printed = format_time(moment.time_s, "Asia/Kolkata")
        assert playback.locate(camera, moment.time_s) == moment
        assert playback.locate(camera, parse_time(printed, "UTC")) == moment
        moment, count = playback.step(moment, 1), count + 1
    assert count == 60


@pytest.mark.parametrize(
    ("frames", "number"),
    [(0, 205), (-6, 19), (15, 1000), (34, 1019), (35, None), (-25, 0), (-26, None)],
)
def test_stepping_crosses_recordings_and_stops_at_the_ends(playback, frames, number):
    moment = playback.step(playback.require("gate", NINE_S + 2.5), frames)
    assert (moment and number_in(playback.read(moment))) == number


def test_frames_between_includes_its_start_and_not_its_end(playback):
    times, is_keyframe = playback.frames_between("gate", NINE_S + 3.8, NINE_S + 10.2)
    assert times - NINE_S == pytest.approx([3.8, 3.9, 10.0, 10.1], abs=1e-6)
    assert is_keyframe.tolist() == [False, False, True, False]
    assert len(playback.frames_between("gate", NINE_S + 5, NINE_S + 6)[0]) == 0
    assert len(playback.frames_between("off", NINE_S, NINE_S + 6)[0]) == 0


def test_a_time_without_footage_says_when_there_is_some(playback):
    with pytest.raises(TracerError, match=r"no footage at .*09:00:07.*from .*09:00:10.* to .*:12"):
        playback.require("gate", NINE_S + 7)
    with pytest.raises(TracerError, match="no footage at all"):
        playback.require("off", NINE_S)


def test_an_unknown_camera_lists_the_known_ones(playback):
    with pytest.raises(TracerError, match=r"no camera 'gat'.*gate, ntsc"):
        playback.locate("gat", NINE_S)


def test_wall_time_goes_through_the_clock(site):
    corrected = Site.open(site.folder)
    corrected.clocks["gate"] = Clock("gate", 2, offset_s=420)
    with Playback(corrected) as playback:
        assert shown(playback, "gate", 420.5) == 5
        assert playback.require("gate", NINE_S + 420.55).time_s == NINE_S + 420.5


def test_each_thread_reads_through_its_own_playback(site):
    def watch(_):
        with Playback(site) as playback:
            return [shown(playback, "gate", tenth / 10) for tenth in range(19, -1, -1)]

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(watch, range(4))) == [list(range(19, -1, -1))] * 4


def test_more_recordings_than_open_files_all_stay_readable(tmp_path):
    for second in range(10):
        record(tmp_path, "gate", second, frames=2)
    with Playback(site_of(tmp_path)) as playback:
        assert [shown(playback, "gate", s % 10) for s in range(20)] == [*range(0, 1000, 100)] * 2


def test_a_moved_file_is_named_and_plays_once_it_is_back(tmp_path):
    path = record(tmp_path, "gate", 0)
    with Playback(site_of(tmp_path)) as playback:
        moment = playback.require("gate", NINE_S + 1)
        moved = path.rename(tmp_path / "moved.mp4")
        assert playback.spans("gate") == (Span(NINE_S, NINE_S + 2),)
        with pytest.raises(TracerError, match=rf"{path.name}.*missing"):
            playback.read(moment)
        moved.rename(path)
        assert number_in(playback.read(moment)) == 10


def test_a_file_that_became_shorter_is_an_error_not_a_frozen_picture(tmp_path):
    path = record(tmp_path, "gate", 0)
    with Playback(site_of(tmp_path)) as playback:
        record(tmp_path, "gate", 0, frames=5)
        with pytest.raises(TracerError, match=rf"{path.name}.*changed since"):
            playback.locate("gate", NINE_S + 1.5)


def test_sites_load_without_the_slow_libraries():
    code = (
        "import sys, tracer_core.site.create, tracer_core.site.playback;"
        "print(*{'cv2', 'torch', 'scipy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == []


def test_a_drifting_clock_stretches_the_frames_times(site):
    drifting = Site.open(site.folder)
    drifting.clocks["gate"] = Clock("gate", 2, 60, drift_s_per_day=8640, anchor_s=NINE_S)
    with Playback(drifting) as playback:
        assert [shown(playback, "gate", 60 + s) for s in (1.09, 1.11, 10.9, 13.1)] == [
            9,
            10,
            None,
            1019,
        ]
        moment = playback.require("gate", NINE_S + 61.15)
        assert moment.time_s - NINE_S == pytest.approx(61.1)
        assert playback.locate("gate", moment.time_s) == moment


def test_a_short_file_fills_a_long_ones_gap_and_a_duplicate_adds_nothing(tmp_path):
    long = write_video(tmp_path / "long.mp4", [*range(20), *range(120, 140)])
    short = write_video(tmp_path / "short.mp4", 20, first_number=500)
    recordings = [recording_of(n, "gate", long, NINE_S) for n in (1, 2)]
    recordings.append(recording_of(3, "gate", short, NINE_S + 5))
    with Playback(site_with(tmp_path / "site", recordings)) as playback:
        assert [span.start_s - NINE_S for span in playback.spans("gate")] == [0, 5, 12]
        assert [shown(playback, "gate", s) for s in (1.9, 2, 5.5, 7, 12)] == [
            19,
            None,
            505,
            None,
            20,
        ]
        played = list(playback.read_between("gate", NINE_S, NINE_S + 99))
        assert [moment.recording for moment, _ in played] == [1] * 20 + [3] * 20 + [1] * 20
        assert playback.step(played[40][0], -21) == played[19][0]


def test_a_stated_gap_holds_even_where_the_file_has_frames(tmp_path):
    whole = recording_of(1, "gate", write_video(tmp_path / "a.mp4"), NINE_S)
    with Playback(
        site_with(tmp_path / "site", [replace(whole, gaps=(Span(1, 2.05),))])
    ) as playback:
        assert [shown(playback, "gate", s) for s in (0.99, 1, 2.04, 2.06)] == [9, None, None, 20]
        moment = playback.require("gate", NINE_S + 2.06)
        assert playback.locate("gate", moment.time_s) == moment


def test_a_split_screen_gives_only_the_cameras_pane(tmp_path):
    def screen(tick):
        return np.hstack([numbered_picture(tick), numbered_picture(700 + tick)])

    path = write_video(tmp_path / "two.mp4", size=(192, 64), paint=screen)
    right = replace(recording_of(1, "right", path, NINE_S), width=96, pane=Box(96, 0, 192, 64))
    with Playback(site_with(tmp_path / "site", [right])) as playback:
        moment = playback.require("right", NINE_S + 1.2)
        pictures = playback.read(moment), playback.read(moment, width_px=48)
    assert [(number_in(each), each.shape) for each in pictures] == [
        (712, (64, 96, 3)),
        (712, (32, 48, 3)),
    ]


def test_reading_in_order_at_a_rate_crosses_recordings_and_gaps(playback):
    played = playback.read_between("gate", NINE_S + 1, NINE_S + 11, per_s=2)
    assert [number_in(each) for _, each in played] == [10, 15, 200, 205, 210, 215, 1000, 1005]


def test_a_missing_recording_can_be_skipped_by_one_reader_alone(tmp_path):
    gone, _ = (record(tmp_path, "gate", second) for second in (0, 2))
    site = site_of(tmp_path)
    gone.unlink()
    with Playback(site) as playback, Playback(site) as other:
        with pytest.raises(UnreadableFootage, match="missing") as raised:
            playback.frames_between("gate", NINE_S, NINE_S + 4)
        assert (raised.value.camera, raised.value.span) == ("gate", Span(NINE_S, NINE_S + 2))
        playback.skip(raised.value)
        assert len(playback.frames_between("gate", NINE_S, NINE_S + 4)[0]) == 20
        assert playback.spans("gate") == (Span(NINE_S + 2, NINE_S + 4),)
        assert other.spans("gate") == (Span(NINE_S, NINE_S + 4),)


def test_frames_of_several_files_come_in_the_order_asked(site):
    with Playback(site) as playback:
        moments = [playback.require("gate", NINE_S + s) for s in (10.5, 0.9, 2.3, 0.2)]
        assert list(map(number_in, playback.read_all(moments))) == [1005, 9, 203, 2]


def test_a_file_that_goes_missing_among_several_is_the_one_named(tmp_path):
    _, gone = (record(tmp_path, camera, 0) for camera in ("gate", "yard"))
    with Playback(site_of(tmp_path)) as playback:
        moments = [playback.require(camera, NINE_S + 1) for camera in ("gate", "yard")]
        gone.unlink()
        with pytest.raises(UnreadableFootage) as raised:
            playback.read_all(moments)
    assert raised.value.camera == "yard"
