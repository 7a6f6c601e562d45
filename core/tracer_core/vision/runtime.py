"""Choosing where the two networks run, and going on on the CPU if the GPU fails."""

import ctypes
import os
import sys
import threading
from collections.abc import Callable, Sequence

from tracer_core.model.errors import TracerError
from tracer_core.model.folders import cache_folder
from tracer_core.model.picture import Floats
from tracer_core.model.progress import OnProgress, Progress, ignore_progress
from tracer_core.vision.backends import Backend
from tracer_core.vision.cuts import Cut
from tracer_core.vision.notices import Notice, tell

# One output per picture, which does not depend on the pictures it came with.
Network = Callable[[Sequence[Cut]], list[Floats]]

DEVICES = ("auto", "cuda", "cpu", "cpu-fp32", "cpu-bf16", "cpu-int8")
CUDA_FRAMES, CUDA_CROPS = 4, 32
_DETECTOR, _EMBEDDER, _STEADY_DETECTOR = range(3)


class Runtime:
    """`device` is "GPU" or "CPU". TRACER_DEVICE overrides the one that is `wanted`.

    One thread may detect while another embeds.
    """

    device: str
    precision: str

    def __init__(
        self, detector: Backend, embedder: Backend, wanted: str, on_progress: OnProgress
    ) -> None:
        wanted = os.environ.get("TRACER_DEVICE", wanted).lower()
        if wanted not in DEVICES:
            raise TracerError(
                f"TRACER_DEVICE is {wanted!r}. Set it to one of: {', '.join(DEVICES)}."
            )
        self._backends = detector, embedder
        self._networks: list[Network] = []
        self._on_gpu = threading.Lock()  # recording a CUDA graph bears no other thread's work
        if wanted in ("auto", "cuda") and has_cuda():
            self._use_gpu(on_progress)
        elif wanted == "cuda":
            raise TracerError(
                "Tracer is set to use the graphics card (cuda), but torch finds no NVIDIA GPU "
                "here. Change that under Models (Ctrl+,), or in TRACER_DEVICE if it is set."
            )
        else:
            self._use_cpu(wanted, on_progress)

    def detect(self, cuts: Sequence[Cut], steadily: bool = False) -> list[Floats]:
        """`steadily` finds no more vehicles, but its boxes jitter less, which a tracker needs."""
        return self._run(_STEADY_DETECTOR if steadily else _DETECTOR, cuts)

    def embed(self, cuts: Sequence[Cut]) -> list[Floats]:
        return self._run(_EMBEDDER, cuts)

    def _run(self, which: int, cuts: Sequence[Cut]) -> list[Floats]:
        with self._on_gpu:
            if self.device == "GPU":
                try:
                    return self._networks[which](cuts)
                except RuntimeError as error:  # torch's errors of memory, driver and hardware
                    problem = _gpu_problem(error)
                self._leave_gpu(problem, ignore_progress)
        return self._networks[which](cuts)

    def _use_gpu(self, on_progress: OnProgress) -> None:
        from tracer_core.vision.cuda import CudaNetwork

        for backend, batch_size in zip(self._backends, (CUDA_FRAMES, CUDA_CROPS), strict=True):
            if backend.is_onnx:
                self._networks.append(_on_cpu(backend, "cpu", on_progress))
                continue
            build = backend.fetch(on_progress)
            on_progress(Progress("Loading the models onto the GPU"))
            module = build()
            try:
                self._networks.append(CudaNetwork(module, batch_size, backend.is_recordable))
            except RuntimeError as error:
                self._leave_gpu(_gpu_problem(error), on_progress)
                return
        self._networks.append(self._networks[_DETECTOR])
        self.device, self.precision = "GPU", "fp16"

    def _leave_gpu(self, problem: str, on_progress: OnProgress) -> None:
        text = (
            f"The graphics card {problem}, so Tracer goes on with the processor, which is slower. "
            "Nothing is lost. To try the card again, close other programs and reopen the case."
        )
        tell(Notice(text, "CPU"))
        self._use_cpu("cpu", on_progress)

    def _use_cpu(self, wanted: str, on_progress: OnProgress) -> None:
        from tracer_core.vision import cpu, int8

        detector, embedder = self._backends
        detect = steady = _on_cpu(detector, wanted, on_progress)
        precision = "bf16" if _in_bf16(wanted) else "fp32"
        if detector.suits_int8 and wanted not in ("cpu-fp32", "cpu-bf16") and int8.is_usable():
            converted = cache_folder() / detector.key
            detect, steady = (
                cpu.CpuNetwork(int8.quantised(converted, each), _in_bf16(wanted))
                for each in (int8.QUICK, int8.STEADY)
            )
            precision = f"int8 and {precision}"
        self._networks = [detect, _on_cpu(embedder, wanted, on_progress), steady]
        self.device, self.precision = "CPU", precision


def has_cuda() -> bool:
    try:  # without NVIDIA's driver, spare the seconds that importing torch takes
        ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return False
    import torch

    return torch.cuda.is_available()


def _gpu_problem(error: RuntimeError) -> str:
    first_line = str(error).partition("\n")[0]
    return "ran out of memory" if "out of memory" in first_line else f"failed ({first_line})"


def _in_bf16(wanted: str) -> bool:
    from tracer_core.vision import cpu

    return wanted not in ("cpu-fp32", "cpu-int8") and cpu.has_bf16()


def _on_cpu(backend: Backend, wanted: str, on_progress: OnProgress) -> Network:
    """It is converted on first use, and again if it is ever found damaged."""
    from tracer_core.vision import cpu

    folder = cache_folder() / backend.key
    if not cpu.is_intact(folder):
        build = backend.fetch(on_progress)
        on_progress(Progress(f"Preparing the {backend.role} for this computer (once)"))
        cpu.save(build() if backend.is_onnx else cpu.convert(build(), backend.size), folder)
    return cpu.CpuNetwork(folder, _in_bf16(wanted))
