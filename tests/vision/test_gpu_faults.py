"""A GPU that runs out of memory, played by the CPU: torch's calls to the device are mocked."""

import numpy as np
import pytest
import torch

from tracer_core.model.progress import ignore_progress
from tracer_core.vision import notices, runtime
from tracer_core.vision.backends import Backend
from tracer_core.vision.cuda import CudaNetwork

PICTURES = [np.full((16, 16, 3), shade, np.uint8) for shade in range(7)]


class Brightness(torch.nn.Module):
    """On the mock GPU, more than `room` pictures at once do not fit."""

    def __init__(self, room):
        super().__init__()
        self.room, self.is_on_gpu = room, False

    def cuda(self):
        if self.room is None:
            raise torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 2.00 MiB")
        self.is_on_gpu = True
        return self

    def forward(self, pixels):
        if self.is_on_gpu and len(pixels) > self.room:
            raise torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 2.00 GiB")
        return pixels.float().mean((1, 2))


@pytest.fixture(autouse=True)
def told(monkeypatch, tmp_path):
    monkeypatch.setattr(runtime, "has_cuda", lambda: True)
    monkeypatch.setattr(torch.Tensor, "pin_memory", lambda tensor: tensor)
    monkeypatch.setattr(torch.Tensor, "cuda", lambda tensor: tensor.clone())
    monkeypatch.setenv("TRACER_CACHE", str(tmp_path))
    monkeypatch.delenv("TRACER_DEVICE", raising=False)
    told = []
    monkeypatch.setattr(notices, "listeners", [told.append])
    return told


def runtime_with(room):
    backend = Backend("model", "brightness", lambda _: lambda: Brightness(room), (16, 16))
    return runtime.Runtime(backend, backend, "auto", ignore_progress)


def shades(outputs):
    return [round(float(each[0])) for each in outputs]


def test_batches_shrink_until_they_fit_and_stay_that_size():
    network = CudaNetwork(Brightness(room=5), 32, is_recordable=False)
    assert shades(network(PICTURES)) == list(range(7))
    assert network.batch_size == 4


def test_a_gpu_with_room_for_one_picture_stays_in_use(told):
    running = runtime_with(room=1)
    assert shades(running.detect(PICTURES)) == list(range(7))
    assert (running.device, told) == ("GPU", [])


@pytest.mark.parametrize("room", [0, None])
def test_with_no_room_the_cpu_takes_over_and_the_user_is_told_once(room, told):
    running = runtime_with(room)
    assert shades(running.detect(PICTURES)) == shades(running.embed(PICTURES)) == list(range(7))
    [notice] = told
    assert "ran out of memory" in notice.text
    assert running.device == notice.device == "CPU"


def test_with_nobody_listening_the_notice_goes_to_standard_error(capsys):
    notices.listeners.clear()
    notices.tell(notices.Notice("On the processor now", "CPU"))
    assert capsys.readouterr() == ("", "On the processor now\n")
