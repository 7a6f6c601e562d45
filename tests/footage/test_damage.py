"""Damage is no footage: never a made-up picture, a frozen one, a crash or a hang."""

import random
from contextlib import suppress

import av
import numpy as np
import pytest

from tests.footage.forms import (
    FORMS,
    GRAINY,
    HEVC,
    START_S,
    clip,
    recording_of,
    site_of_forms,
    site_with,
)
from tests.footage.recorders import dav_bytes, packets_of
from tests.videos import number_in
from tracer_core.footage.header import read_header
from tracer_core.model.errors import DamagedFootage, TracerError
from tracer_core.model.recording import Span
from tracer_core.site.playback import Playback
from tracer_core.site.store import Site
from tracer_core.workflow.stills import save_frame

SECTOR = 512
FUZZED = {
    "b.mp4": {"container_options": {"movflags": "faststart"}},
    "hevc.mp4": {"container_options": {"movflags": "faststart"}, **HEVC},
    "b.mkv": {},
    "b.avi": {},
    "b.ts": {},
    "p.mpg": {"container": "vob", "b_frames": 0},
    "p.dav": {"b_frames": 0},
}


def grainy_clip(path, **options):
    if path.suffix != ".dav":
        return clip(path, **GRAINY, **options)
    raw = clip(path.with_suffix(".h264"), **GRAINY, **options)
    path.write_bytes(dav_bytes(raw, range(0, 5000, 100)))
    return path


def site_of_copies(folder, suffix, contents):
    """A camera for each that can be imported at all."""
    recordings = []
    for number, content in enumerate(contents):
        (path := folder / f"{number}{suffix}").write_bytes(content)
        with suppress(TracerError):
            recordings.append(recording_of(number + 1, str(number), path))
    return site_with(folder / "site", recordings)


def each_tenth(playback, camera):
    found = (playback.frame_at(camera, START_S + tenth / 10 + 0.05) for tenth in range(50))
    return {tenth: each[1] for tenth, each in enumerate(found) if each}


def overwritten(data, at, patch):
    return (data[:at] + patch + data[at + len(patch) :])[: len(data)]


