"""Installing with apt what Tracer needs of a Linux system."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from tracer_core.model.system_libraries import how_to_install, missing_libraries

FONT_FOLDERS = ("/usr/share/fonts", "/usr/local/share/fonts", "~/.local/share/fonts", "~/.fonts")


def install_missing(on_a_screen: bool, needs_venv: bool) -> None:
    """Exits, saying what to install, where that cannot be done from here."""
    missing = missing_libraries(on_a_screen)
    if not _has_font():
        missing["a font"] = "fonts-dejavu-core"
    if needs_venv:
        missing["Python's venv module"] = f"python3.{sys.version_info[1]}-venv"
    if not missing:
        return
    if not shutil.which("apt-get"):
        sys.exit(how_to_install(missing))
    print(f"Installing with apt: {', '.join(missing)}.", file=sys.stderr)
    if not _apt_install(sorted(missing.values())):
        sys.exit(how_to_install(missing))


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
