"""Build a folder that runs Tracer with no Python, network or administrator.

It holds a copy of this interpreter, the installed packages that Tracer needs, and the models.
Nothing is frozen, so spawned workers, SUMO's programs and packages' data work as they do here.
"""

import argparse
import io
import shutil
import subprocess
import sys
import tomllib
from importlib.resources import files
from pathlib import Path

from packages import copy_dependencies
from PIL import Image
from PySide6.QtCore import QBuffer
from PySide6.QtGui import QImage
from runtime import copy_interpreter

from tracer_core.model.errors import TracerError
from tracer_core.vision.weights import copy_weights

ROOT = Path(__file__).resolve().parents[1]
FILES = ROOT / "packaging" / "portable_files"
LAUNCHERS = {"linux": FILES / "linux", "win32": FILES / "windows"}


def build(folder: Path) -> None:
    """The folder appears whole or not at all."""
    draft = folder.with_name(f"{folder.name}.partial")
    if sys.platform not in LAUNCHERS:
        raise TracerError("The portable folder can be built on Linux and Windows only.")
    for taken in filter(Path.exists, (folder, draft)):
        raise TracerError(f"{taken} already exists. Delete it, or name another folder.")
    try:
        copy_weights(draft / "models")
        copy_interpreter(draft / "runtime")
        install_tracer(draft / "runtime" / "packages")
        project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
        copy_dependencies(project["dependencies"], draft / "runtime" / "packages")
        add_launchers(draft, sys.platform)
        shutil.copytree(ROOT / "docs", draft / "docs")
        for name in ("LICENSE", "README.md"):
            shutil.copy(ROOT / name, draft)
        draft.rename(folder)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def install_tracer(packages: Path) -> None:
    """From a wheel, since the environment has only a pointer to the checkout."""
    options = ["--quiet", "--no-deps", "--no-build-isolation", "--target", str(packages)]
    subprocess.run([sys.executable, "-m", "pip", "install", *options, str(ROOT)], check=True)
    shutil.rmtree(packages / "bin")  # its scripts name this computer's Python


def add_launchers(folder: Path, platform: str) -> None:
    shutil.copytree(LAUNCHERS[platform], folder, dirs_exist_ok=True)
    for name in ("sitecustomize.py", "add_to_menu.py"):
        shutil.copy(FILES / name, folder / "runtime")
    _icon().save(folder / ("tracer.ico" if platform == "win32" else "tracer.png"))


def _icon() -> Image.Image:
    png = QBuffer()
    QImage.fromData(files("tracer_resources").joinpath("icon.svg").read_bytes()).save(png, "PNG")  # type: ignore[call-overload]
    return Image.open(io.BytesIO(png.data().data()))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="run.py portable", description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=ROOT / "dist" / "Tracer")
    wanted = parser.parse_args().folder.absolute()
    try:
        build(wanted)
    except (TracerError, OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"Error: {error}")
    print(f"Tracer is in {wanted}. Copy that folder anywhere, and start tracer-gui in it.")
