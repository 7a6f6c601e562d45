from datetime import datetime
from pathlib import Path

import pytest

from tracer_core.model.network import Link

# Berlin is one hour ahead of UTC in winter and two in summer.
RECORDERS = {
    "bakery/ch01_20190306074318.mp4": ("bakery", "2019-03-06 06:43:18Z"),
    "bank/NVR_ch1_main_20230131000000_20230131010000.dav": ("bank", "2023-01-30 23:00Z"),
    "card/2018-02-24/001/dav/11/11.50.41-11.52.11[M][0@0][0].dav": ("card", "2018-02-24 10:50:41Z"),
    "axis/20210712_141048_5E30.mkv": ("axis", "2021-07-12 12:10:48Z"),
    "home/RecS02_DST20230426_145918_150032_2B14808.mp4": ("home", "2023-04-26 12:59:18Z"),
    "city/Main St/11_14_2025 12_00_53 PM (UTC-05_00).mkv": ("Main St", "2025-11-14 17:00:53Z"),
    "cafe/FCECDA8F1A2B_0_1709994330000_1709994390000.mp4": ("FCECDA8F1A2B", "2024-03-09 14:25:30Z"),
    "flat/2024-03-09/14/porch/05.30.mp4": ("porch", "2024-03-09 14:05:30Z"),
    "garage/Pumps.20260824_203931Z.mp4": ("Pumps", "2026-08-24 20:39:31Z"),
    "kiosk/A231130_171422_171436.265": ("kiosk", "2023-11-30 16:14:22Z"),
}


def cameras_by_file(site):
    footage = Path("footage").resolve()
    return {Path(r.path).relative_to(footage).as_posix(): r.camera for r in site.recordings}


def test_every_recorders_name_gives_its_camera_and_start(disk):
    disk.put(*RECORDERS)
    site = disk.site()
    assert cameras_by_file(site) == {name: camera for name, (camera, _) in RECORDERS.items()}
    assert {r.camera: r.recorder_start_s for r in site.recordings} == {
        camera: datetime.fromisoformat(start).timestamp() for camera, start in RECORDERS.values()
    }
    assert {recording.start_source for recording in site.recordings} == {"file name"}


def test_in_a_listed_cameras_folder_every_name_is_that_camera(disk):
    disk.put(*RECORDERS)
    folders = {name: name.split("/")[0] for name in RECORDERS}
    assert cameras_by_file(disk.site(cameras="\n".join(["id", *folders.values()]))) == folders


def test_nine_shops_all_have_a_first_channel(disk):
    disk.put(
        *(
            f"shop{n}/export/ch0{c}_2026050409000{s}.mp4"
            for n in range(9)
            for c in (1, 2)
            for s in (0, 3)
        )
    )
    site = disk.site()
    assert {camera.id: camera.recorder for camera in site.map.cameras} == {
        f"shop{n} ch0{c}": f"shop{n}" for n in range(9) for c in (1, 2)
    }
    assert {len(site.recordings_of(camera.id)) for camera in site.map.cameras} == {2}


@pytest.mark.parametrize(
    "expected",
    [
        {"gate/a_20260504_090000.mp4": "gate", "gate/May 5/b_20260505_090000.mp4": "gate"},
        {"gate_20260504_090000.mp4": "gate", "east_20260505_090000.mp4": "east"},
        {"ch01_20260504090000.mp4": "ch01", "NVR_ch1_main_20260504090000.dav": "NVR ch1"},
        {"inn/front_20260504_090000.mp4": "inn front", "inn/back_20260504_090000.mp4": "inn back"},
        {
            "north/inn/ch01_20260504090000.mp4": "north inn",
            "south/inn/ch01_20260504090000.mp4": "south inn",
        },
        {"2024-03-09/23/porch/59.50.mp4": "porch", "2024-03-10/00/porch/00.00.mp4": "porch"},
        {"2026-05-04/inn/20260504_090000.mp4": "inn", "2026-05-05/inn/20260505_090000.mp4": "inn"},
        {"101/20260504_090000.mp4": "101", "102/20260504_090000.mp4": "102"},
    ],
)
def test_folders_and_names_together_tell_cameras_apart(disk, expected):
    disk.put(*expected)
    assert cameras_by_file(disk.site()) == expected


