"""Running a network on an NVIDIA GPU in half precision, with its pictures cut there too."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from tracer_core.model.picture import Floats
from tracer_core.vision.cuts import Cut, by_size
from tracer_core.vision.detector import whole_factor

WARM_UP_RUNS = 3  # kernels are chosen and memory is claimed before a graph can be recorded


def pictures_of(cuts: Sequence[Cut]) -> Tensor:
    """As `Cut.picture` makes them, to within rounding. Each frame is sent to the GPU once."""
    frames = {id(cut.frame): cut.frame for cut in cuts}
    sent = {
        key: torch.from_numpy(np.require(frame, requirements=["C", "W"])).cuda()
        for key, frame in frames.items()
    }
    return torch.cat([_picture(sent[id(cut.frame)], cut) for cut in cuts])


def _picture(frame: Tensor, cut: Cut) -> Tensor:
    part = frame[cut.box.slices(frame.shape)] if cut.box else frame
    planes = part.permute(2, 0, 1)[None].float()
    if (factor := whole_factor(part.shape, *cut.size)) > 1:
        planes = nn.functional.avg_pool2d(planes, factor, ceil_mode=True)
        planes = planes[..., : round(len(part) / factor), : round(part.shape[1] / factor)]
    planes = nn.functional.interpolate(planes, cut.size[::-1], mode="bilinear")
    return planes.round().to(torch.uint8).permute(0, 2, 3, 1)


class _Pass:
    """A pass over a batch of fixed shape."""

    def __init__(self, module: nn.Module, shape: tuple[int, ...]) -> None:
        self._module = module
        self._input = torch.zeros(shape, dtype=torch.uint8).cuda()

    def run(self, pictures: Tensor) -> Floats:
        self._input[: len(pictures)] = pictures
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

    def __call__(self, cuts: Sequence[Cut]) -> list[Floats]:
        while True:
            try:
                return self._in_batches(cuts)
            except torch.OutOfMemoryError:
                if self.batch_size == 1:
                    raise
            # Only out here has the traceback let go of the tensors that filled the memory.
            self.batch_size //= 2
            self._passes.clear()
            torch.cuda.empty_cache()

    @torch.no_grad()
    def _in_batches(self, cuts: Sequence[Cut]) -> list[Floats]:
        outputs: dict[int, Floats] = {}
        for (width, height), indices in by_size(cuts).items():
            shape = height, width, 3
            if shape not in self._passes:
                self._passes[shape] = self._new_pass(self._module, (self.batch_size, *shape))
            for start in range(0, len(indices), self.batch_size):
                batch = indices[start : start + self.batch_size]
                pictures = pictures_of([cuts[index] for index in batch])
                outputs.update(zip(batch, self._passes[shape].run(pictures), strict=True))
                if cuts[batch[0]].box:  # a vehicle's colours are read from it next
                    for index, made in zip(batch, pictures.cpu().numpy(), strict=True):
                        cuts[index].made = np.ascontiguousarray(made)
        return [outputs[index] for index in range(len(cuts))]
