"""Copying this interpreter into a folder from which it runs wherever that is moved."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable
from pathlib import Path

from tracer_core.model.system_libraries import ON_A_SCREEN

# A file of paths beside the program makes Python ignore the environment and the registry.
_PATHS = ".\nstdlib\nnative\nimport site\n"
_UNUSED = shutil.ignore_patterns(
    *("site-packages", "lib-dynload", "config-*", "test", "ensurepip", "idlelib", "tkinter"),
    *("turtledemo", "sitecustomize.*", "*.opt-?.pyc", "_tkinter*", "_test*", "tcl*.dll", "tk*.dll"),
)
# These must be the computer's own, to match its kernel and its graphics driver.
_NEVER_COPIED = re.compile(r"lib(c|m|dl|rt|util|pthread|resolv|X11|X11-xcb|xcb|Xau|Xdmcp)\.so")
_VISUAL_CPP = ("msvcp140*.dll", "vcruntime140*.dll", "vcomp140.dll", "concrt140.dll")


def copy_interpreter(runtime: Path) -> None:
    shutil.copytree(sysconfig.get_path("stdlib"), runtime / "stdlib", ignore=_UNUSED)
    if sys.platform == "win32":
        copy_windows_program(Path(sys.base_prefix), Path(os.environ["SYSTEMROOT"]), runtime)
    else:
        _copy_linux_program(runtime)


def copy_windows_program(python: Path, windows: Path, runtime: Path) -> None:
    """With the Visual C++ libraries, which only an administrator could install."""
    shutil.copytree(python / "DLLs", runtime / "native", ignore=_UNUSED)
    libraries = [file for pattern in _VISUAL_CPP for file in (windows / "System32").glob(pattern)]
    # The system's come last: they are at least as new as Python's, and must match each other.
    for file in (*python.glob("*.dll"), *libraries):
        shutil.copy2(file, runtime)
    for name in ("python", "pythonw"):
        shutil.copy2(python / f"{name}.exe", runtime)
        (runtime / f"{name}._pth").write_text(_PATHS, "utf-8")


def _copy_linux_program(runtime: Path) -> None:
    """With what it links to, and the helpers of X11 that Qt needs and desktops often lack."""
    native = Path(sysconfig.get_path("stdlib"), "lib-dynload")
    shutil.copytree(native, runtime / "native", ignore=_UNUSED)
    program = shutil.copy2(Path(sys.executable).resolve(), runtime / "interpreter")
    (runtime / "interpreter._pth").write_text(_PATHS, "utf-8")
    qt = Path(sysconfig.get_path("platlib"), "PySide6/Qt/plugins/platforms/libqxcb.so")
    of_qt = {name: path for name, path in _linked([qt]).items() if name in ON_A_SCREEN}
    libraries = _linked([Path(program), *(runtime / "native").glob("*.so")]) | of_qt
    (runtime / "system").mkdir()
    for name, path in libraries.items():
        if not _NEVER_COPIED.match(name):
            shutil.copy2(path, runtime / "system" / name)


def _linked(programs: Iterable[Path]) -> dict[str, str]:
    listing = subprocess.run(["ldd", *programs], capture_output=True, text=True, check=True)
    return dict(re.findall(r"^\t(\S+) => (/.*) \(0x", listing.stdout, re.MULTILINE))
