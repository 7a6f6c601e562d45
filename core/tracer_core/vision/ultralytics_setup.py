"""Importing Ultralytics so that it opens no connection and leaves the process as it found it."""

import importlib
import os
import threading
from types import ModuleType

import cv2
import numpy as np
import PIL.Image

from tracer_core.model.folders import cache_folder

_IMPORTING = threading.Lock()


def import_ultralytics(module: str = "ultralytics") -> ModuleType:
    """The only way to import it or one of its modules. It brings torch with it."""
    with _IMPORTING, np.printoptions():
        _set_environment()
        threads = cv2.getNumThreads()
        open_picture = PIL.Image.open  # its stand-in answers a bad file with a failed import
        # torch reads OpenMP's thread count as it loads, and Ultralytics would set that to 1 first.
        importlib.import_module("torch")
        had_openmp_count = bool(os.environ.get("OMP_NUM_THREADS"))
        try:
            return importlib.import_module(module)
        finally:
            cv2.setNumThreads(threads)
            PIL.Image.open = open_picture
            if not had_openmp_count:
                os.environ.pop("OMP_NUM_THREADS", None)


def _set_environment() -> None:
    os.environ.update(
        YOLO_OFFLINE="true",  # no look-up of the network, and so no analytics or error reports
        YOLO_AUTOINSTALL="false",
        YOLO_VERBOSE="false",  # it logs to standard output
        YOLO_CONFIG_DIR=str(cache_folder()),
        ULTRALYTICS_SAFE_LOAD="true",  # weights never run code
    )
