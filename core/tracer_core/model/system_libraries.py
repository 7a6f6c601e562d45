"""What the Linux wheels of Qt, OpenCV and SUMO expect of the system.

packaging/run.py reads this before anything is installed, so it needs the standard library only.
"""

import ctypes
import os
import sys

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


def has_screen() -> bool:
    return sys.platform != "linux" or any(
        map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))
    )


def needs_x11() -> bool:
    """Whether Qt would draw through X11, as things stand."""
    default = "wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb"
    return has_screen() and (os.environ.get("QT_QPA_PLATFORM") or default) == "xcb"


def missing_libraries(on_a_screen: bool) -> dict[str, str]:
    """Each with its package."""
    if sys.platform != "linux":
        return {}
    libraries = {**ALWAYS, **ON_A_SCREEN} if on_a_screen else ALWAYS
    return {name: package for name, package in libraries.items() if not _loads(name)}


def how_to_install(missing: dict[str, str]) -> str:
    return (
        f"Tracer needs these from the system: {', '.join(missing)}. Have an administrator install "
        f"them. On Debian or Ubuntu: apt-get install {' '.join(sorted(missing.values()))}"
    )


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True
