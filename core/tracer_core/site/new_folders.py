"""Making a folder for some work, and leaving none behind if the work fails."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import takewhile
from pathlib import Path


def absent_folders(folder: Path) -> list[Path]:
    """Those that making this one would make, innermost first."""
    return list(takewhile(lambda each: not os.path.lexists(each), (folder, *folder.parents)))


def remove_if_empty(folders: Iterable[Path]) -> None:
    for folder in folders:
        with suppress(OSError):  # something else has been put there
            folder.rmdir()


@contextmanager
def folder_for_work(folder: Path) -> Iterator[None]:
    made = absent_folders(folder)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        yield
    except BaseException:
        remove_if_empty(made)
        raise
