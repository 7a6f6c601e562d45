import gc
import random
import sys
from fractions import Fraction
from itertools import accumulate

import av
import numpy as np
import pytest

from tests.videos import number_in, numbered_picture, write_video
from tracer_core.footage import decoding
from tracer_core.footage.header import read_header
from tracer_core.footage.packets import packet_index
from tracer_core.footage.reader import VideoReader
from tracer_core.model.errors import TracerError

EVEN = list(range(45))
UNEVEN = list(accumulate(random.Random(1).choices([1, 1, 2, 7], k=44), initial=0))
FORMS = {
    "no B-frames": (EVEN, {"b_frames": 0}),
    "B-frames": (EVEN, {"b_frames": 3}),
    "open GOP": (EVEN, {"b_frames": 3, "open_gop": True, "keyframe_every": 12}),
    "29.97 frames a second": (EVEN, {"rate": Fraction(30000, 1001)}),
    "variable rate": (UNEVEN, {"b_frames": 0}),
    "variable rate and B-frames": (UNEVEN, {}),
    "late first timestamp": ([tick + 70 for tick in EVEN], {}),
    "MPEG-4": (EVEN, {"codec": "mpeg4", "keyframe_every": 7}),
}
# AVI stores neither a start time nor when a reordered frame is shown.
BEYOND_AVI = ("late first timestamp", "variable rate and B-frames")
CASES = [
    pytest.param(suffix, ticks, options, id=f"{suffix}, {form}")
    for suffix in ("mp4", "mkv", "avi", "mov", "ts")
    for form, (ticks, options) in FORMS.items()
    if suffix != "avi" or form not in BEYOND_AVI
] + [
    pytest.param("mp4", EVEN, {"codec": "libx265", "open_gop": True}, id="HEVC"),
    pytest.param("avi", EVEN, {"codec": "mjpeg", "b_frames": 0}, id="MJPEG"),
    pytest.param(
        "mp4", EVEN, {"container_options": {"movflags": "frag_keyframe+empty_moov"}}, id="fragments"
    ),
]


def read_numbers(path, order, **options):
    index, reader = packet_index(path), VideoReader(path, **options)
    try:
        return [number_in(reader.read(int(index.pts[number]))) for number in order]
    finally:
        reader.close()


@pytest.fixture
def decoded(monkeypatch):
    """Grows by one for each packet that reaches a decoder."""
    packets, decode = [], decoding.decode_packet
    monkeypatch.setattr(decoding, "decode_packet", lambda p: packets.append(1) or decode(p))
    return packets


@pytest.mark.parametrize(("suffix", "ticks", "options"), CASES)
def test_every_frame_has_its_own_time_and_picture(tmp_path, suffix, ticks, options):
    path = write_video(tmp_path / f"clip.{suffix}", ticks, **options)
    times_s = [float((tick - ticks[0]) / options.get("rate", 10)) for tick in ticks]
    index = packet_index(path)
    assert index.offsets_s == pytest.approx(times_s, abs=0.001)
    assert read_header(path).duration_s == pytest.approx(index.duration_s)
    assert index.duration_s > times_s[-1]
    order = EVEN + EVEN[::-1] + random.Random(2).sample(EVEN, len(EVEN))
    assert read_numbers(path, order) == order


def test_frames_that_an_edit_list_hides_are_not_footage(tmp_path):
    path = write_video(tmp_path / "trimmed.mp4", range(-4, 26))
    assert read_header(path).duration_s == pytest.approx(2.6)
    assert read_numbers(path, [25, 0, 6, 5]) == [29, 4, 10, 9]


def test_a_stream_that_starts_between_keyframes_begins_at_the_first_whole_frame(tmp_path):
    path = tmp_path / "joined late.ts"
    with av.open(write_video(tmp_path / "whole.ts")) as whole, av.open(path, "w") as cut:
        stream = cut.add_stream_from_template(whole.streams.video[0])
        for packet in list(whole.demux())[4:-1]:
            packet.stream = stream
            cut.mux(packet)
    assert read_header(path).duration_s == pytest.approx(2.0)
    assert read_numbers(path, [19, 0]) == [29, 10]


@pytest.mark.parametrize("suffix", ["mp4", "mkv", "avi", "ts"])
def test_a_cut_off_file_is_as_long_as_the_frames_it_still_holds(tmp_path, suffix):
    options = {"movflags": "faststart"} if suffix == "mp4" else {}
    whole = write_video(tmp_path / f"whole.{suffix}", 300, b_frames=0, container_options=options)
    path = tmp_path / f"cut.{suffix}"
    path.write_bytes(whole.read_bytes()[: whole.stat().st_size * 2 // 3])
    frames = round(read_header(path).duration_s * 10)
    assert 100 < frames < 280
    assert read_numbers(path, [frames - 1, 0]) == [frames - 1, 0]


@pytest.mark.parametrize("rotation_deg", [90, 180, -90])
def test_pictures_are_turned_as_the_file_asks(tmp_path, rotation_deg):
    path = write_video(tmp_path / "phone.mp4", 3, rotation_deg=rotation_deg)
    reader = VideoReader(path)
    picture = reader.read(int(packet_index(path).pts[2]))
    reader.close()
    header = read_header(path)
    assert picture.shape == (header.height, header.width, 3)
    assert picture.flags.c_contiguous
    anticlockwise = np.rot90(numbered_picture(2), rotation_deg // 90)
    assert np.abs(picture.astype(int) - anticlockwise).mean() < 8


@pytest.mark.parametrize("order", [range(30), range(29, -1, -1)], ids=["forward", "backward"])
def test_playing_decodes_each_packet_once(tmp_path, decoded, order):
    path = write_video(tmp_path / "clip.mp4", b_frames=0)
    assert read_numbers(path, order) == list(order)
    assert len(decoded) == 30


def test_kept_frames_stay_within_their_memory(tmp_path, decoded):
    path = write_video(tmp_path / "clip.mp4", b_frames=0)
    assert read_numbers(path, [9, 9, 0], kept_frame_bytes=1) == [9, 9, 0]
    assert len(decoded) == 11


def test_a_damaged_frame_is_an_error_and_later_frames_still_play(tmp_path):
    path = write_video(tmp_path / "clip.mp4", b_frames=0)
    with av.open(path) as video:
        packet = list(video.demux())[14]
    with path.open("r+b") as file:
        file.seek(packet.pos)
        file.write(b"\xff" * packet.size)
    index, reader = packet_index(path), VideoReader(path)
    with pytest.raises(TracerError, match=r"clip\.mp4.*damaged from 1\.4 s to 2\.0 s"):
        reader.read(int(index.pts[14]))
    with pytest.raises(TracerError, match=r"damaged from 1\.3 s to 2\.0 s"):
        reader.refuse_lost(int(index.pts[13]))
    assert number_in(reader.read(int(index.pts[21]))) == 21
    reader.close()


def test_a_replaced_file_is_indexed_again(tmp_path):
    path = write_video(tmp_path / "clip.mp4", 5)
    assert packet_index(path) is packet_index(path)
    assert len(packet_index(write_video(path, 20)).pts) == 20


def test_decoding_loses_no_references_to_none(tmp_path):
    """A PyAV that does would abort the window on Python 3.11, a few thousand frames later."""
    path = write_video(tmp_path / "clip.mp4", 200)
    gc.collect()
    before = sys.getrefcount(None)
    read_numbers(path, range(200))
    assert sys.getrefcount(None) > before - 100
