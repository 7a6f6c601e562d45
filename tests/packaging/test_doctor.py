"""`tracer doctor`, on a sound computer and on ones with something wrong."""

import json
import shutil
import socket
import sys
from types import SimpleNamespace

import pytest

from tracer_core.model import system_libraries
from tracer_core.workflow import doctor
from tracer_core.workflow.doctor import Health
from tracer_gui.main import main as start_window

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="about Linux")


def test_a_sound_computer_passes(small_town, tracer_program):
    report = tracer_program.json("doctor")
    health = {check["subject"]: check["health"] for check in report["checks"]}
    assert health.pop("GPU") != "problem"
    assert health == dict.fromkeys(("Data folder", "Cache folder", "Window", "Models"), "ok")


def test_each_problem_comes_with_what_to_do(tracer_program, tmp_path, monkeypatch):
    (tmp_path / "a file").touch()
    monkeypatch.setenv("TRACER_CACHE", str(tmp_path / "a file" / "cache"))
    monkeypatch.setenv("TRACER_MODELS", str(tmp_path))
    monkeypatch.setenv("QT_QPA_PLATFORM", "no-such-screen")
    done = tracer_program.run("doctor", "--json")
    checks = json.loads(done.stdout)["checks"]
    advice = {check["subject"]: check["advice"] for check in checks if check["health"] == "problem"}
    assert done.returncode == 1 and list(advice) == ["Cache folder", "Window", "Models"]
    assert "TRACER_CACHE" in advice["Cache folder"] and "QT_QPA_PLATFORM" in advice["Window"]
    assert "tracer models copy" in advice["Models"]


def test_absent_models_are_not_downloaded(use_hub_at):
    with socket.create_server(("127.0.0.1", 0)) as hub:
        use_hub_at(hub.getsockname()[1])
        [check] = doctor.check_models(lambda _: None)
        hub.setblocking(False)
        with pytest.raises(BlockingIOError):
            hub.accept()
    assert check.health is Health.NOTE and "tracer models copy" in check.advice


def test_a_nearly_full_drive_is_a_problem(tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=3e8))
    check = doctor.check_folder("Data folder", tmp_path, "TRACER_HOME")
    assert check.health is Health.PROBLEM and "0.3 GB" in check.found
    assert list(tmp_path.iterdir()) == []


def test_a_gpu_that_goes_unused_is_noted(monkeypatch):
    monkeypatch.setattr(shutil, "which", lambda name: name)
    assert doctor.check_gpu("CPU").health is Health.NOTE
    assert doctor.check_gpu("GPU").health is Health.OK


@on_linux
def test_a_missing_library_is_named_with_its_package_by_doctor_and_window(monkeypatch, capsys):
    monkeypatch.setitem(system_libraries.ON_A_SCREEN, "libabsent.so.1", "libabsent1")
    monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
    monkeypatch.setattr("tracer_gui.main.start_log", lambda _: None)
    check = doctor.check_window()
    assert check.health is Health.PROBLEM and "apt-get install libabsent1" in check.advice
    assert start_window([]) == 1
    assert capsys.readouterr().err == f"Error: {check.advice}\n"
