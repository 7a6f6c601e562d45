"""`tracer simulate` and `tracer traces`, from the command line to the site."""

import csv
import json
from datetime import datetime

import pytest
from typer.testing import CliRunner

from tracer_core.cli.app import app
from tracer_core.model.errors import Cancelled, TracerError
from tracer_core.simulate.grid import Grid
from tracer_core.simulate.truth import load_truth
from tracer_core.workflow.simulation import Simulation, simulate_site

TABLES = {"cameras.csv", "links.csv", "history.csv"}
# Due north at 11 m/s.
NORTHWARD = "vehicle,time,latitude,longitude\n" + "".join(
    f"van,2026-05-04T09:00:{second:02}Z,{50 + second / 10_000},8\n" for second in range(0, 60, 5)
)


def tracer(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def table(path):
    return list(csv.DictReader(path.read_text("utf-8").splitlines()))


def names(folder):
    return {path.name for path in folder.iterdir()}


def test_simulating_leaves_a_users_files_and_a_site_made_of_them(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    figures = json.loads(tracer("simulate", tmp_path, "--grid", "3x2", "--trips", 20, "--json"))
    assert (figures["cameras"], figures["links"], figures["trips"]) == (6, 14, 20)
    assert names(tmp_path) == TABLES | {"roads.geojson", "site.sqlite", "notes.txt"}
    assert list(table(tmp_path / "cameras.csv")[0]) == ["id", "name", "latitude", "longitude"]
    assert list(table(tmp_path / "history.csv")[0]) == ["vehicle", "camera", "enter", "leave"]
    site = json.loads(tracer("site", "show", tmp_path, "--json"))
    assert site["links"] == table(tmp_path / "links.csv")


def test_video_comes_with_truth_and_a_history_of_earlier_trips(tmp_path):
    tracer("simulate", tmp_path, "--grid", "1x1", "--trips", 10, "--video", "--minutes", 0.05)
    (camera,) = json.loads(tracer("site", "show", tmp_path, "--json"))["cameras"]
    (recording,) = camera["recordings"]
    assert camera["heading"] is not None
    assert recording["end"] == "2026-06-15T09:00:03.000+00:00"
    tracer("frame", tmp_path, camera["id"], recording["start"], tmp_path / "frame.png")
    left = [datetime.fromisoformat(row["leave"]) for row in table(tmp_path / "history.csv")]
    assert max(left).timestamp() < load_truth(tmp_path / "truth.json").start_s


def test_traces_make_a_site_and_more_can_be_added_once(tmp_path):
    (tmp_path / "may.csv").write_text(NORTHWARD)
    (tmp_path / "june.csv").write_text(NORTHWARD.replace("-05-", "-06-"))
    (tmp_path / "abroad.csv").write_text(NORTHWARD.replace(",8\n", ",9\n"))
    site = tmp_path / "site"
    tracer("simulate", site, "--traces", tmp_path / "may.csv", "--cameras", 3)
    assert names(site) == TABLES | {"site.sqlite"}
    assert "Trips: 1. Visits: 3." in tracer("traces", site, tmp_path / "june.csv")
    assert "Nothing was added" in tracer("traces", site, tmp_path / "june.csv")
    with pytest.raises(TracerError, match=r"abroad\.csv passes a camera"):
        tracer("traces", site, tmp_path / "abroad.csv")


@pytest.mark.parametrize("name", ["site.sqlite", "history.csv", "footage"])
def test_files_already_there_are_never_replaced(tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(TracerError, match="already holds"):
        tracer("simulate", tmp_path, "--demo")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


@pytest.mark.parametrize(
    ("options", "problem"),
    [
        ("", "Give one of"),
        ("--demo --grid 2x2", "Give one of"),
        ("--roads absent.xodr", "Cannot read absent.xodr"),
        ("--traces absent.csv", "Cannot read absent.csv"),
        ("--traces absent.csv --skew 0", "--skew is for simulated traffic"),
        ("--grid big", "like 15x14"),
        ("--grid 0x4", "1 to 50 columns"),
        ("--grid 2x2 --cameras 5", "4 junctions, too few"),
        ("--grid 2x2 --cameras 0", "from 1 to"),
        ("--grid 2x2 --trips 0", "from 1 to"),
        ("--demo --cameras 5", "cameras are fixed"),
        ("--demo --skew nan", "skew must be"),
        ("--demo --seed -1", "seed must be"),
        ("--demo --per-minute 0", "in a minute"),
        ("--demo --minutes 2", "Add --video"),
        ("--demo --video --minutes 0", "A film lasts"),
    ],
)
def test_bad_input_is_explained_and_leaves_no_folder(tmp_path, options, problem):
    with pytest.raises(TracerError, match=problem):
        tracer("simulate", tmp_path / "new" / "out", *options.split())
    assert not names(tmp_path)


def test_a_file_in_place_of_the_folder_is_kept(tmp_path):
    (tmp_path / "out").write_text("mine")
    with pytest.raises(TracerError, match="Cannot write to"):
        tracer("simulate", tmp_path / "out", "--demo")
    assert (tmp_path / "out").read_text() == "mine"


def test_cancelling_at_the_last_step_leaves_nothing(tmp_path):
    def cancel(progress):
        if progress.stage == "Saving the site":
            raise Cancelled

    with pytest.raises(Cancelled):
        simulate_site(tmp_path / "out", Simulation(Grid(2, 2), trips=5), cancel)
    assert not names(tmp_path)