@pytest.mark.parametrize("name", FUZZED)
def test_cuts_and_blank_sectors_leave_only_frames_identical_to_the_whole_files(tmp_path, name):
    path, seeded = grainy_clip(tmp_path / name, **FUZZED[name]), random.Random(name)
    data = path.read_bytes()
    places = [seeded.randrange(len(data) // 4, len(data) * 9 // 10) for _ in range(9)]
    cut = [data[:at] for at in places[:3]]
    blanked = [overwritten(data, at, bytes(seeded.choice([1, 8]) * SECTOR)) for at in places[3:]]
    site = site_of_copies(tmp_path, path.suffix, [data, *cut, *blanked])
    with Playback(site) as playback:
        whole, *damaged = (each_tenth(playback, camera.id) for camera in site.map.cameras)
    assert [number_in(picture) for picture in whole.values()] == list(range(50))
    for number, pictures in enumerate(damaged):
        assert (5 if number < len(cut) else 20) <= len(pictures)
        assert [t for t, each in pictures.items() if not np.array_equal(each, whole[t])] == []
    assert len(damaged) == len(places)
    assert sum(len(pictures) < 50 for pictures in damaged) >= 7  # a sector may hold only padding


@pytest.mark.parametrize("name", FORMS)
def test_random_bytes_anywhere_give_frames_or_a_message(tmp_path_factory, tmp_path, name):
    """Noise can read as a valid picture or timestamp, so this cannot ask for the right frame."""
    suffix, seeded = f".{FORMS[name].suffix}", random.Random(name)
    folder = site_of_forms(tmp_path_factory.getbasetemp()).folder.parent
    data = (folder / f"{name}{suffix}").read_bytes()
    noisy = [
        overwritten(data, seeded.randrange(len(data)), seeded.randbytes(count))
        for count in (1, 16, 300)
    ]
    site = site_of_copies(tmp_path, suffix, [*noisy, data[: seeded.randrange(len(data))]])
    with Playback(site) as playback:
        for recording in site.recordings:
            with suppress(TracerError):
                played = list(playback.read_between(recording.camera, START_S, START_S + 30, 3))
                times_s = [moment.time_s for moment, _ in played]
                assert times_s == sorted(set(times_s))
                assert all(each.shape[1] == recording.width for _, each in played)


@pytest.mark.parametrize("options", [{}, HEVC], ids=["H.264", "HEVC"])
def test_what_follows_a_frame_lost_on_the_network_is_no_footage(tmp_path, options):
    path = tmp_path / "dropped.mkv"
    with (
        av.open(clip(tmp_path / "a.mkv", b_frames=0, **options)) as whole,
        av.open(path, "w") as out,
    ):
        stream = out.add_stream_from_template(whole.streams.video[0])
        for number, packet in enumerate(list(whole.demux())[:-1]):
            packet.stream = stream
            out.mux([] if number == 14 else [packet])
    with Playback(site_with(tmp_path / "site", [recording_of(1, "gate", path)])) as playback:
        list(playback.read_between("gate", START_S, START_S + 5))
        shown = {tenth: number_in(each) for tenth, each in each_tenth(playback, "gate").items()}
    assert set(range(50)) - set(shown) in (set(range(13, 20)), set(range(14, 20)))
    assert all(tenth == number for tenth, number in shown.items())


def test_a_harmless_fault_in_every_keyframe_is_not_damage(tmp_path):
    packets, _, _ = packets_of(clip(tmp_path / "a.hevc", b_frames=0, **HEVC))
    overlong_message = b"\0\0\1\x4e\1\5\x7f\xaa\x80"
    path = tmp_path / "camera.hevc"
    path.write_bytes(b"".join(overlong_message * is_key + data for data, is_key in packets))
    with Playback(site_with(tmp_path / "site", [recording_of(1, "gate", path)])) as playback:
        assert [number_in(each) for each in each_tenth(playback, "gate").values()] == [*range(50)]


def test_an_mpeg4_frame_that_only_repeats_the_last_is_not_damage(tmp_path):
    path, source = tmp_path / "still.avi", clip(tmp_path / "a.avi", codec="mpeg4", b_frames=0)
    with av.open(source) as whole, av.open(path, "w") as out:
        stream = out.add_stream_from_template(whole.streams.video[0])
        for number, original in enumerate(list(whole.demux())[:-1]):
            packet = av.Packet(b"\0\0\1\xb6\x59\x9f") if number == 19 else original
            packet.pts = packet.dts = number
            packet.stream, packet.time_base = stream, original.time_base
            out.mux(packet)
    with Playback(site_with(tmp_path / "site", [recording_of(1, "gate", path)])) as playback:
        shown = [number_in(each) for each in each_tenth(playback, "gate").values()]
    assert shown == [*range(19), 18, *range(20, 50)]


@pytest.mark.shared_data
def test_a_real_cameras_dropped_frame_is_found(shared_data):
    """In any player, the white car breaks up from 0.79 s until the keyframe at 2 s."""
    [gap] = read_header(shared_data / "clips" / "street_ozlu.mp4").gaps
    assert (gap.start_s, gap.end_s) == pytest.approx((0.75, 2.0), abs=0.05)


@pytest.fixture
def spoilt(tmp_path):
    """A sector within the frame at 1.4 s is blank, which only decoding reveals."""
    whole = grainy_clip(tmp_path / "whole.mp4", b_frames=0)
    with av.open(whole) as video:
        at = list(video.demux())[14].pos + 200
    (tmp_path / "spoilt.mp4").write_bytes(overwritten(whole.read_bytes(), at, bytes(SECTOR)))
    return recording_of(1, "gate", tmp_path / "spoilt.mp4")


def test_damage_found_on_decoding_is_raised_once_and_then_left_out_for_all(spoilt, tmp_path):
    site = site_with(tmp_path / "site", [spoilt])
    with Playback(site) as playback, Playback(site) as other:
        assert other.spans("gate") == (Span(START_S, START_S + 5),)
        with pytest.raises(DamagedFootage, match=r"'gate' has no footage.*spoilt\.mp4") as raised:
            playback.read(playback.require("gate", START_S + 1.75))
        assert (raised.value.camera, raised.value.span) == (
            "gate",
            Span(START_S + 1.4, START_S + 2),
        )
        assert other.spans("gate") == (Span(START_S, START_S + 1.4), Span(START_S + 2, START_S + 5))
        assert other.locate("gate", START_S + 1.75) is None
        after = other.step(other.require("gate", START_S + 1.3), 1)
        assert number_in(other.read(after)) == 20
    with Playback(Site.open(site.folder)) as playback:
        played = playback.read_between("gate", START_S + 1, START_S + 2.2)
        assert [number_in(picture) for _, picture in played] == [10, 11, 12, 13, 20, 21]


def test_a_damaged_frame_is_not_saved_unless_a_whole_copy_has_it(spoilt, tmp_path):
    with pytest.raises(DamagedFootage):
        save_frame(site_with(tmp_path / "one", [spoilt]), "gate", START_S + 1.5, tmp_path / "a.png")
    assert not (tmp_path / "a.png").exists()
    both = site_with(tmp_path / "two", [spoilt, recording_of(2, "gate", tmp_path / "whole.mp4")])
    assert save_frame(both, "gate", START_S + 1.5, tmp_path / "a.png").recording == 2
