"""Running a program as a user would, while watching the memory of all its processes."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import psutil

from tracer_core.bench.overall.figures import Figure
from tracer_core.model.errors import TracerError
from tracer_core.model.system_libraries import has_screen

SAMPLE_S = 0.1  # more often would take time from what is being timed


@dataclass(frozen=True)
class Metered:
    """`memory_mb` is the resident memory of the process and its children, by wall time."""

    output: str
    began_s: float
    ended_s: float
    memory_mb: dict[float, float]

    def figure(self, feature: str) -> Figure:
        """Of the whole run."""
        seconds = self.ended_s - self.began_s
        return self.with_peak(Figure(feature, seconds, "s", self.began_s, self.ended_s))

    def with_peak(self, figure: Figure) -> Figure:
        first_s, last_s = figure.began_s - 2 * SAMPLE_S, figure.ended_s + SAMPLE_S
        during = (mb for time_s, mb in self.memory_mb.items() if first_s <= time_s <= last_s)
        return replace(figure, peak_mb=max(during, default=0.0))


def run_module(module: str, arguments: Sequence[object], home: Path) -> Metered:
    """`home` stands in for the user's data folder, so that no setting is read or changed."""
    command = [sys.executable, "-m", module, *map(str, arguments)]
    memory_mb: dict[float, float] = {}
    with tempfile.TemporaryFile("w+", encoding="utf-8") as out, tempfile.TemporaryFile() as errors:
        began_s, environment = time.time(), os.environ | {"TRACER_HOME": str(home)}
        if not has_screen():
            environment["QT_QPA_PLATFORM"] = "offscreen"
        with psutil.Popen(command, stdout=out, stderr=errors, env=environment) as process:
            while process.poll() is None:
                memory_mb[time.time()] = _memory_mb(process)
                with suppress(psutil.TimeoutExpired, subprocess.TimeoutExpired):
                    process.wait(SAMPLE_S)
        ended_s = time.time()
        out.seek(0)
        errors.seek(0)
        if process.returncode:
            said = errors.read().decode(errors="replace").strip()
            raise TracerError(f"'{' '.join(command[2:])}' failed. {said}")
        return Metered(out.read(), began_s, ended_s, memory_mb)


def _memory_mb(process: psutil.Process) -> float:
    total = 0
    with suppress(psutil.Error):  # any of them may just have ended
        for each in (process, *process.children(recursive=True)):
            total += each.memory_info().rss
    return total / 1e6
