"""Drives that fill up, are read-only or are unplugged: a clear message, and nothing lost."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager

import pytest

from tests.faults import jobs
from tracer_core.model.control import SearchControl
from tracer_core.model.errors import TracerError
from tracer_core.model.events import HitProposed, Outcome, SearchEnded
from tracer_core.report.choices import Choices, Kind
from tracer_core.workflow.export import export
from tracer_core.workflow.investigation import Investigation

resource = pytest.importorskip("resource")

GROWING = {"index": "tracks.sqlite", "create": "site.sqlite"}
GROWING |= dict.fromkeys(("search", "review", "migrate"), jobs.CASE)


@contextmanager
def files_limited_to(size):
    """A write past that place in any file fails, as on a drive that has filled up."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def size_of(name, folder):
    return sum(file.stat().st_size for file in folder.rglob(name))


def until_refused(steps):
    """What was shown as saved, and the message."""
    shown = []
    try:
        for step in steps:
            if isinstance(step, SearchEnded) and step.outcome is Outcome.FAILED:
                return shown, step.reason
            shown.append(step)
    except TracerError as error:
        return shown, str(error)
    pytest.fail("The work was not refused.")


@pytest.mark.parametrize("name", GROWING)
def test_a_drive_that_fills_up_stops_the_work_and_loses_nothing(
    name, work, scripted_models, tmp_path
):
    job, start = work[name]
    list(job.run(shutil.copytree(start, tmp_path / "whole")))
    at_first, at_last = (size_of(GROWING[name], each) for each in (start, tmp_path / "whole"))
    for size in sorted({0, (at_first + at_last) // 2, at_last - 2 * 4096}):
        folder = shutil.copytree(start, tmp_path / str(size))
        with files_limited_to(size):
            shown, message = until_refused(job.run(folder))
        assert str(folder) in message and "room" in message
        job.check(folder, shown)
    if name == "search":
        job.go_on(folder)


def test_a_report_that_does_not_fit_leaves_the_earlier_one(searched, tmp_path):
    out = tmp_path / "out" / "report.html"
    out.parent.mkdir()
    out.write_text("The earlier report")
    with Investigation.open(searched / jobs.CASE) as case:
        choices = Choices(case.case.details())
        with files_limited_to(4096), pytest.raises(TracerError, match="room"):
            export(case, out, Kind.HTML, choices)
    assert [file.read_text() for file in out.parent.iterdir()] == ["The earlier report"]


def test_a_read_only_folder_can_be_read_and_refuses_changes(searched, fork_files, monkeypatch):
    def tracer(*arguments):
        # Root may write anywhere, until it gives that up.
        plain_user = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
        command = [*plain_user, sys.executable, "-m", "tracer_core.cli.main", *arguments]
        return subprocess.run(command, capture_output=True, text=True)

    case, before = searched / jobs.CASE, sorted(searched.rglob("*"))
    monkeypatch.setenv("TRACER_HOME", str(searched / "home"))  # so there is no log file either
    for each in (*before, searched):
        each.chmod(0o555)
    listed = tracer("hits", case, "1")
    assert (listed.returncode, listed.stderr) == (0, "") and "Hit 2" in listed.stdout
    click = ("--camera=a", "--time=2026-03-02T08:00:01Z", "--box=10,10,90,90")
    for arguments, advice in (
        (("note", case, "1", "A note"), "copy it to a folder that you may write to"),
        (("search", searched / "site", searched / "new.tracer", *click), "another name or folder"),
        (("site", "create", searched / "b", "--cameras", fork_files / "cameras.csv"), "another"),
    ):
        refused = tracer(*arguments)
        assert refused.returncode == 1 and refused.stderr.count("\n") == 1
        assert str(searched) in refused.stderr and advice in refused.stderr
    assert sorted(searched.rglob("*")) == before
    assert jobs.verified(searched).decisions(1) == []


def test_a_search_stops_when_the_footage_is_unplugged_and_goes_on_when_it_is_back(
    fork_files, scripted_models, tmp_path
):
    drive = shutil.copytree(fork_files, tmp_path / "drive")
    list(jobs.Create(drive).run(tmp_path))
    with Investigation.open(tmp_path / jobs.CASE) as case:
        events = jobs.follow(case)
        shown = [next(events)]
        drive.rename(tmp_path / "unplugged")
        *later, ended = events
        assert ended.outcome is Outcome.FAILED
        assert str(drive) in ended.reason and "drive" in ended.reason.replace(str(drive), "")
        assert case.case.trajectory(1).events == [*shown, *later, ended]

        (tmp_path / "unplugged").rename(drive)
        *resumed, ended = case.keep_looking(1, SearchControl())
    assert ended.outcome is Outcome.DONE and ended.unreadable == ()
    assert any(isinstance(event, HitProposed) for event in resumed)
    assert jobs.route(jobs.verified(tmp_path).trajectory(1)) == jobs.ROUTE
