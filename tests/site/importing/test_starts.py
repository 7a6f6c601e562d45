import os
from datetime import datetime
from pathlib import Path

import av
import pytest

from tracer_core.model.errors import TracerError
from tracer_core.model.progress import ignore_progress
from tracer_core.site.create import save_site
from tracer_core.site.store import Site


def at(text):
    return datetime.fromisoformat(text).timestamp()


def starts(draft):
    return [entry.start_s for entry in draft.entries]


def stamp(path, creation_time):
    """Write the video again, with that time in its metadata."""
    plain = path.rename(path.with_name(".plain.mp4"))
    with av.open(str(plain)) as source, av.open(str(path), "w") as copy:
        copy.metadata["creation_time"] = creation_time
        stream = copy.add_stream_from_template(source.streams.video[0])
        for packet in source.demux():
            if packet.dts is not None:
                packet.stream = stream
                copy.mux(packet)


def test_a_files_modification_time_is_never_its_start(disk):
    os.utime(disk.put("gate/holiday.mp4"), (at("2026-05-04 09:00Z"),) * 2)
    [entry] = disk.draft().entries
    assert entry.start_s is None and "Give its start" in entry.question


def test_metadata_counts_only_where_the_name_has_no_time(disk):
    for name in ("gate/a_20260504_110000.mp4", "yard/clip.mp4"):
        stamp(disk.put(name), "2026-06-01T12:00:00Z")
    draft = disk.draft()
    assert starts(draft) == [at("2026-05-04 09:00Z"), at("2026-06-01 12:00Z")]
    assert [e.start_source for e in draft.entries] == ["file name", "metadata in the file"]


def test_metadata_that_files_of_one_camera_share_is_doubted(disk):
    for name in ("gate/clip1.mp4", "gate/clip2.mp4"):
        stamp(disk.put(name), "2026-06-01T12:00:00Z")
    assert ["exported" in entry.question for entry in disk.draft().entries] == [True, True]


@pytest.mark.parametrize(
    ("neighbour", "date"),
    [
        ("a/13_01_2026 09_00_00 (UTC).mkv", "2026-05-04"),
        ("a/01_13_2026 09_00_00 (UTC).mkv", "2026-04-05"),
        ("b/ch01_20260405120000.mp4", "2026-04-05"),
        ("a/05_05_2026 00_00_01 (UTC).mkv", "2026-05-04"),
        ("a/03_05_2026 23_59_57 (UTC).mkv", "2026-05-04"),
    ],
)
def test_neighbours_settle_which_is_the_day(disk, neighbour, date):
    doubtful = disk.put(neighbour, "a/04_05_2026 00_00_00 (UTC).mkv").resolve()
    [entry] = [each for each in disk.draft().entries if each.path == doubtful]
    assert entry.start_s == at(f"{date} 00:00Z")
    assert entry.start_source == "file name, settled by neighbouring files"


def test_otherwise_it_is_asked_and_one_answer_settles_the_recorder(disk):
    disk.put("a/04_05_2026 09_00_00 (UTC).mkv", "a/06_05_2026 09_00_00 (UTC).mkv")
    draft = disk.draft()
    assert starts(draft) == [None, None]
    assert "4 May 2026 or 5 April 2026" in draft.entries[0].question
    draft.answer(draft.entries[:1], "month first")
    assert starts(draft) == [at("2026-04-05 09:00Z"), at("2026-06-05 09:00Z")]


# In Berlin, 02:00 to 03:00 came twice on 25 October 2026, from 00:00 and 01:00 UTC.
@pytest.mark.parametrize(
    ("names", "times"),
    [
        (
            ["ch1_20261025015957", "ch1_20261025020000", "ch1_20261025020003"],
            ["24 23:59:57", "25 00:00:00", "25 00:00:03"],
        ),
        (["ch1_20261025025957", "ch1_20261025030000"], ["25 01:59:57", "25 02:00:00"]),
        (["RecM02_DST20261025_023000_023003_1"], ["25 00:30:00"]),
        (["ch1_20261025015957", "ch1_20261025023000"], ["24 23:59:57", None]),
        (
            ["ch1_20261025015957", "ch1_20261025020000", "ch1_20261025020000_1"],
            ["24 23:59:57", None, None],
        ),
    ],
)
def test_a_repeated_hour_is_settled_only_by_a_file_that_it_joins(disk, names, times):
    disk.put(*(f"inn/{name}.mp4" for name in names))
    assert starts(disk.draft()) == [time and at(f"2026-10-{time}Z") for time in times]


