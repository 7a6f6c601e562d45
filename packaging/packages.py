"""Copying the installed packages that Tracer needs, and no others."""

import os
import shutil
from collections.abc import Iterable
from importlib.metadata import Distribution, distribution
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name


def dependencies(requirements: Iterable[str]) -> list[Distribution]:
    """Direct and indirect ones, for this platform."""
    seen: set[tuple[str, str]] = set()
    waiting = [(Requirement(each), "") for each in requirements]
    while waiting:
        needed, for_extra = waiting.pop()
        if needed.marker and not needed.marker.evaluate({"extra": for_extra}):
            continue
        name = canonicalize_name(needed.name)
        for extra in ("", *needed.extras):
            if (name, extra) not in seen:
                seen.add((name, extra))
                waiting += ((Requirement(r), extra) for r in distribution(name).requires or ())
    return [distribution(name) for name, extra in sorted(seen) if not extra]


def copy_dependencies(requirements: Iterable[str], packages: Path) -> None:
    """Without their scripts, which lie outside the folder of packages."""
    for needed in dependencies(requirements):
        for file in needed.files or ():
            source, target = Path(file.locate()), packages / file
            if ".." not in file.parts and source.is_file() and not target.exists():
                target.parent.mkdir(parents=True, exist_ok=True)
                _link_or_copy(source, target)


def _link_or_copy(source: Path, target: Path) -> None:
    try:
        os.link(source, target)
    except OSError:  # another drive
        shutil.copy2(source, target)
