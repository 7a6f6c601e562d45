"""The parts of the portable folder. A whole one takes gigabytes, and is not built here."""

import configparser
import importlib
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

PACKAGING = Path(__file__).parents[2] / "packaging"
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="builds for Linux")
_PROGRAM = """
import multiprocessing, os, sqlite3, ssl, sys

def where():
    mapped = [line.split(None, 5)[-1].strip() for line in open("/proc/self/maps") if ".so" in line]
    ours = [each for each in mapped if any(word in each for word in ("python", "sqlite", "ssl"))]
    return [*ours, *sys.path, os.environ["TRACER_MODELS"]]

if __name__ == "__main__":
    assert not os.environ.get("LD_LIBRARY_PATH")
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        print(*where(), *pool.apply(where), sep="\\n")
"""


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(PACKAGING)
    return importlib.import_module


@on_linux
def test_moved_elsewhere_it_runs_workers_and_joins_the_menu_on_its_own_python(script, tmp_path):
    built, moved = tmp_path / "built", tmp_path / 'é "100%" $HOME'
    script("runtime").copy_interpreter(built / "runtime")
    script("packages").copy_dependencies(["platformdirs"], built / "runtime" / "packages")
    script("portable").add_launchers(built, "linux")
    built.rename(moved)
    (tmp_path / "where.py").write_text(_PROGRAM)
    user = {"HOME": str(tmp_path), "PATH": os.defpath, "PYTHONHOME": "/nowhere"}

    command = [moved / "runtime" / "python", tmp_path / "where.py"]
    places = subprocess.check_output(command, env=user, encoding="utf-8").splitlines()
    assert len(places) > 10 and [p for p in places if not Path(p).is_relative_to(moved)] == []

    subprocess.run([moved / "add-to-menu"], env=user, check=True)
    menu = configparser.ConfigParser(interpolation=None)
    menu.read(tmp_path / ".local/share/applications/tracer.desktop", "utf-8")
    with Image.open(menu["Desktop Entry"]["Icon"]) as icon:
        assert icon.size == (256, 256)
    written = shlex.quote(menu["Desktop Entry"]["Exec"].replace("\\\\", "\\").replace("%%", "%"))
    program = subprocess.check_output(f"eval set -- {written}; echo $2", shell=True, text=True)
    assert program.strip() == str(moved / "tracer-gui")
    shutil.rmtree(moved)


def test_indirect_dependencies_come_along_and_developers_tools_do_not(script):
    names = {each.name.lower() for each in script("packages").dependencies(["timm", "jinja2"])}
    assert {"timm", "torch", "torchvision", "markupsafe"} <= names
    assert names.isdisjoint({"pytest", "ruff", "mypy", "pip"})


def test_the_windows_folder_holds_what_its_launchers_name(script, tmp_path):
    python, windows, folder = tmp_path / "python", tmp_path / "windows", tmp_path / "Tracer"
    for file in (
        *(python / name for name in ("python.exe", "pythonw.exe", "python311.dll")),
        *(python / "DLLs" / name for name in ("_ssl.pyd", "tk86t.dll")),
        *(windows / "System32" / name for name in ("msvcp140.dll", "kernel32.dll")),
    ):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.touch()
    script("runtime").copy_windows_program(python, windows, folder / "runtime")
    script("portable").add_launchers(folder, "win32")
    libraries = {file.name for file in folder.rglob("*") if file.suffix in (".dll", ".pyd")}
    assert libraries == {"python311.dll", "_ssl.pyd", "msvcp140.dll"}
    for launcher in ("tracer.cmd", "tracer-gui.cmd", "add-to-menu.cmd"):
        named = (folder / launcher).read_text().split("%~dp0")[1].split('"')[0]
        program = folder.joinpath(*named.split("\\"))
        assert program.is_file() and program.with_suffix("._pth").is_file()
    with Image.open(folder / "tracer.ico") as icon:
        assert {(16, 16), (32, 32), (256, 256)} <= icon.info["sizes"]
