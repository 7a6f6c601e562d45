"""A GPU that cuts pictures and runs out of memory, played by the CPU behind mocked calls."""

import numpy as np
import pytest
import torch

from tracer_core.model.picture import Box
from tracer_core.model.progress import ignore_progress
from tracer_core.vision import notices, runtime
from tracer_core.vision.backends import Backend
from tracer_core.vision.cuda import CudaNetwork, pictures_of
from tracer_core.vision.cuts import Cut
from tracer_core.vision.scatter import scatter

PICTURES = [Cut(np.full((16, 16, 3), shade, np.uint8), (16, 16)) for shade in range(7)]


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


@pytest.mark.parametrize("size", [(224, 224), (96, 64), (640, 352)])
def test_pictures_cut_by_torch_are_those_that_opencv_cuts(size):
    frame = scatter(0).repeat(3, 0).repeat(3, 1)
    boxes = [None, Box(-5, 7.4, 700.6, 531), Box(1500, 900, 1990, 1100), Box(40, 40, 40.2, 90)]
    cuts = [Cut(frame, size, box) for box in boxes]
    for cut, made in zip(cuts, pictures_of(cuts).numpy(), strict=True):
        assert np.abs(made.astype(int) - cut.picture).max() <= 2


def test_a_frame_is_sent_once_and_a_vehicles_picture_comes_back(monkeypatch):
    sent, frame = [], scatter(0)
    monkeypatch.setattr(torch.Tensor, "cuda", lambda tensor: sent.append(tensor.shape) or tensor)
    cuts = [Cut(frame, (16, 16), Box(left, 0, left + 16, 16)) for left in (0, 50, 100)]
    CudaNetwork(Brightness(room=4), 4, is_recordable=False)(cuts)
    assert sent.count(frame.shape) == 1
    assert all((cut.made == cut.box.crop(frame)).all() for cut in cuts)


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
