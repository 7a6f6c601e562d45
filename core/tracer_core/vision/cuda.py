"""Running a network on an NVIDIA GPU in half precision."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from tracer_core.model.picture import Floats, Image
from tracer_core.vision.batches import by_shape

WARM_UP_RUNS = 3  # kernels are chosen and memory is claimed before a graph can be recorded


class _Pass:
    """A pass over a batch of fixed shape."""

    def __init__(self, module: nn.Module, shape: tuple[int, ...]) -> None:
        self._module = module
        self._staging = torch.zeros(shape, dtype=torch.uint8).pin_memory()
        self._input = self._staging.cuda()

    def run(self, pictures: Sequence[Image]) -> Floats:
        np.stack(pictures, out=self._staging.numpy()[: len(pictures)])
        self._input.copy_(self._staging, non_blocking=True)
        outputs: Floats = self._forward()[: len(pictures)].cpu().numpy()
        return outputs

    def _forward(self) -> Tensor:
        output: Tensor = self._module(self._input)
        return output


class _RecordedPass(_Pass):
    """At these sizes launching the kernels one by one takes longer than running them."""

    def __init__(self, module: nn.Module, shape: tuple[int, ...]) -> None:
        super().__init__(module, shape)
        side = torch.cuda.Stream()  # type: ignore[no-untyped-call]
        side.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(side):
            for _ in range(WARM_UP_RUNS):
                module(self._input)
        torch.cuda.current_stream().wait_stream(side)
        self._graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(self._graph):
            self._output: Tensor = module(self._input)

    def _forward(self) -> Tensor:
        self._graph.replay()
        return self._output


class CudaNetwork:
    """Every batch is filled to one size, since another size would round differently.

    That size halves each time memory runs out. If not even one picture fits, the error is raised.
    """

    def __init__(self, module: nn.Module, batch_size: int, is_recordable: bool) -> None:
        self._module = module.eval().half().cuda()
        self._module.to(memory_format=torch.channels_last)
        self.batch_size = batch_size
        self._new_pass = _RecordedPass if is_recordable else _Pass
        self._passes: dict[tuple[int, ...], _Pass] = {}

    def __call__(self, pictures: Sequence[Image]) -> list[Floats]:
        while True:
            try:
                return self._in_batches(pictures)
            except torch.OutOfMemoryError:
                if self.batch_size == 1:
                    raise
            # Only out here has the traceback let go of the tensors that filled the memory.
            self.batch_size //= 2
            self._passes.clear()
            torch.cuda.empty_cache()

    @torch.no_grad()
    def _in_batches(self, pictures: Sequence[Image]) -> list[Floats]:
        outputs: dict[int, Floats] = {}
        for shape, indices in by_shape(pictures).items():
            if shape not in self._passes:
                self._passes[shape] = self._new_pass(self._module, (self.batch_size, *shape))
            for start in range(0, len(indices), self.batch_size):
                batch = indices[start : start + self.batch_size]
                rows = self._passes[shape].run([pictures[index] for index in batch])
                outputs.update(zip(batch, rows, strict=True))
        return [outputs[index] for index in range(len(pictures))]
