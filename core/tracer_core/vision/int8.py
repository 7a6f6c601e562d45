"""Turning the heavy layers of the converted DETR into 8-bit integers, which a CPU runs faster."""

import platform
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from tracer_core.vision import cpu
from tracer_core.vision.cpu import openvino
from tracer_core.vision.scatter import scatter

# Of the 127 that fit: without VNNI a processor adds pairs of products in 16 bits, and overflows.
LARGEST_WEIGHT = 63
PICTURES = 4  # drawn ones, which need no download and give each computer the same model
_ops = openvino.opset13


@dataclass(frozen=True)
class Recipe:
    """Change its `name` whenever the result would differ. What is `exact` is not rounded."""

    name: str
    exact_layers: tuple[str, ...] = ()
    exact_sums: tuple[str, ...] = ()


QUICK = Recipe("quick-3")
# For the tracker. Rounding the first layers loses faint detail, and causes a third of the jitter.
STEADY = Recipe(
    "steady-1",
    exact_layers=("model.bn1", "layer1.0.bn1", "layer1.0.downsample"),
    exact_sums=("layer1.0",),
)


def is_usable() -> bool:
    return platform.machine().lower() in ("x86_64", "amd64")


def quantised(converted: Path, recipe: Recipe) -> Path:
    """The folder of that model's int8 form, made if it is missing or damaged."""
    folder = converted.with_name(f"{converted.name}-int8-{recipe.name}")
    if not cpu.is_intact(folder):
        model = openvino.Core().read_model(converted / cpu.MODEL_FILE)
        _quantise(model, recipe)
        cpu.save(model, folder)
    return folder


def _quantise(model: Any, recipe: Recipe) -> None:
    """In place: the convolutions, and the transformer's feed-forward layers."""
    layers = [node for node in model.get_ordered_ops() if _is_heavy(node)]
    _read_bgr(layers[0])
    layers = [layer for layer in layers if not _is_among(layer, recipe.exact_layers)]
    sources = {each.node.name: each for each in map(_source, layers)}
    sources |= {each.node.name: each for each in _summed_branches(model, recipe.exact_sums)}
    ranges = _ranges(model, list(sources.values()))
    for source, (low, high) in zip(sources.values(), ranges, strict=True):
        _round_values(source, low, high)
    for layer in layers:
        _round_weights(layer)
    model.validate_nodes_and_infer_types()


def _is_heavy(node: Any) -> bool:
    """Attention is left out: rounding it saves little, and costs a point of recall."""
    kind = node.get_type_name()
    return bool(kind == "Convolution" or (kind == "MatMul" and ".mlp." in node.friendly_name))


def _read_bgr(first: Any) -> None:
    """Reverse the colours of the first constants once, and not of every frame's pixels."""
    node = first
    while node.get_type_name() != "Slice":
        if node.get_type_name() != "Transpose":
            constants = node.input_value(1).node.get_data()
            node.input(1).replace_source_output(_ops.constant(constants[:, ::-1].copy()).output(0))
        node = node.input_value(0).node
    node.output(0).replace(node.input_value(0))


def _is_among(node: Any, names: tuple[str, ...]) -> bool:
    return any(name in node.friendly_name for name in names)


def _source(layer: Any) -> Any:
    """Where its input is rounded: before any pooling, which is then in integers too."""
    source = layer.input_value(0)
    return source.node.input_value(0) if source.node.get_type_name() == "MaxPool" else source


def _summed_branches(model: Any, exact: tuple[str, ...]) -> Iterator[Any]:
    """Convolutions' results that join a shortcut. Rounded too, their sum stays in integers."""
    for node in model.get_ordered_ops():
        if node.get_type_name() == "Convolution" and not _is_among(node, exact):
            [biased] = (each.get_node() for each in node.output(0).get_target_inputs())
            readers = biased.output(0).get_target_inputs()
            if all(each.get_node().get_type_name() == "Add" for each in readers):
                yield biased.output(0)


def _ranges(model: Any, sources: list[Any]) -> Any:
    """Each one's least and greatest value, as the mean over the pictures."""
    rows = [_ops.reshape(source, [-1], False) for source in sources]
    ends = [end(row, [0], True) for row in rows for end in (_ops.reduce_min, _ops.reduce_max)]
    probe = openvino.Model([_ops.concat(ends, 0).output(0)], model.get_parameters())
    run = openvino.Core().compile_model(probe, "CPU", {"INFERENCE_PRECISION_HINT": "f32"})
    means = np.mean([run(scatter(seed)[None])[0] for seed in range(PICTURES)], axis=0)
    # The last digits vary from one conversion to the next, and would move boxes by a pixel.
    return np.reshape([float(f"{mean:.2g}") for mean in means], (-1, 2))


def _round_values(source: Any, low: float, high: float) -> None:
    if low < 0:  # signed bytes, with zero in its place
        high = max(high, -low)
        low = -high * 128 / 127
    else:
        low = 0.0
    readers = source.get_target_inputs()
    rounded = _ops.fake_quantize(source, *map(np.float32, (low, high, low, high)), 256)
    is_in_transformer = len(source.partial_shape) == 3  # whose shortcuts need their precision
    for reader in readers:
        if not is_in_transformer or _is_heavy(reader.get_node()):
            reader.replace_source_output(rounded.output(0))


def _round_weights(layer: Any) -> None:
    weights = layer.input_value(1).node.get_data()
    largest = np.abs(weights).max(tuple(range(1, weights.ndim)), keepdims=True)
    steps = (np.maximum(largest, 1e-12) / LARGEST_WEIGHT).astype(np.float32)
    whole = _ops.constant(np.round(weights / steps).astype(np.int8))
    layer.input(1).replace_source_output(_ops.multiply(_ops.convert(whole, "f32"), steps).output(0))
