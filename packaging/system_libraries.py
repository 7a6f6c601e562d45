"""What the Linux wheels of Qt, OpenCV and SUMO expect of the system, and installing it with apt."""

import ctypes
import os
import shutil
import subprocess
import sys
from pathlib import Path

# Each library, and the Debian or Ubuntu package that holds it.
ALWAYS = {
    "libGL.so.1": "libgl1",
    "libEGL.so.1": "libegl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libxkbcommon.so.0": "libxkbcommon0",
    "libX11.so.6": "libx11-6",
    "libXext.so.6": "libxext6",
    "libXrender.so.1": "libxrender1",
    "libzstd.so.1": "libzstd1",
}
ON_A_SCREEN = {
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render.so.0": "libxcb-render0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-shm.so.0": "libxcb-shm0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-util.so.1": "libxcb-util1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}
FONT_FOLDERS = ("/usr/share/fonts", "/usr/local/share/fonts", "~/.local/share/fonts", "~/.fonts")


def install_missing(on_a_screen: bool, needs_venv: bool) -> None:
    """Exits, saying what to install, where that cannot be done from here."""
    libraries = {**ALWAYS, **ON_A_SCREEN} if on_a_screen else ALWAYS
    missing = {name: package for name, package in libraries.items() if not _loads(name)}
    if not _has_font():
        missing["a font"] = "fonts-dejavu-core"
    if needs_venv:
        missing["Python's venv module"] = f"python3.{sys.version_info[1]}-venv"
    if not missing:
        return
    lack = f"Tracer needs these from the system: {', '.join(missing)}."
    packages = sorted(missing.values())
    if not shutil.which("apt-get"):
        sys.exit(
            f"{lack}\nInstall them with your package manager, then run this command again. "
            f"Debian calls them: {' '.join(packages)}"
        )
    print(f"{lack} Installing them with apt.", file=sys.stderr)
    if not _apt_install(packages):
        sys.exit(
            "They could not be installed. Have an administrator run this, then try again:\n"
            f"  apt-get update && apt-get install {' '.join(packages)}"
        )


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def _has_font() -> bool:
    folders = (Path(folder).expanduser() for folder in FONT_FOLDERS)
    return any(any(folder.rglob("*.[ot]t[fc]")) for folder in folders)


def _apt_install(packages: list[str]) -> bool:
    apt = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "--quiet"]
    if os.geteuid() != 0:
        if not shutil.which("sudo"):
            return False
        apt = ["sudo", *([] if os.isatty(0) else ["--non-interactive"]), *apt]
    subprocess.call([*apt, "update"], stdout=sys.stderr)  # one broken source need not stop the rest
    install = [*apt, "install", "--yes", "--no-install-recommends", *packages]
    return subprocess.call(install, stdout=sys.stderr) == 0
