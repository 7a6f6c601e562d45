"""Where Tracer keeps what belongs to the user and to no case."""

import os
from pathlib import Path

import platformdirs


def data_folder() -> Path:
    """The demo and the list of recent cases. TRACER_HOME moves it."""
    return Path(os.environ.get("TRACER_HOME") or platformdirs.user_data_path("tracer", False))


def cache_folder() -> Path:
    """Models converted for this machine; safe to delete. TRACER_CACHE moves it."""
    return Path(os.environ.get("TRACER_CACHE") or platformdirs.user_cache_path("tracer", False))