def test_two_recorders_in_folders_of_one_name_share_no_clock(disk):
    disk.put("north/inn/ch01_20260504090000.mp4", "south/inn/ch01_20260504090000.mp4")
    assert {camera.recorder for camera in disk.site().map.cameras} == {"north inn", "south inn"}


def test_a_list_is_matched_by_id_by_name_and_by_recorder_and_channel(disk):
    expected = {
        "day 1/cam1_20260504_090000.mp4": "CAM01",
        "day 2/cam1_20260505_090000.mp4": "CAM01",
        "city/Main St/11_14_2025 12_00_53 PM (UTC-05_00).mkv": "7",
        "inn/ch02_20260504090000.mp4": "inn-ch2",
    }
    disk.put(*expected)
    site = disk.site(cameras="id,name\nCAM01,\n7,Main St\ninn-ch2,\n")
    assert cameras_by_file(site) == expected


def test_a_bare_channel_in_a_list_does_not_take_every_shops(disk):
    disk.put(
        "gate/a_20260504_090000.mp4", "inn/ch01_20260504090000.mp4", "spa/ch01_20260505090000.mp4"
    )
    assert len(disk.site(cameras="id\ngate\nch01\n").recordings) == 1
    assert len(disk.report.skipped) == 2


def test_channels_that_film_at_once_in_a_listed_folder_stand_side_by_side(disk):
    disk.put("inn/ch01_20260504090000.mp4", "inn/ch02_20260504090000.mp4")
    links = disk.table("links.csv", "from,to\ninn,far\n")
    site = disk.site(cameras="id,lat,lon\ninn,52.5,13.4\nfar,52.6,13.4\n", links=links)
    assert list(cameras_by_file(site).values()) == ["inn", "inn ch02"]
    assert (site.camera("inn ch02").latitude, site.camera("inn ch02").recorder) == (52.5, "inn")
    assert Link("inn ch02", "far") in site.map.links and Link("far", "inn") not in site.map.links


def test_copies_and_smaller_streams_are_left_out_and_named(disk):
    disk.put("inn/ch01_20260504090000.mp4", "inn/ch01_20260504090000 (1).mp4", clip=50)
    disk.put("inn - Copy/ch01_20260504090000.mp4", "inn/ch01_20260504090000_x.mp4", clip=50)
    disk.put("home/RecM02_20260504_090000_090003_1.mp4", "home/RecS02_20260504_090001_090003_1.mp4")
    assert cameras_by_file(disk.site()) == {
        "home/RecM02_20260504_090000_090003_1.mp4": "home",
        "inn/ch01_20260504090000.mp4": "inn",
    }
    reasons = sorted(each.reason.split(" of ")[0] for each in disk.report.skipped if each.settled)
    assert reasons == ["It is a copy"] * 3 + ["It is a smaller picture"]


def test_hundreds_of_files_are_read_in_processes_and_keep_their_order(disk):
    names = [f"gate/a_20260504_09{n // 10:02}{n % 10 * 5:02}.mp4" for n in range(210)]
    disk.put(*names, clip=1)
    Path("footage", names.pop(100)).write_bytes(b"junk")
    assert list(cameras_by_file(disk.site())) == names
    assert len(disk.report.skipped) == 1


def test_two_makers_first_channels_in_one_folder_are_two_cameras(disk):
    disk.put("ch01_20260504090000.mp4", "2026-05-04/001/dav/09/09.00.00-09.00.03[M][0@0][0].dav")
    assert len(set(cameras_by_file(disk.site()).values())) == 2


@pytest.mark.parametrize("cameras", [None, "id\n08\n09\n10\n"])
def test_numbered_cameras_in_a_days_folder_are_not_taken_for_hours(disk, cameras):
    files = {
        f"2026-05-04/{camera}/v_20260504_{hour}0000.mp4": camera
        for camera in ("08", "09", "10")
        for hour in ("09", "10")
    }
    disk.put(*files)
    assert cameras_by_file(disk.site(cameras=cameras)) == files


def test_folders_of_days_and_hours_are_one_camera(disk):
    disk.put(
        "bank/2026-05-04/09/ch01_20260504085959.mp4",
        "bank/2026-05-04/10/ch01_20260504103000.mp4",
        "bank/Day 2/ch01_20260505090000.mp4",
        "bank/Wednesday/ch01_20260506090000.mp4",
    )
    assert list(cameras_by_file(disk.site()).values()) == ["bank"] * 4
