"""Model files as their own libraries save them, with seeded weights."""

import warnings
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper

from tracer_core.vision.scatter import scatter
from tracer_core.vision.ultralytics_setup import import_ultralytics

CLASSES = ("person", "Car", "lorry", "car door", "motorbike")
FRAME = scatter(3)


def _settle(model, pictures):
    """Fit its batch norms to some pictures, or random weights would all but ignore the input."""
    for norm in model.modules():
        if isinstance(norm, torch.nn.BatchNorm2d):
            norm.momentum = 1.0
            torch.nn.init.constant_(norm.weight, 0.5)
    with torch.no_grad():
        model.train()(torch.from_numpy(np.stack(pictures)).flip(3).permute(0, 3, 1, 2) / 255)
    model.eval()


def write_yolo(path, config="yolo11n.yaml", classes=CLASSES, kind="DetectionModel"):
    tasks = import_ultralytics("ultralytics.nn.tasks")
    torch.manual_seed(0)
    model = getattr(tasks, kind)(config, nc=len(classes), verbose=False)
    model.names = dict(enumerate(classes))
    for head in ("cv3", "one2one_cv3"):
        for branch in getattr(model.model[-1], head, ()):
            torch.nn.init.normal_(branch[-1].weight, std=0.3)
            torch.nn.init.constant_(branch[-1].bias, -2.8)
    _settle(model, [FRAME])
    torch.save({"model": model.half(), "train_args": {}}, path)
    return path


def write_torchreid(folder, architecture="osnet_x0_25"):
    with warnings.catch_warnings(action="ignore"):
        from torchreid.reid import models, utils
    torch.manual_seed(0)
    model = models.build_model(architecture, 37, pretrained=False)
    _settle(model, np.split(FRAME[:64], 10, axis=1))
    weights = {f"module.{name}": each for name, each in model.state_dict().items()}
    optimiser = torch.optim.Adam(model.parameters()).state_dict()
    state = {"state_dict": weights, "epoch": 9, "rank1": np.float32(0.9), "optimizer": optimiser}
    utils.save_checkpoint(state, str(folder))
    return folder / "model.pth.tar-9"


def write_onnx(path, shape=("batch", 3, 208, 208), gain=0.1, pooled=True, **saving):
    """A convolution and a mean, to 512 values."""
    weights = np.random.default_rng(0).normal(0, 1, (512, 3, 8, 8)).astype(np.float32) * gain
    order = [0, 1, 2, 3] if shape[1] == 3 else [0, 3, 1, 2]
    nodes = [
        helper.make_node("Transpose", ["picture"], ["planes"], perm=order),
        helper.make_node("Conv", ["planes", "weights"], ["sums"], strides=[8, 8]),
        helper.make_node("Relu", ["sums"], ["map"]),
        helper.make_node("GlobalAveragePool" if pooled else "Identity", ["map"], ["values"]),
    ]
    graph = helper.make_graph(
        nodes,
        "embedder",
        [helper.make_tensor_value_info("picture", TensorProto.FLOAT, shape)],
        [helper.make_tensor_value_info("values", TensorProto.FLOAT, [None] * 4)],
        [numpy_helper.from_array(weights, "weights")],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 13)], ir_version=8)
    onnx.save(model, path, **saving)
    return path


class WritesMarker:
    """Harmless code: loading it as a plain pickle makes an empty file."""

    def __init__(self, marker):
        self._marker = marker

    def __reduce__(self):
        return Path.touch, (self._marker,)