@pytest.mark.parametrize(
    ("name", "answer", "start"),
    [
        ("20261025023000", "before the clocks changed", "2026-10-25 00:30Z"),
        ("20261025023000", "after the clocks changed", "2026-10-25 01:30Z"),
        ("20260329023000", "before the clocks changed", "2026-03-29 01:30Z"),
    ],
)
def test_an_hour_that_is_repeated_or_skipped_can_be_answered(disk, name, answer, start):
    disk.put(f"inn/ch1_{name}.mp4")
    draft = disk.draft()
    assert starts(draft) == [None]
    draft.answer(draft.entries, answer)
    assert starts(draft) == [at(start)]


def test_a_table_among_the_footage_gives_start_camera_and_exhibit(disk):
    disk.put("inn/clip.mp4", "inn/x_20200101_000000.mp4", "spa/clip.mp4")
    disk.table(
        "footage/inn/list.csv",
        "Exports\nFile name;Date;Time;Camera;Exhibit no\n"
        "CLIP.mp4;20/05/2026;11:00:00;Door;AB/1\nx_20200101_000000;04/05/2026;11:00;;\n",
    )
    door, second, other = disk.draft().entries
    assert (door.start_s, door.camera, door.exhibit) == (at("2026-05-20 09:00Z"), "Door", "AB/1")
    assert (second.start_s, door.start_source) == (at("2026-05-04 09:00Z"), "table of times")
    assert other.start_s is None


def test_a_given_table_names_its_faults(disk):
    disk.put("inn/clip.mp4", "spa/clip.mp4")
    rows = "file,start\ninn\\clip.mp4,2026-05-04T09:00Z\nspa/clip.mp4,soon\ngone.mp4,\n"
    draft = disk.draft(times=disk.table("times.csv", rows))
    assert starts(draft) == [at("2026-05-04 09:00Z"), None]
    assert "line 3: 'soon' is not a date" in draft.entries[1].question
    assert "'gone.mp4', on line 4" in draft.skipped[-1].reason
    with pytest.raises(TracerError, match=r"line 2.*could be .*inn.* or .*spa"):
        disk.draft(times=disk.table("times.csv", "file,start\nclip.mp4,2026-05-04T09:00Z\n"))


def test_a_typed_start_moves_files_together_or_lays_them_end_to_end(disk):
    disk.put("a/x_20260504_110000.mp4", "a/x_20260504_110100.mp4", "b/1.mp4", "b/2.mp4")
    draft = disk.draft()
    draft.set_start(draft.entries[:2], "2026-05-04 12:00:00")
    draft.set_start(draft.entries[2:], "2026-05-04 12:00:00")
    assert [each - at("2026-05-04 10:00Z") for each in starts(draft)] == [0, 60, 0, 3]


def test_a_time_zone_holds_for_the_whole_recorder_and_is_kept_in_its_clocks(disk):
    disk.put(
        "inn/ch1_20260504110000.mp4", "inn/ch2_20260504110000.mp4", "spa/ch1_20260504110000.mp4"
    )
    draft = disk.draft()
    draft.set_zone(draft.entries[:1], "Europe/London")
    assert starts(draft) == [at("2026-05-04 10:00Z")] * 2 + [at("2026-05-04 09:00Z")]
    save_site(Path("site"), disk.sources(), draft, ignore_progress)
    zones = [clock.timezone for clock in Site.open(Path("site")).clocks.values()]
    assert zones == ["Europe/London", "Europe/London", ""]


def test_names_without_seconds_are_used_unless_their_files_would_overlap(disk):
    disk.put("gate/a_20260504_1100.mp4", "gate/a_20260504_1105.mp4", "gate/a_20260504_1105 (2).mp4")
    [recording] = disk.site().recordings
    assert recording.recorder_start_s == 1_777_885_200  # 09:00 UTC
    assert recording.start_source == "file name, to the minute"
    assert ["overlaps" in each.reason for each in disk.report.skipped] == [True, True]


