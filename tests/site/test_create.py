import json
import os
import re
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from tests.videos import write_video
from tracer_core.model.errors import Cancelled, TracerError
from tracer_core.model.network import Camera, Link, Road, Visit
from tracer_core.site.create import SiteSources, create_site
from tracer_core.site.store import Site

NINE_S = 1_777_885_200  # date -u -d "2026-05-04 09:00" +%s
FOOTAGE = SiteSources(Path("cameras.csv"), footage=Path("footage"), timezone="Europe/Berlin")


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    return write_video(tmp_path_factory.mktemp("clip") / "clip.mp4", 5).read_bytes()


@pytest.fixture(autouse=True)
def inputs(tmp_path, monkeypatch, clip):
    monkeypatch.chdir(tmp_path)
    put("cameras.csv", b"id,name,lat,lon\ngate,Main gate,41.15,-8.61\neast,,41.15,-8.6\n")
    put("footage/gate/a_20260504_110000.mp4", clip)


def put(name, content):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(content)
    return Path(name)


def test_a_site_holds_what_its_files_said(tmp_path):
    line = {"type": "MultiLineString", "coordinates": [[[-8.61, 41.15, 80], [-8.6, 41.15, 82]]]}
    features = [{"geometry": line, "properties": {"name": "Rua"}}, {"geometry": None}]
    sources = SiteSources(
        cameras=Path("cameras.csv"),
        links=put("links.csv", b"from,to\ngate,east\nGATE,east\n"),
        footage=Path("footage"),
        history=put(
            "h.csv", b"vehicle,camera,enter,leave\n007,east,20260504T110000,20260504T110003"
        ),
        roads=put("roads.json", json.dumps({"features": features}).encode()),
        timezone="Europe/Berlin",
    )
    report = create_site(Path("sites/Porto"), sources)
    site = Site.open(Path("sites/Porto"))
    assert (report.cameras, report.recordings, report.skipped) == (2, 1, ())
    assert (site.map.name, site.map.timezone) == ("Porto", "Europe/Berlin")
    assert site.map.cameras == (
        Camera("gate", "Main gate", 41.15, -8.61),
        Camera("east", "east", 41.15, -8.6),
    )
    assert site.map.links == (Link("gate", "east"),)
    assert site.map.roads == (Road(((41.15, -8.61), (41.15, -8.6)), "Rua"),)
    assert site.history() == [Visit("1:007", "east", NINE_S, NINE_S + 3)]
    [recording] = site.recordings
    assert recording.path == str(tmp_path.resolve() / "footage/gate/a_20260504_110000.mp4")
    assert (recording.recorder_start_s, recording.duration_s) == (NINE_S, 0.5)
    assert [path.name for path in site.folder.iterdir()] == ["site.sqlite"]


def test_subfolders_stand_in_for_a_camera_list(clip):
    put("footage/Cầu/b_20260504_110000.mp4", clip)
    put("footage/.Trashes/b_20260504_110000.mp4", clip)
    create_site(Path("site"), SiteSources(None, footage=Path("footage")), name="Bridge")
    site_map = Site.open(Path("site")).map
    assert site_map.name == "Bridge"
    assert site_map.cameras == (Camera("Cầu", "Cầu"), Camera("gate", "gate"))
    assert set(site_map.links) == {Link("Cầu", "gate"), Link("gate", "Cầu")}


def test_footage_is_found_in_nested_folders_and_any_letter_case(clip):
    put("footage/EAST/May/4/CH1_20260504_110010.MP4", clip)
    put("footage/EAST/20260504_090020Z.mp4", clip)
    create_site(Path("site"), FOOTAGE)
    east = Site.open(Path("site")).recordings_of("east")
    assert [recording.recorder_start_s - NINE_S for recording in east] == [10, 20]


@pytest.mark.skipif(sys.platform != "linux", reason="needs links, pipes and arbitrary names")
def test_linked_folders_are_followed_and_odd_entries_cannot_hang_an_import(clip):
    put("drive/b_20260504_110000.mp4", clip)
    put("drive/caf\udce9_20260504_110001.mp4", clip)
    Path("footage/east").symlink_to("../drive")
    Path("drive/loop").symlink_to("../footage")
    Path("drive/self_20260504_110002.mp4").symlink_to("self_20260504_110002.mp4")
    os.mkfifo("drive/pipe_20260504_110003.mp4")
    report = create_site(Path("site"), FOOTAGE)
    assert (report.recordings, len(report.skipped)) == (2, 3)


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("gate/holiday.mp4", "says when it starts. Give its start"),
        ("gate/a_20261340_110000.mp4", "date or time in its name does not exist"),
        ("gate/a_20261025_023000.mp4", "Daylight saving.*02:30.*UTC"),
        ("north/a_20260504_110000.mp4", "no camera 'north'.*gate, east.*Add this footage again"),
        ("a_20260504_110000.mp4", "no camera 'a'"),
        ("gate/broken_20260504_110000.mp4", "damaged.*export it again"),
    ],
)
def test_a_file_that_cannot_be_used_is_listed_and_the_rest_imports(clip, name, reason):
    path = put(f"footage/{name}", clip[:200] if "broken" in name else clip)
    put("footage/gate/notes.txt", b"not footage")
    report = create_site(Path("site"), FOOTAGE)
    [skipped] = report.skipped
    assert (report.recordings, skipped.path) == (1, path.resolve())
    assert re.search(reason, skipped.reason)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"cameras": Path("absent.csv")}, r"Cannot read absent\.csv"),
        ({"cameras": None, "footage": None}, "needs a camera list"),
        ({"footage": Path("absent")}, "Cannot read the footage in .*absent"),
        ({"footage": Path("cameras.csv")}, "No video in .* not read as a table of start times"),
        ({"footage": Path()}, "within the footage folder"),
        ({"roads": Path("cameras.csv")}, "not GeoJSON"),
        ({"timezone": "Berlin"}, "no time zone called 'Berlin'"),
    ],
)
def test_a_failed_import_says_why_and_leaves_nothing(change, message):
    with pytest.raises(TracerError, match=message):
        create_site(Path("sites/new"), replace(FOOTAGE, **change))
    assert not Path("sites").exists()


def test_roads_in_metres_are_refused():
    roads = put("roads.json", b'{"type": "LineString", "coordinates": [[532000, 4555000], [0, 0]]}')
    with pytest.raises(TracerError, match=r"532000.*WGS 84"):
        create_site(Path("site"), replace(FOOTAGE, roads=roads))


@pytest.mark.parametrize("stage", ["Reading the videos", "Saving the site"])
def test_a_cancelled_import_leaves_the_folder_as_it_was(stage):
    def cancel(progress):
        if progress.stage == stage:
            raise Cancelled

    notes = put("site/notes.txt", b"mine")
    with pytest.raises(Cancelled):
        create_site(Path("site"), FOOTAGE, cancel)
    assert list(Path("site").iterdir()) == [notes]


def test_nothing_is_overwritten():
    create_site(Path("site"), FOOTAGE)
    before = Path("site/site.sqlite").read_bytes()
    with pytest.raises(TracerError, match="already holds a site"):
        create_site(Path("site"), FOOTAGE)
    assert Path("site/site.sqlite").read_bytes() == before
    with pytest.raises(TracerError, match="Cannot create a site"):
        create_site(Path("cameras.csv"), FOOTAGE)
