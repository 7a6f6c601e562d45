from datetime import UTC, datetime, timedelta, timezone

import pytest

from tests.footage.forms import FORMS, GRAINY, START_S, clip, recording_of, site_of_forms, site_with
from tests.footage.recorders import DAV_START
from tests.videos import number_in, write_video
from tracer_core.footage import header as header_module
from tracer_core.footage import scan
from tracer_core.footage.header import VIDEO_SUFFIXES, read_header, thumbnail
from tracer_core.model.errors import TracerError
from tracer_core.model.recording import Span
from tracer_core.site.playback import Playback


@pytest.fixture
def path_of(tmp_path_factory):
    site = site_of_forms(tmp_path_factory.getbasetemp())
    return lambda name: site.folder.parent / f"{name}.{FORMS[name].suffix}"


@pytest.fixture
def all_files_are_large(monkeypatch):
    monkeypatch.setattr(header_module, "WHOLE_FILE_BYTES", 0)
    monkeypatch.setattr(header_module, "_TAIL_BYTES", 20_000)


@pytest.mark.parametrize("name", FORMS)
def test_the_length_runs_to_the_end_of_the_last_frame(path_of, name):
    header = read_header(path_of(name))
    assert header.duration_s == pytest.approx(FORMS[name].ticks[-1] / 10 + 0.1, abs=0.002)
    paused = "motion only" in name or "pause" in name
    gaps = [(round(gap.start_s, 2), round(gap.end_s, 2)) for gap in header.gaps]
    assert gaps == ([(2, 9), (11, 20)] if paused else [])
    assert header.rate_assumed == (FORMS[name].suffix in ("h264", "hevc"))
    assert path_of(name).suffix in VIDEO_SUFFIXES


@pytest.mark.parametrize("suffix", ["mp4", "mkv", "avi", "ts", "mpg"])
def test_a_large_file_is_only_sampled(tmp_path, all_files_are_large, monkeypatch, suffix):
    container = "vob" if suffix == "mpg" else None
    ticks = [*range(200), *range(300, 500)]
    path = clip(tmp_path / f"long.{suffix}", ticks, b_frames=0, container=container, **GRAINY)
    read, packets = [], scan._with_bytes_skipped
    monkeypatch.setattr(
        scan, "_with_bytes_skipped", lambda *a: (read.append(1) or p for p in packets(*a))
    )
    sampled = read_header(path)
    assert (sampled.duration_s, sampled.gaps, sampled.exact) == (pytest.approx(50), (), False)
    assert len(read) < 100
    assert read_header(path, exact=True).gaps == (Span(20, 30),)


@pytest.mark.parametrize("name", ["ps jump back", "ts jump back", "ts restarts", "h264", "dav"])
def test_sampling_is_not_misled_by_timestamps(path_of, all_files_are_large, name):
    tolerance_s = 1 if name == "dav" else 0.01
    assert read_header(path_of(name)).duration_s == pytest.approx(5, abs=tolerance_s)


def test_a_pause_in_a_sampled_file_is_no_footage_all_the_same(
    path_of, all_files_are_large, tmp_path
):
    site = site_with(tmp_path / "site", [recording_of(1, "gate", path_of("mp4 motion only"))])
    with Playback(site) as playback:
        assert playback.spans("gate") == (Span(START_S, START_S + 21),)
        assert playback.locate("gate", START_S + 5) is None
        assert [span.end_s - START_S for span in playback.spans("gate")] == [2, 11, 21]


@pytest.mark.parametrize(("length_s", "lasts_s"), [(None, 5), (6, 5), (20, 20)])
def test_a_raw_stream_fills_a_known_length_unless_its_own_rate_agrees(
    path_of, tmp_path, length_s, lasts_s
):
    recording = recording_of(1, "gate", path_of("hevc"), length_s=length_s)
    assert recording.duration_s == pytest.approx(lasts_s)
    with Playback(site_with(tmp_path / "site", [recording])) as playback:
        moment, picture = playback.frame_at("gate", START_S + lasts_s * 0.81)
    assert (moment.time_s - START_S, number_in(picture)) == (pytest.approx(lasts_s * 0.8), 40)


@pytest.mark.parametrize(
    ("suffix", "tags", "start"),
    [
        ("mp4", {"creation_time": "2026-05-04T09:00:07Z"}, datetime(2026, 5, 4, 9, 0, 7, 0, UTC)),
        ("mkv", {"creation_time": "2026-05-04T09:00:07Z"}, datetime(2026, 5, 4, 9, 0, 7, 0, UTC)),
        ("avi", {"date": "2026-05-04 09:00:07"}, datetime.fromisoformat("2026-05-04 09:00:07")),
        (
            "mkv",
            {"com.apple.quicktime.creationdate": "2026-05-04T09:00:07+0200"},
            datetime(2026, 5, 4, 9, 0, 7, 0, timezone(timedelta(hours=2))),
        ),
        ("mp4", {"creation_time": "1970-01-01T00:12:00Z"}, None),
        ("mkv", {"creation_time": "2000-01-01T00:00:00Z"}, None),
        ("avi", {"date": "2026-05-04"}, None),
        ("avi", {"date": "about 9:00"}, None),
        ("mp4", {}, None),
    ],
)
def test_the_stated_start_keeps_its_zone_and_junk_is_none(tmp_path, suffix, tags, start):
    path = write_video(tmp_path / f"clip.{suffix}", 2, metadata=tags)
    assert read_header(path).stated_start == start


def test_a_dav_states_the_recorders_local_time(path_of):
    assert read_header(path_of("dav")).stated_start == DAV_START


def test_a_thumbnail_is_the_first_frame_upright_and_never_enlarged(path_of):
    assert thumbnail(path_of("rotated"), 48).shape == (32, 48, 3)
    assert thumbnail(path_of("wide pixels")).shape == (64, 96, 3)
    assert number_in(thumbnail(path_of("ts jump back"), None)) == 0


def test_an_mp4_cut_off_before_its_index_gets_a_reason_and_advice(path_of, tmp_path):
    (tmp_path / "cut.mp4").write_bytes(path_of("mp4").read_bytes()[:1500])
    with pytest.raises(TracerError, match=r"cut\.mp4.*index is missing.*export it again.*untrunc"):
        read_header(tmp_path / "cut.mp4")


@pytest.mark.parametrize(
    ("name", "opening", "advice"), [("a.mp4", b"4HKH", "Hikvision"), ("a.bvr", b"", "Blue Iris")]
)
def test_a_makers_own_format_is_named(tmp_path, name, opening, advice):
    (tmp_path / name).write_bytes(opening + bytes(2000))
    with pytest.raises(TracerError, match=advice):
        read_header(tmp_path / name)
