"""Downloading a detector by name, from a server of our own on the loopback address."""

import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tracer_core.model.errors import Cancelled, TracerError
from tracer_core.model.progress import ignore_progress
from tracer_core.vision import yolo_download
from tracer_core.vision.model_files import models_folder
from tracer_core.vision.ultralytics_setup import import_ultralytics
from tracer_core.vision.yolo_download import SUGGESTED, download_detector

CONTENT = bytes(range(256)) * 3000


class Releases(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        self.send_response(200 if self.path == "/yolo11n.pt" else 404)
        self.send_header("Content-Length", str(len(CONTENT)))
        self.end_headers()
        self.wfile.write(CONTENT[: self.server.cut_at])

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def releases(monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Releases) as server:
        server.asked, server.cut_at = [], None
        monkeypatch.setattr(yolo_download, "RELEASE_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("TRACER_MODELS", raising=False)
        thread = threading.Thread(target=server.serve_forever, args=(0.02,))
        thread.start()
        yield server
        server.shutdown()
        thread.join()


def test_a_download_that_is_cut_off_says_so_and_the_next_is_whole(releases):
    releases.cut_at = 1000
    with pytest.raises(TracerError, match=r"could not be downloaded.*cut off"):
        download_detector("yolo11n", ignore_progress)
    assert list(models_folder().iterdir()) == []

    releases.cut_at, seen = None, []
    file = download_detector("YOLO11n.pt", seen.append)

    assert (file.name, file.sha256) == ("yolo11n.pt", hashlib.sha256(CONTENT).hexdigest())
    assert file.checked().read_bytes() == CONTENT
    assert 0 < seen[1].share < seen[-1].share == 1


def test_a_cancelled_download_leaves_nothing():
    def cancel(progress):
        if progress.share:
            raise Cancelled

    with pytest.raises(Cancelled):
        download_detector("yolo11n", cancel)
    assert list(models_folder().iterdir()) == []


def test_a_missing_file_is_named():
    with pytest.raises(TracerError, match=r"yolo11s\.pt could not be downloaded.*404"):
        download_detector("yolo11s", ignore_progress)


@pytest.mark.parametrize("name", ["", "yolo99n", "../yolo11n", "yolo11n-pose"])
def test_only_published_detectors_are_asked_for(name, releases):
    with pytest.raises(TracerError, match="publishes no detector"):
        download_detector(name, ignore_progress)
    assert releases.asked == []


def test_an_offline_installation_downloads_nothing(releases, monkeypatch, tmp_path):
    monkeypatch.setenv("TRACER_MODELS", str(tmp_path))
    with pytest.raises(TracerError, match="downloads nothing"):
        download_detector("yolo11n", ignore_progress)
    assert releases.asked == []


def test_the_suggested_names_are_in_the_librarys_own_list():
    published = import_ultralytics("ultralytics.utils.downloads").GITHUB_ASSETS_NAMES
    assert {f"{name}.pt" for name in SUGGESTED} <= published
