"""Running SUMO's programs, and writing the XML they read."""

import os
import subprocess
from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement

from tracer_core.model.errors import TracerError


def add_element(parent: Element, tag: str, attributes: Mapping[str, object]) -> Element:
    return SubElement(parent, tag, {name: str(value) for name, value in attributes.items()})


def write_xml(root: Element, path: Path) -> None:
    ElementTree(root).write(path, encoding="utf-8")


def run_program(name: str, folder: Path, options: Mapping[str, object]) -> None:
    """File options are names within `folder`, because SUMO splits a path at its commas."""
    home = _sumo_home()
    # Validation would fetch schemas from the internet where they are not installed.
    command = [str(home / "bin" / name), "--xml-validation=never"]
    command += [f"--{option}={value}" for option, value in options.items()]
    try:
        done = subprocess.run(
            command,
            cwd=folder,
            env={**os.environ, "SUMO_HOME": str(home)},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except OSError as error:
        raise TracerError(f"Cannot start {command[0]} ({error}). Reinstall Tracer.") from error
    if done.returncode:
        complaint = done.stderr.decode(errors="replace").strip()
        raise TracerError(f"The traffic simulator's {name} failed: {complaint}")


def _sumo_home() -> Path:
    # Importing the package would point PROJ_DATA, which pyproj also reads, at SUMO's own copy.
    spec = find_spec("sumo")
    if spec is None or spec.origin is None:
        raise TracerError("The traffic simulator (eclipse-sumo) is missing. Reinstall Tracer.")
    return Path(spec.origin).parent
