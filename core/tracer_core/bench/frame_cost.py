"""What a frame costs on the tuned path, and with the same detector and a ResNet-50 in torch.

With seeded weights it needs no footage, download, PyAV or Qt, so it runs on a bare GPU machine.
"""

import statistics
import time
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np
import timm
import torch
from torch import nn

from tracer_core.model.errors import TracerError
from tracer_core.model.picture import Box, Floats, Image
from tracer_core.model.progress import OnProgress, Progress
from tracer_core.vision import detector
from tracer_core.vision.backends import Backend, detector_backend, embedder_backend
from tracer_core.vision.choice import ModelChoice, remembered_choice
from tracer_core.vision.cuts import Cut
from tracer_core.vision.embedder import EmbedderNetwork
from tracer_core.vision.features import CROP_PX
from tracer_core.vision.models import Models
from tracer_core.vision.networks import DetectorNetwork
from tracer_core.vision.normalise import Normalise
from tracer_core.vision.runtime import Runtime
from tracer_core.vision.scatter import scatter
from tracer_core.vision.whitening import unit

RESNET_PX = 224
BATCH = 4  # frames in a round of the search
# Seeded weights find no vehicle, so these stand in for three in each frame.
DRAWN_BOXES = tuple(Box(left, 100, left + 160, 220) for left in (20, 220, 420))
MOST_DETECTOR_ERROR, LEAST_FEATURE_COSINE = 0.02, 0.98


@dataclass(frozen=True)
class FrameCost:
    """`detector_error` and `feature_cosine` compare the tuned path with fp32 torch on the CPU.

    The first is the mean difference of the detector's outputs, which run from 0 to 1.
    """

    device: str
    precision: str
    frames: int
    vehicles_per_frame: float
    plain_ms: float
    tuned_ms: float
    times_cheaper: float
    detector_error: float
    feature_cosine: float

    @property
    def agrees(self) -> bool:
        is_close = self.detector_error <= MOST_DETECTOR_ERROR
        return is_close and self.feature_cosine >= LEAST_FEATURE_COSINE


class PlainTorch:
    """Eager fp32, a frame at a time, at the tuned path's input size."""

    def __init__(self, detect: nn.Module, device: str, drawn: Sequence[Box]) -> None:
        device = "cuda" if device == "GPU" else "cpu"
        self._device, self._drawn = device, drawn
        self._detect = detect.to(device)
        # What a ResNet-50 costs does not depend on its weights, so none are downloaded.
        resnet = timm.create_model("resnet50", pretrained=False, num_classes=0)
        self._embed = nn.Sequential(Normalise(), resnet).eval().to(device)

    def examine(self, frames: Sequence[Image]) -> None:
        for frame in frames:
            [proposals] = _run(self._detect, [detector.fit(frame)], self._device)
            found, _, _ = detector.vehicles(proposals, frame.shape[1], frame.shape[0])
            boxes = [*(Box(*box) for box in found), *self._drawn]
            if crops := [detector.resized(box.crop(frame), RESNET_PX, RESNET_PX) for box in boxes]:
                _run(self._embed, crops, self._device)


def site_frame_cost(folder: Path, count: int, on_progress: OnProgress) -> FrameCost:
    """The built-in models on a seeded sample of the site's frames, decoded beforehand."""
    from tracer_core.site.playback import Playback
    from tracer_core.site.store import Site
    from tracer_core.workflow.calibrate import random_frames

    site = Site.open(folder)
    with Playback(site) as playback:
        frames = [frame for _, frame in islice(random_frames(site, playback), count)]
    if not frames:
        raise TracerError(f"None of the footage of the site in {site.folder} can be read.")
    backends = detector_backend(ModelChoice()), embedder_backend(ModelChoice())
    return _measure(backends, frames, (), on_progress)


def seeded_frame_cost(count: int, on_progress: OnProgress) -> FrameCost:
    backends = (
        _seeded(detector_backend(ModelChoice()), DetectorNetwork),
        _seeded(embedder_backend(ModelChoice()), EmbedderNetwork),
    )
    return _measure(backends, list(map(scatter, range(count))), DRAWN_BOXES, on_progress)


def _seeded(backend: Backend, network: Callable[[None], nn.Module]) -> Backend:
    def build() -> nn.Module:
        torch.manual_seed(0)
        module = network(None).eval()
        for name, values in module.state_dict().items():
            if name.endswith("bias"):  # zeros would be optimised away, leaving another network
                values.normal_(0, 0.02)
        return module

    checksum = 0  # another version of a library may draw other weights
    for weights in build().state_dict().values():
        checksum = zlib.crc32(weights.numpy().tobytes(), checksum)
    return replace(backend, key=f"seeded-{checksum:08x}-{backend.key}", fetch=lambda _: build)


def _measure(
    backends: tuple[Backend, Backend],
    frames: Sequence[Image],
    drawn: Sequence[Box],
    on_progress: OnProgress,
    repeats: int = 3,
) -> FrameCost:
    """The two paths take turns over the same frames; each figure is the median of its turns."""
    models = Models(ModelChoice(), Runtime(*backends, remembered_choice().device, on_progress))
    detect, embed = (backend.fetch(on_progress)().eval() for backend in backends)
    on_progress(Progress("Timing both paths"))
    agreement = _agreement(models.runtime, detect, embed, frames[:BATCH])
    plain = PlainTorch(detect, models.device, drawn)
    plain.examine(frames[:BATCH])
    tuned = partial(_examine, models, drawn)
    vehicles = tuned(frames)
    turns = [
        (ms_per_frame(plain.examine, frames), ms_per_frame(tuned, frames)) for _ in range(repeats)
    ]
    plain_ms, tuned_ms = (statistics.median(column) for column in zip(*turns, strict=True))
    figures = vehicles / len(frames), plain_ms, tuned_ms, plain_ms / tuned_ms
    return FrameCost(models.device, models.precision, len(frames), *figures, *agreement)


def _examine(models: Models, drawn: Sequence[Box], frames: Sequence[Image]) -> int:
    """How many vehicles were described."""
    extra = models.describe([box.crop(frame) for frame in frames for box in drawn])
    return sum(map(len, models.examine(frames))) + len(extra)


def _agreement(
    runtime: Runtime, detect: nn.Module, embed: nn.Module, frames: Sequence[Image]
) -> tuple[float, float]:
    exact = [_run(detect, [detector.fit(frame)], "cpu")[0] for frame in frames]
    fitted = [Cut(frame, detector.fitted_size(frame)) for frame in frames]
    error = np.abs(np.array(runtime.detect(fitted)) - exact).mean()
    squares = [Cut(frame, (CROP_PX, CROP_PX)) for frame in frames]
    exact_features = unit(_run(embed, [square.picture for square in squares], "cpu"))
    cosines = (unit(np.array(runtime.embed(squares))) * exact_features).sum(1)
    return float(error), float(cosines.min())


@torch.inference_mode()
def _run(module: nn.Module, pictures: Sequence[Image], device: str) -> Floats:
    outputs: Floats = module(torch.from_numpy(np.stack(pictures)).to(device)).cpu().numpy()
    return outputs


def ms_per_frame(examine: Callable[[Sequence[Image]], object], frames: Sequence[Image]) -> float:
    started = time.perf_counter()
    for first in range(0, len(frames), BATCH):
        examine(frames[first : first + BATCH])
    return 1000 * (time.perf_counter() - started) / len(frames)
