"""Telling, on Linux, when a process deletes or renames a file that it holds. Windows refuses."""

import os
from contextlib import suppress
from pathlib import Path

# For each audit event, how many of its first arguments are paths that must be free.
_PATHS = {"os.remove": 1, "shutil.rmtree": 1, "os.rename": 2}


def files_in_the_way(event, arguments):
    paths = arguments[: _PATHS.get(event, 0)]
    places = [Path(os.fsdecode(each)).resolve() for each in paths]
    # Python's shared memory is a deleted file on Linux alone.
    held = _held() if any(not place.name.startswith("pym-") for place in places) else ()
    return sorted({file for file in held for place in places if file.is_relative_to(place)})


def _held():
    with suppress(FileNotFoundError):  # another system
        for line in Path("/proc/self/maps").read_bytes().splitlines():
            yield Path(os.fsdecode(line.split(None, 5)[-1]))
        for descriptor in Path("/proc/self/fd").iterdir():
            with suppress(OSError):  # closed since
                if descriptor.is_file():
                    yield descriptor.readlink()
