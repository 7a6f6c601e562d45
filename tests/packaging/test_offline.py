"""With the models on disk, a whole run of the installed wheel tries no connection at all.

Nor does it delete or rename a file in use, which Windows would refuse.
"""

import json
import os
import shutil
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from pathlib import Path

import cv2
import pytest
from huggingface_hub.constants import HF_HUB_CACHE

from tests.report.cases import pdf_text
from tracer_core.model.folders import cache_folder
from tracer_core.site.playback import Playback
from tracer_core.site.store import Site

HERE = Path(__file__).parent


class Watched:
    """Programs run as a user's would. Libraries that see pytest or CI keep quiet by themselves."""

    def __init__(self, installed, folder):
        self._installed, self._folder = installed, folder
        self.home, self._notes = folder / "home", folder / "notes"
        self.home.mkdir()
        self._notes.mkdir()
        kept = {name: os.environ.get(name) for name in ("PATH", "SYSTEMROOT", "TRACER_MODELS")}
        self._environment = {name: value for name, value in kept.items() if value} | {
            **dict.fromkeys(("HOME", "USERPROFILE", "TRACER_HOME"), str(self.home)),
            "TRACER_CACHE": str(cache_folder()),
            "HF_HUB_CACHE": HF_HUB_CACHE,
            "QT_QPA_PLATFORM": "offscreen",
            "PYTHONPATH": str(HERE / "watch"),
            "WATCH_NOTES": str(self._notes),
        }

    def run(self, program, *arguments):
        command = [self._installed.program(program), *map(str, arguments)]
        done = subprocess.run(
            command, cwd=self._folder, env=self._environment, capture_output=True, timeout=600
        )
        assert done.returncode == 0, done.stderr.decode()
        return done.stdout.decode()

    def json(self, *arguments):
        return json.loads(self.run("tracer", *arguments, "--json"))

    def notes(self, kind):
        return [file.read_text("utf-8") for file in self._notes.glob(f"*.{kind}")]


@pytest.fixture
def watched(from_wheel, tmp_path):
    return Watched(from_wheel, tmp_path)


def test_the_watch_stops_and_notes_a_connection_that_is_hushed_up(watched):
    with socket.create_server(("127.0.0.1", 0)) as server:
        program = f"import socket\ntry: socket.socket().connect({server.getsockname()})\n"
        watched.run("python", "-c", program + "except OSError: pass")
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    [attempt] = watched.notes("attempts")
    assert "socket.connect" in attempt


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_the_watch_notes_a_file_that_is_deleted_while_open(watched):
    watched.run("python", "-c", "import os; file = open('held', 'w'); os.remove('held')")
    [note] = watched.notes("in_use")
    assert "held" in note


def iso(time_s):
    return datetime.fromtimestamp(time_s, UTC).isoformat()


def search_report_and_look(watched, town, site, folder):
    box = ",".join(map(str, town.box.corners))
    click = f"--camera={town.camera}", f"--time={iso(town.time_s)}", f"--box={box}"
    [found] = watched.json("search", site, "case.tracer", *click, "--direction=forward")
    assert tuple(hit["camera"] for hit in found["hits"]) == town.later_cameras
    watched.json("report", "case.tracer", "report.pdf")
    assert "Vehicle 1" in pdf_text(folder / "report.pdf")
    assert "cards" in watched.run("python", HERE / "visit_window.py", "case.tracer")


def simulate_index_and_find(watched, town, site, folder):
    film = "--grid=3x2", "--trips=20", "--cameras=2", "--video", "--minutes=0.02"
    assert watched.json("simulate", "grid", *film)["trips"] == 20  # as the demo's town is made
    assert list((folder / "grid").rglob("*.mp4"))
    with Playback(Site.open(site)) as playback:
        frame = playback.read(playback.require(town.camera, town.time_s))
    cv2.imwrite(str(folder / "car.png"), town.box.crop(frame))
    scope = (
        f"--camera={town.camera}",
        f"--from={iso(town.time_s - 2)}",
        f"--to={iso(town.time_s + 2)}",
    )
    assert watched.json("index", site, *scope)["tracks"] > 0
    assert list(watched.json("plate", "car.png")) == ["car.png"]
    assert watched.json("find", site, "found.tracer", "--image=car.png", *scope)


def test_a_whole_run_tries_no_connection(watched, small_town, tmp_path):
    with ThreadPoolExecutor() as side_by_side:
        sites = [shutil.copytree(small_town.site, tmp_path / name) for name in ("one", "other")]
        parts = zip((search_report_and_look, simulate_index_and_find), sites, strict=True)
        for done in [side_by_side.submit(p, watched, small_town, s, tmp_path) for p, s in parts]:
            done.result()
    assert watched.notes("attempts") == []
    assert watched.notes("in_use") == []
    assert sum("spawn_main" in command for command in watched.notes("started")) >= 3
    # Native code passes no hook, but OpenVINO and ONNX Runtime save an id before they report.
    assert [p for p in watched.home.rglob("*") if p.name in ("intel", "Microsoft")] == []
