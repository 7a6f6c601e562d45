"""Taking in an ONNX embedder: one file that holds all its weights, and the pictures it wants."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import onnx
from onnx.external_data_helper import load_external_data_for_tensor, uses_external_data

from tracer_core.model.errors import TracerError
from tracer_core.vision.model_files import (
    MOST_BYTES,
    ModelFile,
    draft_file,
    keep_draft,
    require_model_file,
)


def keep_onnx(path: Path) -> ModelFile:
    """Weights in files beside it are taken in, so that its hash covers them."""
    require_model_file(path)
    content = path.read_bytes()
    model = _parse(content, path.name)
    if external := [tensor for tensor in _tensors(model) if uses_external_data(tensor)]:
        _take_in(external, path)
        content = model.SerializeToString(deterministic=True)
    with draft_file() as draft:
        draft.write_bytes(content)
        return keep_draft(draft, path.name, ".onnx")


def stated_size(file: ModelFile) -> tuple[int, int] | None:
    """The width and height of its pictures, or None if it takes any."""
    graph = _parse(file.checked().read_bytes(), file.name).graph
    weights = {each.name for each in graph.initializer}
    inputs = [each for each in graph.input if each.name not in weights]
    sides = [side.dim_value for each in inputs for side in each.type.tensor_type.shape.dim]
    if len(inputs) != 1 or len(sides) != 4 or 3 not in (sides[1], sides[3]):
        raise TracerError(
            f"{file.name} does not take one colour picture. Choose a model that describes a "
            "picture of a vehicle."
        )
    height, width = sides[2:] if sides[1] == 3 else sides[1:3]
    return (width, height) if width > 0 and height > 0 else None


def _parse(content: bytes, name: str) -> onnx.ModelProto:
    try:
        return onnx.load_model_from_string(content)
    except Exception as error:  # protobuf's own, whose class depends on its build
        raise TracerError(f"{name} is damaged or is not an ONNX model. Choose another.") from error


def _tensors(message: Any) -> Iterator[onnx.TensorProto]:
    """At any depth. The library's own walk leaves out some places, such as sparse weights."""
    if isinstance(message, onnx.TensorProto):
        yield message
        return
    for field, value in message.ListFields():
        if field.message_type:
            for each in [value] if hasattr(value, "ListFields") else value:
                yield from _tensors(each)


def _take_in(tensors: list[onnx.TensorProto], path: Path) -> None:
    folder, size = path.parent.resolve(), 0
    for tensor in tensors:
        for place in (entry.value for entry in tensor.external_data if entry.key == "location"):
            # Before any look at the disk, which on Windows would call a named network share.
            is_local = not Path(place).anchor and ".." not in Path(place).parts
            if not is_local or not (folder / place).resolve().is_relative_to(folder):
                raise TracerError(
                    f"{path.name} refers to {place}, outside its own folder, so Tracer will not "
                    "load it. Export the model as one file."
                )
            try:
                require_model_file(folder / place)
                load_external_data_for_tensor(tensor, str(folder))
            except (TracerError, OSError, ValueError, onnx.checker.ValidationError) as error:
                raise TracerError(
                    f"Cannot read the weights that {path.name} keeps in {place}. Put that file, "
                    "whole, in the same folder."
                ) from error
        tensor.data_location = onnx.TensorProto.DEFAULT
        del tensor.external_data[:]
        if (size := size + len(tensor.raw_data)) > MOST_BYTES:
            raise TracerError(f"{path} is too large for a model: the limit is 2 GB.")
