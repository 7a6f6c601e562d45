"""Which models the user has chosen and how they are set, and the identity that follows from it."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import msgspec

from tracer_core.model.errors import TracerError
from tracer_core.vision.model_files import ModelFile, draft_file, models_folder
from tracer_core.vision.weights import DETECTOR, EMBEDDER

LEAST_SIDE_PX, MOST_SIDE_PX = 16, 1024
Side = Annotated[int, msgspec.Meta(ge=LEAST_SIDE_PX, le=MOST_SIDE_PX)]
RECIPE = 1  # of chosen models: raise it whenever one would give other boxes or features
WITHOUT_PLATES = "without plates"


class Sensitivity(StrEnum):
    LOW = "low"
    USUAL = "usual"
    HIGH = "high"


class Device(StrEnum):
    AUTO = "auto"
    CUDA = "cuda"
    CPU = "cpu"
    CPU_FP32 = "cpu-fp32"


class Colours(StrEnum):
    RGB = "rgb"
    BGR = "bgr"


class Scaling(StrEnum):
    IMAGENET = "imagenet"
    UNIT = "0-1"
    CENTRED = "centred"
    BYTES = "0-255"


# The mean and the deviation of red, green and blue, in a pixel's own values.
_STANDARDS = {
    Scaling.IMAGENET: ([123.675, 116.28, 103.53], [58.395, 57.12, 57.375]),
    Scaling.UNIT: ([0.0] * 3, [255.0] * 3),
    Scaling.CENTRED: ([127.5] * 3, [127.5] * 3),
    Scaling.BYTES: ([0.0] * 3, [1.0] * 3),
}
# DETR is sure of most of what it finds, and Ultralytics' own default is 0.25.
_DETR_SCORES = {Sensitivity.LOW: 0.8, Sensitivity.USUAL: 0.5, Sensitivity.HIGH: 0.25}
_ULTRALYTICS_SCORES = {Sensitivity.LOW: 0.5, Sensitivity.USUAL: 0.25, Sensitivity.HIGH: 0.12}


@dataclass(frozen=True)
class Embedder:
    """An ONNX file or a torchreid checkpoint. With no `architecture`, a checkpoint's is found."""

    file: ModelFile
    size: tuple[Side, Side]  # width, height
    colours: Colours = Colours.RGB
    scaling: Scaling = Scaling.IMAGENET
    architecture: str | None = None

    @property
    def is_onnx(self) -> bool:
        return self.file.suffix == ".onnx"

    @property
    def standard(self) -> tuple[list[float], list[float]]:
        """What to subtract from each channel and divide it by, in the model's order of colours."""
        mean, deviation = _STANDARDS[self.scaling]
        step = 1 if self.colours is Colours.RGB else -1
        return mean[::step], deviation[::step]

    @property
    def identity(self) -> str:
        name = "onnx" if self.is_onnx else "torchreid"
        size = "x".join(map(str, self.size))
        settings = " ".join(filter(None, [self.architecture, size, self.colours, self.scaling]))
        # The colours at the end of all features follow the default embedder's recipe.
        return f"{name}@{self.file.sha256} {settings} recipe {RECIPE}.{EMBEDDER.recipe}"


@dataclass(frozen=True)
class ModelChoice:
    """`detector` is an Ultralytics file. None stands for the model that Tracer comes with."""

    detector: ModelFile | None = None
    embedder: Embedder | None = None
    sensitivity: Sensitivity = Sensitivity.USUAL
    read_plates: bool = True
    device: Device = Device.AUTO

    @property
    def least_score(self) -> float:
        return (_ULTRALYTICS_SCORES if self.detector else _DETR_SCORES)[self.sensitivity]

    @property
    def detector_identity(self) -> str:
        chosen = self.detector
        return f"ultralytics@{chosen.sha256} recipe {RECIPE}" if chosen else DETECTOR.identity

    @property
    def identity(self) -> str:
        """All that decides boxes, features and plates, other than a runtime's rounding."""
        parts = [self.detector_identity, (self.embedder or EMBEDDER).identity]
        if self.sensitivity is not Sensitivity.USUAL:
            parts.append(f"sensitivity {self.sensitivity}")
        if not self.read_plates:
            parts.append(WITHOUT_PLATES)
        return " ".join(parts)

    def require_plates(self) -> None:
        if not self.read_plates:
            raise TracerError(
                "Reading plates is switched off. Switch it on under Models (Ctrl+,), or with "
                "'tracer models set --plates'."
            )


def remembered_choice() -> ModelChoice:
    try:
        return msgspec.json.decode(_choice_file().read_bytes(), type=ModelChoice)
    except (FileNotFoundError, NotADirectoryError):
        return ModelChoice()
    except (OSError, msgspec.DecodeError) as error:
        raise TracerError(
            f"Cannot read the choice of models in {_choice_file()} ({error}). Choose them again "
            "under Models (Ctrl+,), or run 'tracer models reset'."
        ) from error


def remember_choice(choice: ModelChoice) -> None:
    with draft_file() as draft:
        draft.write_bytes(msgspec.json.format(msgspec.json.encode(choice)))
        draft.replace(_choice_file())


def _choice_file() -> Path:
    return models_folder() / "choice.json"
