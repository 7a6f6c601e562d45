"""Expected times are read off each name by eye. One with no offset is on the recorder's clock."""

from datetime import datetime
from pathlib import PurePosixPath, PureWindowsPath

import pytest

from tracer_core.footage.names import read_name
from tracer_core.footage.written_times import find_stamp


def name_of(path):
    return read_name(PurePosixPath("/disk/shop", path))


@pytest.mark.parametrize(
    ("path", "label", "start", "length_s"),
    [
        ("ch01_20190306074318.mp4", "ch01", "2019-03-06 07:43:18", None),
        ("D03_20190306074318.mp4", "D03", "2019-03-06 07:43:18", None),
        ("ch02_20190306074318_20190306084318 (1).mp4", "ch02", "2019-03-06 07:43:18", 3600),
        ("10.0.0.64_01_20190306074318250.mp4", "10.0.0.64 01", "2019-03-06 07:43:18.250", None),
        (
            "Camera 01_Yard_20190306074318_20190306074418_771.mp4",
            "Camera 01_Yard",
            "2019-03-06 07:43:18",
            60,
        ),
        ("NVR_ch1_main_20230131000000_20230131010000.dav", "NVR ch1", "2023-01-31 00:00", 3600),
        ("XVR_ch12_extra1_20230131233000_20230201003000.dav", "XVR ch12", "2023-01-31 23:30", 3600),
        (
            "2018-02-24/001/dav/11/11.50.41-11.52.11[M][0@0][0].dav",
            "card ch1",
            "2018-02-24 11:50:41",
            90,
        ),
        (
            "2018-02-24/004/dav/23/23.59.41-00.00.11[R][0@0][0].mp4",
            "card ch4",
            "2018-02-24 23:59:41",
            30,
        ),
        ("20210712_141048_5E30.mkv", "Axis", "2021-07-12 14:10:48", None),
        (
            "20210712/14/20210712_141048_5E30_ACCC8E1A2B3C/20210712_14/20210712_141548_0012.mkv",
            "ACCC8E1A2B3C",
            "2021-07-12 14:15:48",
            None,
        ),
        (
            "RecS02_DST20230426_145918_150032_2B14808_32F1DF.mp4",
            "Reolink",
            "2023-04-26 14:59:18",
            74,
        ),
        (
            "Mp4Record/2020-12-22/RecM01_20201222_075939_080140_6D28808_1A468F9.mp4",
            "Reolink",
            "2020-12-22 07:59:39",
            121,
        ),
        ("Driveway_00_20230426145918.mp4", "Driveway_00", "2023-04-26 14:59:18", None),
        ("11_14_2025 12_00_53 PM (UTC-05_00).mkv", "", "2025-11-14 12:00:53-05:00", None),
        ("11_14_2025 12_00_53 AM (UTC+05_30).mkv", "", "2025-11-14 00:00:53+05:30", None),
        ("14.11.2025 9_05_53 (UTC+01_00).mkv", "", "2025-11-14 09:05:53+01:00", None),
        ("2025-11-14 1_00_53 PM (UTC).mkv", "", "2025-11-14 13:00:53Z", None),
        (
            "FCECDA8F1A2B_0_1709994330500_1709994390500.mp4",
            "FCECDA8F1A2B",
            "2024-03-09 14:25:30.5Z",
            60,
        ),
        ("FCECDA8F1A2B_0_rotating_1709994330000.mp4", "FCECDA8F1A2B", "2024-03-09 14:25:30Z", None),
        (
            "Gate 3-29-2024, 4.05.30pm GMT+1 - 3-29-2024, 4.06.00pm GMT+1.mp4",
            "Gate",
            "2024-03-29 16:05:30+01:00",
            30,
        ),
        (
            "recordings/2024-03-09/14/front_door/05.30.mp4",
            "front_door",
            "2024-03-09 14:05:30Z",
            None,
        ),
        ("front-1709994330.25-ab12cd.mp4", "front", "2024-03-09 14:25:30.25Z", None),
        ("Cam1.20260824_203931Z.mp4", "Cam1", "2026-08-24 20:39:31Z", None),
        ("Back.Yard.20260824_203931_1.mp4", "Back.Yard", "2026-08-24 20:39:31", None),
        ("A231130_171422_171436.265", "IP camera", "2023-11-30 17:14:22", 14),
        ("20231130/record000/P231130_235955_000009.264", "IP camera", "2023-11-30 23:59:55", 14),
        ("gate_20260504_090000.mp4", "gate", "2026-05-04 09:00", None),
        ("2026/05/04/Copy of 12_20260504_090000Z.ts", "12", "2026-05-04 09:00Z", None),
        ("2026-05-04T09-00-00-0500_ch3.mp4", "ch3", "2026-05-04 09:00-05:00", None),
        ("20260504_090000-0930_front.mp4", "0930_front", "2026-05-04 09:00", None),
        ("May 4/gate 4 May 2026 at 09.00.00.mov", "gate", "2026-05-04 09:00", None),
    ],
)
def test_a_recorders_name_gives_its_camera_and_start(path, label, start, length_s):
    name = name_of(path)
    assert [written.at for written in name.starts] == [datetime.fromisoformat(start)]
    assert (name.place, name.label, name.length_s) == (("disk", "shop"), label, length_s)


