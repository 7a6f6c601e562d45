"""The sites that `bench all` builds, and how it measures. Its window part is in tests/gui."""

import pytest

from tests.videos import write_video
from tracer_core.bench.overall.city import SPARE_CAMERAS, City
from tracer_core.bench.overall.figures import Click, Figure
from tracer_core.bench.overall.metering import run_module
from tracer_core.bench.overall.run import Request, SiteFigures, overall_table, run_overall
from tracer_core.model.errors import TracerError
from tracer_core.model.network import Camera, Link, Road, SiteMap
from tracer_core.model.picture import Box
from tracer_core.model.progress import ignore_progress
from tracer_core.simulate.site_files import write_map
from tracer_core.site.playback import Playback
from tracer_core.workflow.demo import import_town

HOLDS_MEMORY = """
import subprocess, sys, time
print(time.time())
subprocess.run([sys.executable, "-c", "import time; held = b'x' * 300_000_000; time.sleep(0.6)"])
"""


def test_a_city_has_a_day_of_footage_a_camera_and_each_town_its_traffic_at_its_own_time(tmp_path):
    cameras = Camera("a", "A", 50.0, 8.0), Camera("b", "B", 50.001, 8.001)
    roads = (Road(((50.0, 8.0), (50.001, 8.001))),)
    write_map(SiteMap("", "UTC", cameras, (Link("a", "b"),), roads), tmp_path)
    for camera in "ab":
        for time in ("090000", "090003"):
            write_video(tmp_path / "footage" / camera / f"20260615_{time}.mp4", 30)
    town = import_town(tmp_path, tmp_path / "town")
    city = City(town, 3)
    city.write(tmp_path / "city", ignore_progress)
    site = import_town(tmp_path / "city", tmp_path / "city" / "site")

    assert len({camera.position for camera in site.map.cameras}) == 6 + len(SPARE_CAMERAS)
    assert (len(site.map.links), len(site.recordings)) == (3, 600)
    click = Click("b", town.recordings[0].recorder_start_s + 4, Box(0, 0, 9, 9))
    clicks = [city.click_in(number, click) for number in range(3)]
    assert clicks[0] == click and len({each.time_s for each in clicks}) == 3
    with Playback(site) as playback, Playback(town) as original:
        [span] = playback.spans("a-2")
        assert span.end_s - span.start_s == pytest.approx(86_400, rel=0.01)
        for each in clicks:
            picture = playback.frame_at(each.camera, each.time_s)[1]
            assert (picture == original.frame_at("b", click.time_s)[1]).all()


def test_peak_memory_counts_a_programs_children_and_only_in_a_figures_own_time(
    tmp_path, monkeypatch
):
    (tmp_path / "holds.py").write_text(HOLDS_MEMORY)
    monkeypatch.chdir(tmp_path)
    run = run_module("holds", [], tmp_path)
    assert run.began_s < float(run.output) < run.ended_s
    assert 300 < run.figure("Hold").peak_mb < 400 and run.figure("Hold").value > 0.6
    assert run.with_peak(Figure("Before", 1, "s", run.began_s - 9, run.began_s - 8)).peak_mb == 0


def test_a_command_that_fails_is_not_timed(tmp_path):
    with pytest.raises(TracerError, match="There is no site in"):
        run_module("tracer_core.cli.main", ["site", "show", tmp_path], tmp_path)


def test_a_folder_that_is_no_town_is_refused(tmp_path):
    with pytest.raises(TracerError, match=r"has no history\.csv"):
        run_overall(Request(tmp_path, [1], [], 1, 0), ignore_progress)


def test_the_table_has_a_row_for_a_feature_that_only_one_site_got_to():
    seek, stop = Figure("Seek", 61.4, "ms", 0, 0, 1200), Figure("Stop", 0.31, "s", 0, 0)
    sites = [SiteFigures(24, 2400, [], [seek]), SiteFigures(1008, 100_800, [stop], [seek])]
    assert overall_table(sites).splitlines()[2:] == [
        "| window | Seek | 61 ms, 1,200 MB | 61 ms, 1,200 MB |",
        "| command | Stop |  | 0.3 s |",
    ]
