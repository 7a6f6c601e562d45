"""The cases opened lately. Losing the list is never worth an error."""

import os
from contextlib import suppress
from pathlib import Path

from tracer_core.model.folders import data_folder

MOST_REMEMBERED = 10


def recent_cases() -> list[Path]:
    """Newest first, and only those that are there now."""
    return [path for path in _remembered() if os.path.isfile(path)]  # noqa: PTH113


def remember_case(path: Path) -> None:
    paths = list(dict.fromkeys([path.absolute(), *_remembered()]))[:MOST_REMEMBERED]
    with suppress(OSError):
        _list_file().parent.mkdir(parents=True, exist_ok=True)
        _list_file().write_bytes(b"\n".join(map(os.fsencode, paths)))


def _remembered() -> list[Path]:
    try:
        return [Path(os.fsdecode(line)) for line in _list_file().read_bytes().splitlines()]
    except OSError:
        return []


def _list_file() -> Path:
    return data_folder() / "recent cases.txt"