@pytest.mark.parametrize(
    "before", ["exported 20260601_120000 by desk", "copy_20260601_120000", "20250101_120000"]
)
def test_the_time_that_ends_a_plain_name_counts_whatever_stands_before(before):
    [start] = name_of(f"{before}_20260504_090000.mp4").starts
    assert start.at == datetime.fromisoformat("2026-05-04 09:00")


@pytest.mark.parametrize(
    "stem", ["a_20260504_0905", "202605040905", "2026-05-04 09.05", "4 May 2026 9h05 cam1"]
)
def test_a_name_without_seconds_gives_its_minute(stem):
    name = name_of(f"{stem}.mp4")
    assert name.to_the_minute
    assert [each.at for each in name.starts] == [datetime.fromisoformat("2026-05-04 09:05")]


@pytest.mark.parametrize("stem", ["IMG_20260504_1234", "clip 2026-05-04 0915"])
def test_a_phones_file_counter_is_no_time(stem):
    assert name_of(f"{stem}.mp4").starts == ()


def test_windows_paths_read_alike():
    name = read_name(PureWindowsPath(r"E:\shop\2024-03-09\14\front\05.30.mp4"))
    assert (name.place, name.label, name.starts[0].at.minute) == (("shop",), "front", 5)


def test_a_day_and_month_that_fit_either_way_give_both_readings():
    starts = name_of("04_05_2026 9_00_00 AM (UTC+01_00).mkv").starts
    assert {each.order: each.at.month for each in starts} == {"day first": 5, "month first": 4}


@pytest.mark.parametrize(
    "path",
    [
        "holiday.mp4",
        "00010000123000000.mp4",
        "2026-05-04/000001.mp4",
        "IMG_1234.MOV",
        "a_20260504.mp4",
        "a_20260504_0001.mp4",
        "a_20260504_123.mp4",
        "2026-05-04 09-05-75.mp4",
    ],
)
def test_a_name_without_a_time_gives_none(path):
    assert name_of(path).starts == ()


@pytest.mark.parametrize(
    "text",
    [
        "03-26-2019 Tue 07:43:18",
        "2019/03/26 07:43:18 AM",
        "Tue Mar 26 07:43:18 2019",
        "TueMar2607:43:182019",
        "2019-03-2607:43:18 Cam 1",
        "2019年03月26日 星期二 07:43:18",
    ],
)
def test_burnt_in_clocks_are_read(text):
    assert [w.at for w in find_stamp(text).readings] == [
        datetime.fromisoformat("2019-03-26 07:43:18")
    ]
