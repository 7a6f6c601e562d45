"""Running SUMO's programs, and writing the XML they read."""

import os
import subprocess
from collections.abc import Callable, Mapping
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement

from tracer_core.model.errors import TracerError

_POLL_S = 0.2


class ProgramFailed(TracerError):
    def __init__(self, program: str, complaint: str) -> None:
        super().__init__(program, complaint)  # both, so that it can cross from a worker process
        self.complaint = complaint

    def __str__(self) -> str:
        return f"The traffic simulator's {self.args[0]} failed: {self.complaint}"


def add_element(parent: Element, tag: str, attributes: Mapping[str, object]) -> Element:
    return SubElement(parent, tag, {name: str(value) for name, value in attributes.items()})


def write_xml(root: Element, path: Path) -> None:
    ElementTree(root).write(path, encoding="utf-8")


def run_program(
    name: str, folder: Path, options: Mapping[str, object], on_wait: Callable[[], None]
) -> None:
    """File options are names within `folder`, because SUMO splits a path at its commas.

    `on_wait` is called often, and ends the program by raising.
    """
    home = _sumo_home()
    # Validation would fetch schemas from the internet where they are not installed.
    command = [str(home / "bin" / name), "--xml-validation=never", "--xml-validation.net=never"]
    command += ["--no-warnings", *(f"--{option}={value}" for option, value in options.items())]
    try:
        process = subprocess.Popen(
            command,
            cwd=folder,
            env={**os.environ, "SUMO_HOME": str(home), "PROJ_NETWORK": "OFF"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except OSError as error:
        raise TracerError(f"Cannot start {command[0]} ({error}). Reinstall Tracer.") from error
    complaints = _finish(process, on_wait).decode(errors="replace").strip().splitlines()
    if process.returncode:
        complaint = complaints[0] if complaints else f"it ended with code {process.returncode}"
        raise ProgramFailed(name, complaint.removeprefix("Error: "))


def _finish(process: subprocess.Popen[bytes], on_wait: Callable[[], None]) -> bytes:
    with process:
        try:
            while True:
                on_wait()
                with suppress(subprocess.TimeoutExpired):
                    return process.communicate(timeout=_POLL_S)[1]
        finally:
            process.kill()


def _sumo_home() -> Path:
    # Importing the package would point PROJ_DATA, which pyproj also reads, at SUMO's own copy.
    spec = find_spec("sumo")
    if spec is None or spec.origin is None:
        raise TracerError("The traffic simulator (eclipse-sumo) is missing. Reinstall Tracer.")
    return Path(spec.origin).parent
