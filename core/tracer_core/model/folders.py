"""Where Tracer keeps what belongs to the user and to no case."""

import os
import uuid
from pathlib import Path

import platformdirs


def may_write_in(folder: Path) -> bool:
    """By trying, since on Windows `os.access` says yes of every folder."""
    trial = folder / f".tracer-{uuid.uuid4().hex}"
    try:
        trial.touch()
        trial.unlink()
    except OSError:
        return False
    return True


def data_folder() -> Path:
    """The demo and the list of recent cases. TRACER_HOME moves it."""
    return Path(os.environ.get("TRACER_HOME") or platformdirs.user_data_path("tracer", False))


def cache_folder() -> Path:
    """Models converted for this machine; safe to delete. TRACER_CACHE moves it."""
    return Path(os.environ.get("TRACER_CACHE") or platformdirs.user_cache_path("tracer", False))
