"""Running a network on the CPU through OpenVINO, in bf16 where the processor has it."""

import shutil
import sys
import tempfile
import warnings
import zlib
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from tracer_core.model.errors import TracerError
from tracer_core.model.picture import Floats
from tracer_core.vision.cuts import Cut, by_size

# Importing OpenVINO reports to its maker unless this package fails to import.
sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]
import openvino  # noqa: E402

if TYPE_CHECKING:
    from torch import nn

__all__ = ["CpuNetwork", "convert", "has_bf16", "is_intact", "openvino", "save", "settings"]

MODEL_FILE, WEIGHTS_FILE, CHECKSUM_FILE = "model.xml", "model.bin", "checksum.txt"
EXAMPLE_PX = 224
STREAMS = 2  # more would seldom be filled, as a round of the search has four frames


def has_bf16() -> bool:
    return "BF16" in openvino.Core().get_property("CPU", "OPTIMIZATION_CAPABILITIES")


def settings(precision: str) -> dict[str, str]:
    """Threads are not tied to cores, since they share those with decoding and other networks."""
    hints = {"INFERENCE_PRECISION_HINT": precision, "PERFORMANCE_HINT": "LATENCY"}
    return hints | {"ENABLE_CPU_PINNING": "NO"}


def is_intact(folder: Path) -> bool:
    """OpenVINO would run damaged weights without complaint."""
    try:
        return (folder / CHECKSUM_FILE).read_bytes() == _checksum(folder)
    except OSError:
        return False


def _checksum(folder: Path) -> bytes:
    checksum = 0
    for name in (MODEL_FILE, WEIGHTS_FILE):
        with (folder / name).open("rb") as file:
            while block := file.read(2**20):
                checksum = zlib.crc32(block, checksum)
    return b"%08x" % checksum


def convert(module: "nn.Module", size: tuple[int, int] | None) -> Any:
    """`module` in OpenVINO's form, for pictures of that width and height, or of any."""
    import torch

    width, height = size or (EXAMPLE_PX, EXAMPLE_PX)
    example = torch.zeros(1, height, width, 3, dtype=torch.uint8)
    shape = list(example.shape) if size else [1, -1, -1, 3]
    with warnings.catch_warnings(action="ignore"), torch.no_grad():  # tracing is talkative
        return openvino.convert_model(module.eval(), example_input=example, input=[shape])


def save(model: Any, folder: Path) -> None:
    """The folder appears whole or not at all."""
    try:
        _save(model, folder)
    except (OSError, RuntimeError) as error:
        if not is_intact(folder):  # or another process has just put it there
            raise TracerError(
                f"Cannot save the prepared models in {folder.parent}. Free some disk space, or "
                "set TRACER_CACHE to a folder that you can write to."
            ) from error


def _save(model: Any, folder: Path) -> None:
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        written = Path(scratch, folder.name)
        openvino.save_model(model, written / MODEL_FILE, compress_to_fp16=False)
        (written / CHECKSUM_FILE).write_bytes(_checksum(written))
        if not is_intact(folder):  # another process may have finished first
            shutil.rmtree(folder, ignore_errors=True)
            written.rename(folder)


class CpuNetwork:
    """A batch is queued a picture at a time: on a CPU, one large pass is hardly faster."""

    def __init__(self, folder: Path, bf16: bool) -> None:
        self._core = openvino.Core()
        self._file = folder / MODEL_FILE
        self._precision = "bf16" if bf16 else "f32"
        self._queues: dict[tuple[int, ...], tuple[Any, Any]] = {}

    @cached_property
    def _model(self) -> Any:
        return self._core.read_model(self._file)

    def __call__(self, cuts: Sequence[Cut]) -> list[Floats]:
        outputs: dict[int, Floats] = {}
        for (width, height), indices in by_size(cuts).items():
            shape = height, width, 3
            if shape not in self._queues:
                self._queues[shape] = self._compile(shape)
            alone, abreast = self._queues[shape]
            odd = len(indices) % STREAMS
            for queue, part in ((alone, indices[:odd]), (abreast, indices[odd:])):
                outputs |= _run(queue, {index: cuts[index] for index in part})
        return [outputs[index] for index in range(len(cuts))]

    def _compile(self, shape: tuple[int, ...]) -> tuple[Any, Any]:
        """One queue gives a picture all cores. The other shares them out, so they wait less.

        Only the first shape gets both, since each holds its own copy of the weights. A fixed
        shape lets the compiler fold everything that depends on the size alone.
        """
        model = self._model.clone()
        model.reshape([1, *shape])

        def queue(**more: str) -> Any:
            chosen = settings(self._precision) | more
            return openvino.AsyncInferQueue(self._core.compile_model(model, "CPU", chosen))

        alone = queue()
        if self._queues:
            return alone, alone
        abreast = queue(NUM_STREAMS=str(STREAMS))
        # Fewer threads may add up in another order, and company must not change a result.
        pixels = np.random.default_rng(0).integers(0, 256, shape, np.uint8)
        noise = {0: Cut(pixels, (shape[1], shape[0]))}
        is_same = np.array_equal(_run(alone, noise)[0], _run(abreast, noise)[0])
        return alone, abreast if is_same else alone


def _run(queue: Any, cuts: Mapping[int, Cut]) -> dict[int, Floats]:
    outputs: dict[int, Floats] = {}

    def keep(request: Any, index: int) -> None:
        outputs[index] = request.get_output_tensor().data[0].copy()

    queue.set_callback(keep)
    for index, cut in cuts.items():
        queue.start_async(cut.picture[None], index)
    queue.wait_all()
    return outputs
