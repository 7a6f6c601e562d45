"""Choosing the models. A choice is tried before it is remembered."""

from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tracer_core.model.errors import TracerError
from tracer_core.model.progress import OnProgress, Progress
from tracer_core.vision.choice import (
    LEAST_SIDE_PX,
    MOST_SIDE_PX,
    Colours,
    Device,
    Embedder,
    ModelChoice,
    Scaling,
    Sensitivity,
    remember_choice,
)
from tracer_core.vision.features import TAIL_SIZE
from tracer_core.vision.model_files import ModelFile, keep_copy, models_folder
from tracer_core.vision.worker import VisionWorker
from tracer_core.vision.yolo_download import download_detector

USUAL_SIZE = 256, 256  # for an embedder whose file does not say


@dataclass(frozen=True)
class Published:
    """One of Ultralytics' detectors, to be downloaded."""

    name: str


@dataclass(frozen=True)
class ModelRequest:
    """A model is None for Tracer's own, a `ModelFile` chosen earlier, or one to take in now.

    `size`, `colours`, `scaling` and `architecture` describe a chosen embedder.
    """

    detector: ModelFile | Path | Published | None = None
    embedder: ModelFile | Path | None = None
    size: tuple[int, int] | None = None
    colours: Colours = Colours.RGB
    scaling: Scaling = Scaling.IMAGENET
    architecture: str | None = None
    sensitivity: Sensitivity = Sensitivity.USUAL
    read_plates: bool = True
    device: Device = Device.AUTO

    @classmethod
    def to_keep(cls, choice: ModelChoice) -> "ModelRequest":
        options = choice.sensitivity, choice.read_plates, choice.device
        if (it := choice.embedder) is None:
            return cls(choice.detector, None, None, cls.colours, cls.scaling, None, *options)
        about = it.size, it.colours, it.scaling, it.architecture
        return cls(choice.detector, it.file, *about, *options)


def choose_models(request: ModelRequest, on_progress: OnProgress) -> ModelChoice:
    """It holds for cases opened from now on. If it fails or is cancelled, nothing has changed."""
    kept_before = _kept_files()
    try:
        on_progress(Progress("Reading the models’ files"))
        embedder = _embedder(request)
        detector = _detector(request, on_progress)
        options = request.sensitivity, request.read_plates, request.device
        choice = ModelChoice(detector, embedder, *options)
        _try_out(choice, on_progress)
        remember_choice(choice)
    except BaseException:
        for path in _kept_files() - kept_before:
            with suppress(OSError):
                path.unlink()
        raise
    return choice


def reset_models() -> ModelChoice:
    """Back to how Tracer comes. That needs no trial, so it works whatever has gone wrong."""
    remember_choice(ModelChoice())
    return ModelChoice()


def parse_size(text: str) -> tuple[int, int]:
    try:
        width, height = map(int, text.lower().replace("×", "x").split("x"))
    except ValueError:
        raise TracerError(
            f"{text!r} is not a picture size. Give a width and a height, as in 208x208."
        ) from None
    return width, height


def _kept_files() -> set[Path]:
    return {*models_folder().glob("*.pt"), *models_folder().glob("*.onnx")}


def _detector(request: ModelRequest, on_progress: OnProgress) -> ModelFile | None:
    if isinstance(request.detector, Published):
        return download_detector(request.detector.name, on_progress)
    return keep_copy(request.detector) if isinstance(request.detector, Path) else request.detector


def _embedder(request: ModelRequest) -> Embedder | None:
    if request.embedder is None:
        return None
    from tracer_core.vision.onnx_file import keep_onnx, stated_size

    file = request.embedder
    if isinstance(file, Path):
        file = keep_onnx(file) if file.suffix.lower() == ".onnx" else keep_copy(file)
    if file.suffix == ".onnx" and request.architecture:
        raise TracerError(
            f"{file.name} is an ONNX file, which needs no architecture. Leave it out."
        )
    stated = stated_size(file) if file.suffix == ".onnx" else None
    width, height = size = stated or request.size or USUAL_SIZE
    if request.size not in (None, size):
        raise TracerError(f"{file.name} takes pictures of {width}×{height}. Leave the size out.")
    if min(size) < LEAST_SIDE_PX or max(size) > MOST_SIDE_PX:
        raise TracerError(
            f"Pictures of {width}×{height} for {file.name} are out of range. Each side must be "
            f"from {LEAST_SIDE_PX} to {MOST_SIDE_PX} pixels."
        )
    return Embedder(file, size, request.colours, request.scaling, request.architecture)


def _try_out(choice: ModelChoice, on_progress: OnProgress) -> None:
    """In a process of its own. It shows that the models run, and not that they are any good."""
    from tracer_core.vision.scatter import scatter

    pictures = [scatter(0), scatter(1)]
    with closing(VisionWorker(choice)) as vision:
        vision.start(on_progress)
        on_progress(Progress("Trying the models"))
        vision.detect(pictures[:1])
        first, second = vision.describe(pictures)[:, :-TAIL_SIZE]
    if choice.embedder and not np.linalg.norm(first - second) > 0:  # so also if not a number
        raise TracerError(
            f"{choice.embedder.file.name} does not tell two different pictures apart. Check its "
            "pixel values setting, or choose another model."
        )
    on_progress(Progress("Saving"))
