"""The detector and the embedder together, on the fastest runtime this machine has."""

import ctypes
import os
import sys
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from tracer_core.model.detections import Detections
from tracer_core.model.errors import TracerError
from tracer_core.model.folders import cache_folder
from tracer_core.model.picture import Box, Floats, Image
from tracer_core.model.plates import Plate, PlateView
from tracer_core.model.progress import OnProgress, Progress, ignore_progress
from tracer_core.vision import detector
from tracer_core.vision.features import COLOUR_TRUST, CROP_PX, FEATURE_SIZE
from tracer_core.vision.light import COLOUR_TRUSTS, colour_trust, light_of
from tracer_core.vision.paint import colour_shares
from tracer_core.vision.runtime import Network
from tracer_core.vision.weights import DETECTOR, EMBEDDER, IDENTITY, Weights, weights_file

if TYPE_CHECKING:
    from tracer_core.vision.plates.reader import PlateReader

DEVICES = ("auto", "cuda", "cpu", "cpu-fp32")
CUDA_FRAMES, CUDA_CROPS = 4, 32


class Models:
    """Implements `Vision` in this process. `device` is "GPU" or "CPU"."""

    def __init__(self, detect: Network, embed: Network, device: str, precision: str) -> None:
        self._detect, self._embed = detect, embed
        self.device, self.precision = device, precision

    @property
    def identity(self) -> str:
        return IDENTITY

    def detect(self, frames: Sequence[Image]) -> list[Detections]:
        sizes = [(frame.shape[1], frame.shape[0]) for frame in frames]
        proposals = self._detect([detector.fit(frame) for frame in frames])
        found = (detector.vehicles(p, *size) for p, size in zip(proposals, sizes, strict=True))
        lights = map(light_of, frames)
        return [
            Detections(boxes, scores, kinds, np.empty((len(boxes), 0), np.float32), size, light)
            for (boxes, scores, kinds), size, light in zip(found, sizes, lights, strict=True)
        ]

    def examine(self, frames: Sequence[Image]) -> list[Detections]:
        found = self.detect(frames)
        crops = [
            Box(*box).crop(frame)
            for frame, each in zip(frames, found, strict=True)
            for box in each.boxes
        ]
        features = np.split(self.describe(crops), np.cumsum([len(each) for each in found])[:-1])
        for each, rows in zip(found, features, strict=False):
            rows[:, COLOUR_TRUST] *= COLOUR_TRUSTS[each.light]
        return [replace(each, features=rows) for each, rows in zip(found, features, strict=True)]

    def read_plates(self, views: Sequence[PlateView]) -> list[Plate | None]:
        return self._plates.read_plates(views)

    def read_text(self, picture: Image) -> list[str]:
        return self._plates.read_text(picture)

    @cached_property
    def _plates(self) -> "PlateReader":
        from tracer_core.vision.plates.reader import PlateReader

        return PlateReader()

    def describe(self, crops: Sequence[Image]) -> Floats:
        squares = [detector.resized(crop, CROP_PX, CROP_PX) for crop in crops]
        features = np.empty((len(crops), FEATURE_SIZE), np.float32)
        for row, square, pooled in zip(features, squares, self._embed(squares), strict=True):
            np.concatenate([pooled, colour_shares(square), [colour_trust(square)]], out=row)
        return features


def load_models(on_progress: OnProgress = ignore_progress) -> Models:
    """TRACER_DEVICE overrides the choice of runtime."""
    device = os.environ.get("TRACER_DEVICE", "auto").lower()
    if device not in DEVICES:
        raise TracerError(f"TRACER_DEVICE is {device!r}. Set it to one of: {', '.join(DEVICES)}.")
    if device in ("auto", "cuda") and _has_cuda():
        files = weights_file(DETECTOR, on_progress), weights_file(EMBEDDER, on_progress)
        on_progress(Progress("Loading the models onto the GPU"))
        return cuda_models(*files)
    if device == "cuda":
        raise TracerError("TRACER_DEVICE asks for cuda, but torch finds no NVIDIA GPU here.")
    from tracer_core.vision import cpu

    folders = _converted(DETECTOR, on_progress), _converted(EMBEDDER, on_progress)
    bf16 = device != "cpu-fp32" and cpu.has_bf16()
    detect, embed = (cpu.CpuNetwork(folder, bf16) for folder in folders)
    return Models(detect, embed, "CPU", "bf16" if bf16 else "fp32")


def cuda_models(detector_file: Path | None, embedder_file: Path | None) -> Models:
    from tracer_core.vision.cuda import CudaNetwork
    from tracer_core.vision.embedder import EmbedderNetwork
    from tracer_core.vision.networks import DetectorNetwork

    detect = CudaNetwork(DetectorNetwork(detector_file), CUDA_FRAMES)
    return Models(detect, CudaNetwork(EmbedderNetwork(embedder_file), CUDA_CROPS), "GPU", "fp16")


def _has_cuda() -> bool:
    try:  # without NVIDIA's driver, spare the seconds that importing torch takes
        ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return False
    import torch

    return torch.cuda.is_available()


def _converted(weights: Weights, on_progress: OnProgress) -> Path:
    """Made on first use, and again if it is ever found damaged."""
    from tracer_core.vision import cpu

    folder = cache_folder() / f"{weights.name}-{weights.sha256[:12]}-{weights.recipe}"
    if not cpu.is_intact(folder):
        file = weights_file(weights, on_progress)
        on_progress(Progress(f"Preparing the {weights.role} for this computer (once)"))
        from tracer_core.vision.embedder import EmbedderNetwork
        from tracer_core.vision.networks import DetectorNetwork

        square = np.zeros((CROP_PX, CROP_PX, 3), np.uint8)
        network = DetectorNetwork if weights is DETECTOR else EmbedderNetwork
        cpu.convert(network(file), square, folder, any_size=weights is DETECTOR)
    return folder
