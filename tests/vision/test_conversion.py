"""Preparing the models for the CPU, with their weights already on disk."""

import json
import shutil
import subprocess
import sys

import numpy as np
import pytest
import torch
from huggingface_hub import constants

from tracer_core.model.errors import TracerError
from tracer_core.model.folders import cache_folder
from tracer_core.vision import cpu
from tracer_core.vision.models import load_models
from tracer_core.vision.weights import DETECTOR, EMBEDDER, weights_file

LOAD_WATCHED = """
import json, sys

attempts = []
def refuse_network(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.sendto", "urllib.Request"):
        attempts.append(f"{event} {arguments}")
        raise OSError("no network")
sys.addaudithook(refuse_network)

import numpy as np
from tracer_core.vision.models import load_models

stages = []
models = load_models(lambda progress: stages.append(progress.stage))
[found] = models.examine([np.load(sys.argv[1])])
telemetry = sys.modules.get("openvino_telemetry") is not None
print(json.dumps([attempts, telemetry, stages, found.boxes.tolist()]))
"""


def test_a_damaged_cache_heals_with_no_connection_and_no_telemetry(street, tmp_path, monkeypatch):
    monkeypatch.setenv("TRACER_DEVICE", "cpu")
    [expected] = load_models().examine([street])
    cache, home = tmp_path / "cache", tmp_path / "home"
    for weights in (DETECTOR, EMBEDDER):
        weights_file(weights)
        for folder in cache_folder().glob(f"{weights.name}-*"):
            shutil.copytree(folder, cache / folder.name, ignore=shutil.ignore_patterns("*.bin"))
    for folder in cache.glob(f"{EMBEDDER.name}-*"):  # whole, but with the wrong weights
        size = (cache_folder() / folder.name / "model.bin").stat().st_size
        (folder / "model.bin").write_bytes(bytes(size))
    np.save(tmp_path / "street.npy", street)
    home.mkdir()
    monkeypatch.setenv("TRACER_CACHE", str(cache))
    monkeypatch.setenv("HF_HUB_CACHE", constants.HF_HUB_CACHE)
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.delenv("CI", raising=False)  # which would silence the telemetry by itself

    command = [sys.executable, "-c", LOAD_WATCHED, tmp_path / "street.npy"]
    attempts, telemetry, stages, boxes = json.loads(subprocess.check_output(command))

    assert attempts == []
    assert not telemetry
    assert not (home / "intel").exists()
    assert [stage.split()[0] for stage in stages] == ["Preparing", "Preparing"]
    np.testing.assert_allclose(boxes, expected.boxes, atol=1)


def test_a_cache_that_cannot_be_written_says_how_to_move_it(tmp_path):
    (tmp_path / "file").touch()
    model = cpu.convert(torch.nn.Flatten(), (4, 4))
    with pytest.raises(TracerError, match="set TRACER_CACHE"):
        cpu.save(model, tmp_path / "file" / "model")
