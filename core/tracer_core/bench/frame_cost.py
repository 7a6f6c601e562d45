"""What a frame costs on the tuned path, and with the same detector and a ResNet-50 in torch."""

import statistics
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
import timm
import torch

from tracer_core.model.errors import TracerError
from tracer_core.model.picture import Box, Image
from tracer_core.model.progress import OnProgress, Progress
from tracer_core.site.playback import Playback
from tracer_core.site.store import Site
from tracer_core.vision import detector
from tracer_core.vision.models import Models, load_models
from tracer_core.vision.networks import DetectorNetwork
from tracer_core.vision.normalise import Normalise
from tracer_core.vision.weights import DETECTOR, weights_file
from tracer_core.workflow.calibrate import random_frames

RESNET_PX = 224
BATCH = 4  # frames in a round of the search


@dataclass(frozen=True)
class FrameCost:
    device: str
    precision: str
    frames: int
    vehicles_per_frame: float
    plain_ms: float
    tuned_ms: float
    times_cheaper: float


class PlainTorch:
    """Eager fp32, a frame at a time, at the tuned path's input size."""

    def __init__(self, device: str) -> None:
        self._device = device
        self._detect = DetectorNetwork(weights_file(DETECTOR)).to(device)
        # What a ResNet-50 costs does not depend on its weights, so none are downloaded.
        resnet = timm.create_model("resnet50", pretrained=False, num_classes=0)
        self._embed = torch.nn.Sequential(Normalise(), resnet).eval().to(device)

    @torch.inference_mode()
    def examine(self, frames: Sequence[Image]) -> None:
        for frame in frames:
            proposals = self._detect(self._tensor([detector.fit(frame)]))[0].cpu().numpy()
            boxes, _, _ = detector.vehicles(proposals, frame.shape[1], frame.shape[0])
            crops = [detector.resized(Box(*b).crop(frame), RESNET_PX, RESNET_PX) for b in boxes]
            if crops:
                self._embed(self._tensor(crops)).cpu()

    def _tensor(self, pictures: Sequence[Image]) -> torch.Tensor:
        return torch.from_numpy(np.stack(pictures)).to(self._device)


def site_frame_cost(site: Site, count: int, on_progress: OnProgress) -> FrameCost:
    """On a seeded sample of the site's frames, decoded beforehand."""
    with Playback(site) as playback:
        frames = [frame for _, frame in islice(random_frames(site, playback), count)]
    if not frames:
        raise TracerError(f"None of the footage of the site in {site.folder} can be read.")
    models = load_models(on_progress)
    on_progress(Progress("Timing both paths"))
    return measure_frame_cost(models, frames)


def measure_frame_cost(models: Models, frames: Sequence[Image], repeats: int = 3) -> FrameCost:
    """The two paths take turns over the same frames; each figure is the median of its turns."""
    plain = PlainTorch("cuda" if models.device == "GPU" else "cpu")
    plain.examine(frames[:BATCH])
    vehicles = sum(map(len, models.examine(frames)))
    turns = [
        (_ms_per_frame(plain.examine, frames), _ms_per_frame(models.examine, frames))
        for _ in range(repeats)
    ]
    plain_ms, tuned_ms = (statistics.median(column) for column in zip(*turns, strict=True))
    return FrameCost(
        models.device,
        models.precision,
        len(frames),
        vehicles / len(frames),
        plain_ms,
        tuned_ms,
        plain_ms / tuned_ms,
    )


def _ms_per_frame(examine: Callable[[Sequence[Image]], object], frames: Sequence[Image]) -> float:
    started = time.perf_counter()
    for first in range(0, len(frames), BATCH):
        examine(frames[first : first + BATCH])
    return 1000 * (time.perf_counter() - started) / len(frames)
