"""Set Tracer up on this computer if need be, then start it.

usage: python3 packaging/run.py COMMAND [ARGUMENTS]

  demo     open the demo town
  gui      open the window, on a case file if one is named
  tracer   run the command line
  test     run the tests
  portable build a folder that needs no Python or network, in dist/Tracer or the one named
  setup    only set up
"""

import sys

# First, and in syntax that an old Python can read.
if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit(
        f"Tracer needs Python 3.11 or newer, and this is {sys.version.split()[0]}. Install a newer "
        "one from python.org or your system's packages, and run this command with it."
    )

import hashlib
import importlib.util
import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
PYTHON = PROGRAMS / ("python.exe" if os.name == "nt" else "python")
STAMP = ENVIRONMENT / "tracer-installed.txt"

COMMANDS = {
    "demo": [str(PYTHON), "-m", "tracer_gui.main", "--demo"],
    "gui": [str(PYTHON), "-m", "tracer_gui.main"],
    "tracer": [str(PROGRAMS / "tracer")],
    "test": [str(PYTHON), "-m", "pytest"],
    "portable": [str(PYTHON), str(ROOT / "packaging" / "portable.py")],
    "setup": [],
}


def main(arguments: list[str]) -> int:
    if not arguments or arguments[0] not in COMMANDS:
        print(__doc__, file=sys.stderr)
        return 0 if arguments[:1] in (["-h"], ["--help"]) else 2
    command = arguments[0]
    if sys.platform == "linux":
        install_system_packages(on_a_screen=command not in ("test", "tracer"))
    install_project()
    if command == "setup":
        return 0
    if command == "test":
        os.chdir(ROOT)
    return start(COMMANDS[command] + arguments[1:])


def install_system_packages(on_a_screen: bool) -> None:
    sys.path.append(str(ROOT / "core"))  # for the list of libraries, before Tracer is installed
    from system_packages import install_missing

    needs_venv = not PYTHON.exists() and importlib.util.find_spec("ensurepip") is None
    install_missing(on_a_screen, needs_venv)


def install_project() -> None:
    """An editable install, so only a change of dependencies or of folder calls for another."""
    wanted = hashlib.sha256(os.fsencode(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    if PYTHON.exists() and STAMP.exists() and STAMP.read_text() == wanted:
        return
    print(f"Installing Tracer into {ENVIRONMENT}. The first time takes minutes.", file=sys.stderr)
    if not PYTHON.exists():
        install_step([sys.executable, "-m", "venv", "--clear", "--without-pip", str(ENVIRONMENT)])
    install_step([str(PYTHON), "-m", "ensurepip", "--default-pip"])
    install_step([str(PYTHON), "-m", "pip", "install", "--editable", ".[dev]"])
    STAMP.write_text(wanted)


def install_step(command: list[str]) -> None:
    # Standard output is kept for the program, whose --json promises nothing else there.
    if subprocess.call(command, cwd=ROOT, stdout=sys.stderr):
        sys.exit(
            "Tracer could not be installed; the reason is above. Check the network and that the "
            f"disk has 10 GB free, then try again. Deleting {ENVIRONMENT} starts afresh."
        )


def start(command: list[str]) -> int:
    if os.name != "nt":  # there, exec would hand the console back while the program still runs
        os.execv(command[0], command)
    return subprocess.call(command)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
