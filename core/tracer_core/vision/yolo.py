"""Any Ultralytics detector as a torch module that takes raw pixels and gives DETR's proposals."""

import re
from contextlib import chdir
from typing import Any

import torch
from torch import Tensor, nn

from tracer_core.model.detections import KINDS
from tracer_core.model.errors import TracerError
from tracer_core.vision.model_files import ModelFile
from tracer_core.vision.ultralytics_setup import import_ultralytics

# Whole names, so that "car door" and "bus stop" are no vehicles. As everywhere in Tracer,
# bicycles are left out: following one is following a person.
CLASS_NAMES = {
    "car": "car, automobile, taxi, cab, van, minivan, suv, jeep, sedan, hatchback, limousine, "
    "sports car, police car, vehicle, land vehicle, motor vehicle",
    "truck": "truck, lorry, pickup, pickup truck, heavy truck, fire truck, fire engine, ambulance, "
    "tanker, trailer, tractor, machinery vehicle",
    "bus": "bus, buses, coach, minibus, school bus",
    "motorcycle": "motorcycle, motorbike, motor, moped, motor scooter, rickshaw, auto rickshaw",
}
PADDING = 114 / 255  # the grey that the library pads with in training
RTDETR_PX = 640  # it is trained on frames stretched to this square


def kind_of(class_name: str) -> str | None:
    name = " ".join(re.findall("[a-z]+", class_name.lower()))
    forms = {name, name.removesuffix("s")}
    return next((kind for kind in KINDS if forms & set(CLASS_NAMES[kind].split(", "))), None)


class YoloNetwork(nn.Module):
    """As in the library, a proposal is of its likeliest class alone. Only vehicles get a score."""

    kinds: Tensor

    def __init__(self, file: ModelFile) -> None:
        super().__init__()
        self.model = _load(file)
        head = self.model.model[-1]
        head.dynamic = True  # or it would keep the anchors of the first size that it sees
        self._is_rtdetr = type(head).__name__ == "RTDETRDecoder"
        self._stride = int(self.model.stride.max())
        names = self.model.names
        kinds = [kind_of(str(names[number])) for number in range(len(names))]
        if not any(kinds):
            raise TracerError(
                f"{file.name} knows no kind of vehicle, and Tracer finds nothing else. Choose a "
                "detector with a class such as car, van, truck, bus or motorcycle."
            )
        self.register_buffer("kinds", _columns(kinds))

    def forward(self, pixels: Tensor) -> Tensor:
        rgb = pixels.to(self.kinds.dtype).flip(3).permute(0, 3, 1, 2) / 255
        boxes, scores, classes = self._rtdetr(rgb) if self._is_rtdetr else self._yolo(rgb)
        kinds = self.kinds[classes.long()].float() * scores.float()[..., None]
        return torch.cat([boxes.float(), kinds], -1)

    def _rtdetr(self, rgb: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        found = self._found(nn.functional.interpolate(rgb, (RTDETR_PX, RTDETR_PX), mode="bilinear"))
        return found[..., :4], found[..., 4], found[..., 5]

    def _yolo(self, rgb: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        height, width = rgb.shape[2:]
        right, below = ((self._stride - s % self._stride) % self._stride for s in (width, height))
        found = self._found(nn.functional.pad(rgb, (0, right, 0, below), value=PADDING)).float()
        if getattr(self.model.model[-1], "end2end", False):
            first, last = found[..., :2], found[..., 2:4]
            boxes = torch.cat([(first + last) / 2, last - first], -1)
            scores, classes = found[..., 4], found[..., 5]
        else:
            boxes = found[:, :4].transpose(1, 2)
            scores, classes = found[:, 4 : 4 + len(self.kinds)].max(1)
        x, y, w, h = boxes.unbind(-1)
        return torch.stack([x / width, y / height, w / width, h / height], -1), scores, classes

    def _found(self, rgb: Tensor) -> Tensor:
        found = self.model(rgb)
        while not isinstance(found, Tensor):  # masks and the head's raw values follow the boxes
            found = found[0]
        return found


def _columns(kinds: list[str | None]) -> Tensor:
    """For each class, a 1 in its kind's column. The last column, of things mistaken, stays 0."""
    return torch.tensor([[*(kind == each for each in KINDS), False] for kind in kinds]).float()


def _load(file: ModelFile) -> Any:
    tasks, path = import_ultralytics("ultralytics.nn.tasks"), file.checked()
    try:
        with chdir(path.parent):  # the library drops apostrophes from a path
            checkpoint, _ = tasks.torch_safe_load(path.name, safe_only=True)
        model = checkpoint.get("ema") or checkpoint["model"]
    except Exception as error:  # unpickling raises whatever the file leads it to
        raise TracerError(
            f"{file.name} is not an Ultralytics model that Tracer can load: it is damaged, of "
            "another kind, or would run code. Choose a .pt file that Ultralytics saved."
        ) from error
    if not isinstance(model, tasks.DetectionModel) or isinstance(model, tasks.OBBModel):
        raise TracerError(
            f"{file.name} does not find upright boxes in a picture. Choose an Ultralytics model "
            "for detection or segmentation."
        )
    model = model.float().eval().requires_grad_(False)
    if hasattr(model, "end2end"):
        model.end2end = False  # the library's default, where the model has both heads
    return model.fuse(verbose=False)