# The recorder is in Berlin, where 09:00 on 4 May is 07:00 UTC.
@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("UTC_20260504_090000", "05-04 09:00"),
        ("20260504_090000_cam1_utc", "05-04 09:00"),
        ("gate (GMT-5) 20260504_090000", "05-04 14:00"),
        ("20260504_090000-090003Z", "05-04 09:00"),
        ("20260504090000_20260504090003Z", "05-04 09:00"),
        ("20260504_090000_+0300", "05-04 06:00"),
        ("20260504_090000 -05_00", "05-04 14:00"),
        ("20260504_090000 (UTC−05_00)", "05-04 14:00"),
        ("20260504_090000_BST", "05-04 08:00"),
        ("20260504_090000EDT", "05-04 13:00"),
        ("20260504_0900 (JST)", "05-04 00:00"),
        ("20260104_090000_AEDT", "01-03 22:00"),
        ("20261025_023000_CET", "10-25 01:30"),
        ("20261025_023000_CEST", "10-25 00:30"),
        ("CEST_20260504_090000", "05-04 07:00"),
        ("GATE_WEST_20260504_090000", "05-04 07:00"),
        ("20260504_090000_west", "05-04 07:00"),
        ("20260504_090000-1000", "05-04 07:00"),
    ],
)
def test_a_zone_in_a_name_is_used_where_it_is_clear(disk, name, start):
    disk.put(f"inn/{name}.mp4")
    assert starts(disk.draft()) == [at(f"2026-{start}Z")]


@pytest.mark.parametrize(
    ("ending", "named"), [("_CET", "08"), ("-0500", "14"), ("_WEST", "08"), ("_Z", "09")]
)
def test_a_zone_in_doubt_is_asked_about(disk, ending, named):
    disk.put(f"inn/20260504_090000{ending}.mp4")
    for answer, hour in (("zone in its name", named), ("recorder’s zone", "07")):
        draft = disk.draft()
        assert starts(draft) == [None]
        assert f"{ending.strip('_')} in its name" in draft.entries[0].question
        draft.answer(draft.entries, answer)
        assert starts(draft) == [at(f"2026-05-04 {hour}:00Z")]


def test_an_abbreviation_that_places_share_waits_for_the_recorders_zone(disk):
    disk.put("inn/20260104_090000_CST.mp4")
    draft = disk.draft()
    assert starts(draft) == [None] and "several time zones" in draft.entries[0].question
    for zone, start in (("America/Chicago", "15:00"), ("Asia/Taipei", "01:00")):
        draft.set_zone(draft.entries, zone)
        assert starts(draft) == [at(f"2026-01-04 {start}Z")]


def test_a_change_of_season_in_the_names_makes_no_second_camera(disk):
    disk.put("20261025_023000_CEST_gate.mp4", "20261025_023000_CET_gate.mp4")
    assert [entry.camera for entry in disk.draft().entries] == ["gate", "gate"]


@pytest.mark.parametrize(
    ("neighbour", "date"),
    [
        ("a/x_010126_120000.mp4", None),
        ("a/x_310509_120000.mp4", "2023-05-24"),
        ("a/x_240101_120000.mp4", "2023-05-24"),
        ("a/x_13_01_2024 12_00_00.mp4", "2024-05-23"),
        ("b/ch01_20240522120000.mp4", "2024-05-23"),
        ("a/x_220524_235957.mp4", "2024-05-23"),
    ],
)
def test_six_digits_that_fit_two_dates_are_settled_by_neighbours_only(disk, neighbour, date):
    doubtful = disk.put(neighbour, "a/x_230524_000000.mp4").resolve()
    [entry] = [each for each in disk.draft().entries if each.path == doubtful]
    assert entry.start_s == (date and at(f"{date} 00:00+02:00"))


def test_six_digits_are_asked_about_unless_the_recorder_is_known_to_put_the_year_first(disk):
    disk.put("a/x_230524_090000.mp4", "b/A210315_090000_090003.mp4")
    draft = disk.draft()
    assert starts(draft) == [None, at("2021-03-15 08:00Z")]
    assert "24 May 2023 or 23 May 2024" in draft.entries[0].question
    draft.answer(draft.entries, "day first")
    assert starts(draft)[0] == at("2024-05-23 07:00Z")
