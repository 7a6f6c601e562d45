"""Everything in Tracer that needs no window."""

import os
import sys

# NumPy's matrices here are small, and its idle threads spin on the cores that the models need.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# ONNX Runtime, which some of our libraries can load, otherwise reports to its maker.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

# On Windows the window and its workers have no console, and libraries write to one regardless.
for _stream in ("stdout", "stderr"):
    if getattr(sys, _stream) is None:
        setattr(sys, _stream, open(os.devnull, "w", encoding="utf-8"))  # noqa: PTH123, SIM115
