"""An ONNX embedder as an OpenVINO model that takes raw pixels."""

from tracer_core.model.errors import TracerError
from tracer_core.vision.choice import Colours, Embedder
from tracer_core.vision.cpu import openvino

MOST_VALUES = 16_384  # past this it is a map of the picture, and no description


def onnx_network(embedder: Embedder) -> openvino.Model:
    """Its first output is the description."""
    name, (width, height) = embedder.file.name, embedder.size
    try:
        whole = openvino.Core().read_model(embedder.file.checked())
        model = openvino.Model(whole.get_results()[:1], whole.get_parameters())
        has_planes = model.input().partial_shape[1] == openvino.Dimension(3)
        model.reshape([1, 3, height, width] if has_planes else [1, height, width, 3])
    except RuntimeError as error:
        raise TracerError(
            f"{name} cannot be run on one picture of {width}×{height} pixels. Export it with "
            "standard operators and a batch of 1, or give another picture size."
        ) from error
    sides = model.output().partial_shape
    if sum(side != openvino.Dimension(1) for side in sides) != 1 or any(
        side.max_length > MOST_VALUES for side in sides
    ):
        raise TracerError(
            f"{name} gives values of shape {sides}, and not one row that describes a picture. "
            "Choose a model for re-identification."
        )
    return _from_pixels(model, embedder, "NCHW" if has_planes else "NHWC")


def _from_pixels(model: openvino.Model, embedder: Embedder, layout: str) -> openvino.Model:
    steps = openvino.preprocess.PrePostProcessor(model)
    steps.input().tensor().set_element_type(openvino.Type.u8).set_layout(openvino.Layout("NHWC"))
    steps.input().model().set_layout(openvino.Layout(layout))
    before = steps.input().preprocess().convert_element_type(openvino.Type.f32)
    if embedder.colours is Colours.RGB:
        before.reverse_channels()
    mean, deviation = embedder.standard
    before.mean(mean).scale(deviation)
    steps.output().tensor().set_element_type(openvino.Type.f32)
    return steps.build()
