"""The benchmark's commands, on histories small enough to take seconds."""

import json
from dataclasses import replace
from functools import cache
from unittest.mock import Mock

import pytest
import typer
from typer.testing import CliRunner

from tracer_core.bench.search import planning, tuning
from tracer_core.bench.search.arena import CONTENDERS
from tracer_core.bench.search.paper import lab, library, targets
from tracer_core.bench.search.paper import run as paper_run
from tracer_core.bench.search.paper.targets import Target
from tracer_core.cli import bench_search
from tracer_core.model.errors import TracerError
from tracer_core.model.progress import ignore_progress
from tracer_core.routes import lstm_training, selection
from tracer_core.simulate.networks import TrafficRecord
from tracer_core.simulate.site_files import write_history

app = typer.Typer()
for command in (bench_search.search, bench_search.paper, bench_search.pixels):
    app.command()(command)


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout


@cache
def traffic():
    """Trips ten times as quick as the lattice's own, so that there are few frames to read."""
    dataset = planning.lattice(3, 2, 50, seed=0)
    visits = (replace(v, enter_s=v.enter_s / 10, leave_s=v.leave_s / 10) for v in dataset.history)
    return TrafficRecord(dataset.map, tuple(visits))


@pytest.fixture
def history(tmp_path):
    write_history(traffic().visits, "UTC", tmp_path)
    return tmp_path / "history.csv"


def test_search_scores_each_policy_from_a_history_alone_and_repeats_itself(history):
    arguments = "search", "--history", history, "--queries", 3, "--json"
    scores = json.loads(output := run(*arguments))
    assert list(scores) == ["belief", "tracer", "tracer-strided", "spatula", "graph", "oracle"]
    for score in scores.values():
        assert 0 < score["frames_to_last_sighting"] <= score["frames_total"]
        assert score["recall_interval"][0] <= score["recall"] <= score["recall_interval"][1]
    assert run(*arguments) == output


def test_cameras_that_are_off_leave_nothing_to_read(history):
    table = run("search", "--history", history, "--policies", "naive", "--cameras-off", 1)
    assert "| 0 (0–0) | 1 (1–1) |" in table


def test_too_short_a_history_is_refused_by_name(tmp_path):
    write_history(traffic().visits[:3], "UTC", tmp_path)
    with pytest.raises(TracerError, match=r"history\.csv: only .* Use a longer history"):
        run("search", "--history", tmp_path / "history.csv")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("search", "--history", "h.csv", "--policies", "belief,best"), "no policy 'best'"),
        (("paper", "out", "--data", ".", "--only", "speed"), "no experiment 'speed'"),
        (("paper", "out", "--data", "."), "has no porto/roads_overpass.json"),
        (("pixels", "."), "has no history.csv"),
    ],
)
def test_bad_input_is_refused_before_any_work(arguments, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(TracerError, match=message):
        run(*arguments)


def test_a_missed_target_says_so():
    assert Target("fewer", "", 25, 25.0).cell == "25.0"
    assert Target("fewer", "", 25, 24.9).cell == "**missed:** 24.9"
    assert not Target("ms", "", 10, 12.0, is_ceiling=True).is_met


@pytest.fixture
def shelf(tmp_path, monkeypatch):
    """A library whose every network is the small lattice, and which learns in one step."""
    monkeypatch.setattr(library, "simulate_traffic", Mock(return_value=traffic()))
    monkeypatch.setattr(selection, "FEWEST_TRIPS_FOR_LSTM", 10)
    monkeypatch.setattr(lstm_training, "MOST_STEPS", 1)
    monkeypatch.setattr(tuning, "TUNING_TRIPS", 1)
    return library.Library(tmp_path, tmp_path, seed=0)


def test_a_network_is_simulated_once_whatever_cameras_are_kept(shelf):
    whole, thinned = (
        shelf.dataset(replace(library.CITY, kept=kept), ignore_progress) for kept in (None, 4)
    )
    assert (len(whole.map.cameras), len(thinned.map.cameras)) == (6, 4)
    assert library.simulate_traffic.call_count == 1


def test_paper_writes_every_table_and_picture(shelf, tmp_path, monkeypatch):
    monkeypatch.setattr(lab, "_in_parallel", lambda _, tasks, __: [task() for task in tasks])
    jobs = [lab.Job(library.CITY, name) for name in CONTENDERS]
    real = lab.run_lab(shelf, (), jobs, 2, ignore_progress)

    def one_network_for_all(_, surveyed, jobs, *__):
        networks = (*surveyed, *(job.network for job in jobs))
        done = {job: real.done[lab.Job(library.CITY, job.policy)] for job in jobs}
        return lab.Results(dict.fromkeys(networks, real.surveys[library.CITY]), done)

    small = planning.lattice(3, 2, 50, seed=0)
    monkeypatch.setattr(paper_run, "run_lab", one_network_for_all)
    monkeypatch.setattr(library.Library, "require", lambda *_: None)
    monkeypatch.setattr(planning, "lattice", lambda *_: small)
    monkeypatch.setattr(targets, "TRAINING_TRIPS", 20)

    text = run("paper", tmp_path, "--data", tmp_path, "--queries", 1)

    titles = ", ".join(line[3:] for line in text.splitlines() if line.startswith("## "))
    assert titles == "End to end, Skew, Predictors, Network size, Cost breakdown, Targets"
    assert (tmp_path / "results.md").read_text("utf-8") == text
    assert len(list(tmp_path.glob("figures/*.png"))) == 4
    assert json.loads((tmp_path / "results.json").read_text("utf-8"))["targets"]
