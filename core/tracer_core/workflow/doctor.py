"""Checking that this computer can run Tracer, by trying. Nothing is downloaded."""

import os
import shutil
import subprocess
import sys
import uuid
from contextlib import closing
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

import numpy as np

from tracer_core.model.errors import Cancelled, TracerError
from tracer_core.model.folders import cache_folder, data_folder
from tracer_core.model.progress import OnProgress, Progress
from tracer_core.model.system_libraries import (
    has_screen,
    how_to_install,
    missing_libraries,
    needs_x11,
)
from tracer_core.vision.worker import VisionWorker

ENOUGH_GB = 1.0  # for the demo town, or the models and their conversions
_QT_WAIT_S = 60
_START_QT = "from PySide6.QtWidgets import QApplication; print(QApplication([]).platformName())"


class Health(StrEnum):
    OK = "ok"
    NOTE = "note"
    PROBLEM = "problem"


@dataclass(frozen=True)
class Check:
    subject: str
    health: Health
    found: str
    advice: str = ""


def check_computer(on_progress: OnProgress) -> list[Check]:
    return [
        check_folder("Data folder", data_folder(), "TRACER_HOME"),
        check_folder("Cache folder", cache_folder(), "TRACER_CACHE"),
        check_window(),
        *check_models(on_progress),
    ]


def check_folder(subject: str, folder: Path, variable: str) -> Check:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        trial = folder / f".tracer-{uuid.uuid4().hex}"
        trial.touch()
        trial.unlink()
        free_gb = shutil.disk_usage(folder).free / 1e9
    except OSError as error:
        found = f"Cannot write to {folder}: {error.strerror}."
        return Check(subject, Health.PROBLEM, found, f"Set {variable} to a folder of your own.")
    found = f"{folder}, with {free_gb:,.1f} GB free."
    if free_gb < ENOUGH_GB:
        advice = f"Free {ENOUGH_GB:g} GB on that drive, or set {variable} to a folder on another."
        return Check(subject, Health.PROBLEM, found, advice)
    return Check(subject, Health.OK, found)


def check_window() -> Check:
    """In another process, since Qt aborts where it cannot start."""
    if missing := missing_libraries(needs_x11()):
        return Check("Window", Health.PROBLEM, "Qt lacks libraries.", how_to_install(missing))
    if not has_screen():
        advice = "The commands need none. For the window, start Tracer from a desktop."
        return Check("Window", Health.NOTE, "There is no screen here.", advice)
    # OpenCV has pointed this process at plug-ins of its own.
    environment = {k: v for k, v in os.environ.items() if k != "QT_QPA_PLATFORM_PLUGIN_PATH"}
    advice = "Check DISPLAY and QT_QPA_PLATFORM, if they are set. Otherwise reinstall Tracer."
    try:
        started = subprocess.run(
            [sys.executable, "-P", "-c", _START_QT],
            env=environment,
            capture_output=True,
            errors="replace",
            timeout=_QT_WAIT_S,
        )
    except subprocess.TimeoutExpired:
        return Check("Window", Health.PROBLEM, "Qt does not answer.", advice)
    if started.returncode:
        lines = started.stderr.strip().splitlines() or ["it crashed"]
        complaint = lines[-1] if lines[0].startswith("Traceback") else lines[0]
        return Check("Window", Health.PROBLEM, f"Qt cannot start: {complaint}", advice)
    return Check("Window", Health.OK, f"Qt starts, on '{started.stdout.strip()}'.")


def check_models(on_progress: OnProgress) -> list[Check]:
    """The GPU is judged only where the models run."""

    def short_of_downloading(progress: Progress) -> None:
        if progress.stage.startswith("Downloading"):
            raise Cancelled
        on_progress(progress)

    try:
        with closing(VisionWorker()) as vision:
            device = vision.start(short_of_downloading)
            picture = np.zeros((360, 640, 3), np.uint8)
            vision.detect([picture])
            vision.describe([picture])
    except Cancelled:
        advice = (
            "The first search downloads them. With no network, run 'tracer models copy FOLDER' on "
            "a computer that has one, bring the folder, and set TRACER_MODELS to it."
        )
        return [Check("Models", Health.NOTE, "They are not on this computer yet.", advice)]
    except TracerError as error:
        return [Check("Models", Health.PROBLEM, "They cannot be used.", str(error))]
    return [Check("Models", Health.OK, f"They run: {vision.identity}."), check_gpu(device)]


def check_gpu(device: str) -> Check:
    if device == "GPU":
        return Check("GPU", Health.OK, "The models run on the NVIDIA GPU.")
    if not shutil.which("nvidia-smi"):
        return Check("GPU", Health.OK, "There is no NVIDIA driver, so the models run on the CPU.")
    advice = (
        "Unless the processor was chosen, in the settings or by TRACER_DEVICE, update the driver "
        "and install a torch with CUDA as pytorch.org directs: on Windows, PyPI's has none."
    )
    return Check("GPU", Health.NOTE, "There is an NVIDIA driver, yet the CPU is in use.", advice)
