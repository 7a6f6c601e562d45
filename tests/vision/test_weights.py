"""Where weights come from. The hub's library reads its settings once, so each download gets a
process of its own, pointed at a server on the loopback address."""

import hashlib
import json
import subprocess
import sys
import threading
import time
from contextlib import suppress
from dataclasses import astuple
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tracer_core.model.errors import TracerError
from tracer_core.vision.weights import Weights, weights_file

PIECE, PIECES = bytes(10 * 2**20), 3  # the library reports a piece at a time
CONTENT = PIECE * PIECES
SAMPLE = Weights("sample model", "maker/sample", "a" * 40, hashlib.sha256(CONTENT).hexdigest())

DOWNLOAD = f"""
import json, sys
from tracer_core.model.errors import Cancelled, TracerError
from tracer_core.vision.weights import Weights, weights_file

shares = []
def on_progress(progress):
    shares.append(progress.share)
    if progress.share and sys.argv[1] == "cancel":
        raise Cancelled
try:
    size = weights_file(Weights{astuple(SAMPLE)}, on_progress).stat().st_size
except Cancelled:
    size = None
except TracerError as error:
    size = str(error)
print(json.dumps([size, shares]))
"""


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.requests += 1
        self.send_response(200 if self.path.endswith("/model.safetensors") else 404)
        self.send_header("X-Repo-Commit", SAMPLE.revision)
        self.send_header("ETag", SAMPLE.sha256)
        self.send_header("Content-Length", str(len(CONTENT)))
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        with suppress(ConnectionError):
            for piece in self.server.pieces:
                time.sleep(0.15)
                self.wfile.write(piece)

    def log_message(self, *_):
        pass


@pytest.fixture
def hub():
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.requests, server.pieces = 0, [PIECE] * PIECES
        thread = threading.Thread(target=server.serve_forever, args=(0.05,))
        thread.start()
        yield server
        server.shutdown()
        thread.join()


@pytest.fixture
def download(hub, use_hub_at):
    use_hub_at(hub.server_port)

    def run(how):
        command = [sys.executable, "-c", DOWNLOAD, how]
        done = subprocess.run(command, capture_output=True, text=True, timeout=60)
        assert how == "fail" or done.stderr.strip() == ""
        return json.loads(done.stdout)

    return run


def test_a_download_reports_progress_and_happens_once(download, hub):
    size, shares = download("finish")
    shares = [share for share in shares if share is not None]
    assert size == len(CONTENT)
    assert shares == sorted(shares) and shares[-1] == 1
    assert any(0 < share < 1 for share in shares)

    requests = hub.requests
    assert download("finish") == [len(CONTENT), []]
    assert hub.requests == requests


def test_a_cancelled_download_leaves_nothing_that_spoils_the_next(download):
    assert download("cancel")[0] is None
    assert download("finish")[0] == len(CONTENT)


@pytest.mark.parametrize(
    ("pieces", "says"),
    [([], "could not be downloaded"), ([b"!" * len(CONTENT)], "arrived damaged")],
    ids=["cut off", "altered"],
)
def test_a_broken_download_is_explained_and_the_next_mends_it(download, hub, pieces, says):
    hub.pieces = pieces
    assert says in download("fail")[0]
    hub.pieces = [CONTENT]
    assert download("finish")[0] == len(CONTENT)


@pytest.fixture
def in_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("TRACER_MODELS", str(tmp_path))
    (tmp_path / "sample").mkdir()
    return tmp_path / "sample" / "model.safetensors"


def test_the_models_folder_supplies_the_file(in_folder):
    in_folder.write_bytes(CONTENT)
    assert weights_file(SAMPLE) == in_folder


def test_a_file_missing_from_the_folder_is_named(in_folder):
    with pytest.raises(TracerError, match="tracer models copy") as error:
        weights_file(SAMPLE)
    assert f"{in_folder} is missing" in str(error.value)


def test_a_damaged_file_is_refused(in_folder):
    in_folder.write_bytes(CONTENT[:-1] + b"!")
    with pytest.raises(TracerError, match="is damaged or is another model"):
        weights_file(SAMPLE)
