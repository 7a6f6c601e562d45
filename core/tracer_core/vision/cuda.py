"""Running a network on an NVIDIA GPU in half precision."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import torch
from torch import nn

from tracer_core.model.picture import Floats, Image

WARM_UP_RUNS = 3  # kernels are chosen and memory is claimed before a graph can be recorded


class _Graph:
    """One recorded pass over a batch of fixed shape.

    At these sizes launching the kernels one by one takes longer than running them.
    """

    def __init__(self, module: nn.Module, shape: tuple[int, ...]) -> None:
        self._staging = torch.zeros(shape, dtype=torch.uint8).pin_memory()
        self._input = self._staging.cuda()
        side = torch.cuda.Stream()  # type: ignore[no-untyped-call]
        side.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(side):
            for _ in range(WARM_UP_RUNS):
                module(self._input)
        torch.cuda.current_stream().wait_stream(side)
        self._graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(self._graph):
            self._output = module(self._input)

    def run(self, pictures: Sequence[Image]) -> Floats:
        np.stack(pictures, out=self._staging.numpy()[: len(pictures)])
        self._input.copy_(self._staging, non_blocking=True)
        self._graph.replay()
        outputs: Floats = self._output[: len(pictures)].cpu().numpy()
        return outputs


class CudaNetwork:
    """Every batch is filled to one size, since another size would round differently."""

    def __init__(self, module: nn.Module, batch_size: int) -> None:
        self._module = module.eval().half().cuda()
        self._module.to(memory_format=torch.channels_last)
        self._batch_size = batch_size
        self._graphs: dict[tuple[int, ...], _Graph] = {}

    @torch.no_grad()
    def __call__(self, pictures: Sequence[Image]) -> list[Floats]:
        by_shape = defaultdict(list)
        for index, picture in enumerate(pictures):
            by_shape[picture.shape].append(index)
        outputs: dict[int, Floats] = {}
        for shape, indices in by_shape.items():
            if shape not in self._graphs:
                self._graphs[shape] = _Graph(self._module, (self._batch_size, *shape))
            for start in range(0, len(indices), self._batch_size):
                batch = indices[start : start + self._batch_size]
                rows = self._graphs[shape].run([pictures[index] for index in batch])
                outputs.update(zip(batch, rows, strict=True))
        return [outputs[index] for index in range(len(pictures))]
