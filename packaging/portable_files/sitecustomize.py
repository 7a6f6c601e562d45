"""Run by the portable folder's Python as it starts, in spawned workers too."""

import os
import site
import sys
from pathlib import Path

_RUNTIME = Path(__file__).resolve().parent

site.addsitedir(str(_RUNTIME / "packages"))
os.environ.setdefault("TRACER_MODELS", str(_RUNTIME.parent / "models"))
if sys.platform == "linux":
    # The loader has read this by now. A PDF viewer that Tracer opens must not get our libraries,
    # and a worker gets them again by starting through the same script.
    os.environ["LD_LIBRARY_PATH"] = os.environ.get("LD_LIBRARY_PATH", "").partition(":")[2]
    sys.executable = str(_RUNTIME / "python")
