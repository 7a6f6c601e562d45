"""The two PP-OCR networks in RapidOCR's wheel: one finds lines of lettering, one reads a line.

RapidOCR's own classes are not used. They log, may download, and hide the probabilities.
"""

import os
from typing import Any

import numpy as np

from tracer_core.model.picture import Floats, Image
from tracer_core.vision import cpu
from tracer_core.vision.plates.files import reader_files

LINE_HEIGHT_PX = 48
STRIDE_PX = 32  # the finder takes pictures whose sides are multiples of this
# OpenVINO prepares for each size of picture, which takes as long as a look. So pictures are padded
# to one of few sizes.
_SIDES_PX = (64, 128, 192, 256, 320, 384, 448, 576, 704, 896, 1088, 1280)
# Of what it prepared. Keeping more is a tenth quicker, for 80 MB.
_FEW_SHAPES = {"CPU_RUNTIME_CACHE_CAPACITY": "300"}


class TextNetworks:
    """`symbols` names the columns of `spell`. The first is CTC's blank."""

    def __init__(self, bf16: bool) -> None:
        core = cpu.openvino.Core()
        finder, speller = map(core.read_model, reader_files())
        listed = speller.get_rt_info()["framework"]["character"].astype(str)
        self.symbols: list[str] = ["", *listed.removesuffix("\n").split("\n"), " "]
        # Finding is most of the cost, and gains little from all cores. Spelling stays exact.
        precision, threads = "bf16" if bf16 else "f32", max((os.cpu_count() or 1) // 2, 1)
        quick = cpu.settings(precision) | {"INFERENCE_NUM_THREADS": str(threads)}
        self._finder = core.compile_model(finder, "CPU", quick | _FEW_SHAPES)
        self._speller = core.compile_model(speller, "CPU", cpu.settings("f32") | _FEW_SHAPES)

    def find(self, picture: Image) -> Floats:
        """For each pixel, the chance that it lies in the core of a line."""
        height, width = picture.shape[:2]
        padded = np.pad(picture, [_padding(height), _padding(width), (0, 0)], mode="edge")
        chances: Floats = _run(self._finder, padded)[0, :height, :width]
        return chances

    def spell(self, line: Image) -> Floats:
        """For each 8 px along a line LINE_HEIGHT_PX high, the chance of each symbol."""
        return _run(self._speller, line)


def _padding(side_px: int) -> tuple[int, int]:
    return 0, next((each - side_px for each in _SIDES_PX if each >= side_px), 0)


def _run(network: Any, picture: Image) -> Floats:
    planes = np.ascontiguousarray(picture.transpose(2, 0, 1)[None], np.float32) / 127.5 - 1
    output: Floats = network(planes)[0][0]
    return output
