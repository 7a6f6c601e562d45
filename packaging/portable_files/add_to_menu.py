"""Put the portable folder in this user's menu of applications. Run it again after moving it."""

import os
import re
import subprocess
import sys
from pathlib import Path

import platformdirs

# The folder comes through the environment, so that its name is never read as code.
_SHORTCUT = """
$path = Join-Path ([Environment]::GetFolderPath('Programs')) 'Tracer.lnk'
$link = (New-Object -ComObject WScript.Shell).CreateShortcut($path)
$link.TargetPath = Join-Path $env:TRACER_FOLDER 'runtime\\pythonw.exe'
$link.Arguments = '-I -m tracer_gui.main'
$link.IconLocation = Join-Path $env:TRACER_FOLDER 'tracer.ico'
$link.Description = 'Follow a vehicle across cameras'
$link.Save()
"""


def desktop_entry(folder: Path) -> str:
    """Escaped as the Desktop Entry Specification asks: once as a command, and once as a value."""
    program = re.sub(r'["`$\\]', r"\\\g<0>", str(folder / "tracer-gui")).replace("%", "%%")
    lines = (
        "[Desktop Entry]",
        "Type=Application",
        "Name=Tracer",
        "Comment=Follow a vehicle across cameras",
        f'Exec=sh "{program}" %f',
        f"Icon={folder / 'tracer.png'}",
        "Categories=AudioVideo;Video;",
    )
    return "".join(line.replace("\\", "\\\\") + "\n" for line in lines)


def add_to_menu(folder: Path) -> None:
    if sys.platform == "win32":
        command = ["powershell", "-NoProfile", "-Command", "; ".join(_SHORTCUT.strip().split("\n"))]
        subprocess.run(command, env={**os.environ, "TRACER_FOLDER": str(folder)}, check=True)
    else:
        menu = platformdirs.user_data_path("applications", ensure_exists=True)
        (menu / "tracer.desktop").write_text(desktop_entry(folder), "utf-8")


if __name__ == "__main__":
    try:
        add_to_menu(Path(__file__).resolve().parents[1])
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"Error: Tracer could not be added to the menu ({error}). Start tracer-gui.")
    print("Tracer is now in your menu of applications.")
