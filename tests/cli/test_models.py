"""Choosing the models, and getting them: for a computer with no network, and on one."""

import filecmp
import json
import socket
import subprocess
import sys
import time

import pytest

from tests.videos import write_video
from tests.vision.made_models import write_onnx
from tracer_core.site.create import SiteSources, create_site
from tracer_core.vision.weights import DETECTOR, EMBEDDER, weights_file


@pytest.fixture
def cut_network(use_hub_at):
    with socket.socket() as closed:  # bound, so that it is no one else's, and never listening
        closed.bind(("127.0.0.1", 0))
        yield lambda: use_hub_at(closed.getsockname()[1])


def test_a_copied_folder_serves_a_computer_with_no_network(
    tracer_program, tmp_path, monkeypatch, cut_network
):
    originals = [weights_file(weights) for weights in (DETECTOR, EMBEDDER)]
    tracer_program.output("models", "copy", tmp_path / "stick")
    cut_network()
    monkeypatch.setenv("TRACER_MODELS", str(tmp_path / "stick"))

    tracer_program.output("models", "copy", tmp_path / "second")

    copies = sorted((tmp_path / "second").glob("*/model.safetensors"))
    for original, copy in zip(originals, copies, strict=True):
        assert filecmp.cmp(original, copy, shallow=False)


def test_a_first_search_with_no_network_soon_says_what_to_do(tracer_program, tmp_path, cut_network):
    write_video(tmp_path / "footage/gate/gate_20260504_090000.mp4")
    create_site(tmp_path / "site", SiteSources(None, footage=tmp_path / "footage"))
    cut_network()
    click = "--camera", "gate", "--box", "10,10,50,50", "--time", "2026-05-04T09:00:01Z"
    started_s = time.monotonic()

    message = tracer_program.refusal("search", tmp_path / "site", tmp_path / "a.tracer", *click)

    assert "could not be downloaded" in message and "TRACER_MODELS" in message
    assert time.monotonic() - started_s < 20


def test_each_setting_stays_until_it_is_changed_or_reset(tracer_program, tmp_path):
    path = write_onnx(tmp_path / "reid.onnx")
    tracer_program.output("models", "set", "--embedder", path, "--scaling", "0-255")
    chosen = tracer_program.json("models", "set", "--no-plates")

    assert (chosen["embedder"]["scaling"], chosen["read_plates"]) == ("0-255", False)
    assert "reid.onnx (208×208, RGB, values 0-255)" in tracer_program.output("models", "show")
    assert "plates is switched off" in tracer_program.refusal("plate", tmp_path / "car.png")
    assert "reid.onnx" not in tracer_program.output("models", "reset")
    assert "--embedder" in tracer_program.refusal("models", "set", "--size", "64x64")


def test_the_frame_benchmark_runs_seeded_with_no_pyav_qt_or_models(cut_network):
    cut_network()
    code = (
        "import sys; sys.modules.update(av=None, PySide6=None); "
        "from tracer_core.cli.main import main; main()"
    )
    command = [sys.executable, "-c", code, "bench", "frame", "--frames", "1", "--json"]
    cost = json.loads(subprocess.check_output(command))
    assert cost["vehicles_per_frame"] == 3
    assert 0 < cost["detector_error"] < 0.02 and cost["feature_cosine"] > 0.98
