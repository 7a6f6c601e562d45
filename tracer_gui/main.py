"""The `tracer-gui` command.

Spawned worker processes import this module again, so Qt is imported only inside `main`.
"""

import argparse
import ctypes
import sys
from collections.abc import Sequence
from pathlib import Path

from tracer_core.model.log_file import explain, start_log
from tracer_core.model.system_libraries import (
    has_screen,
    how_to_install,
    missing_libraries,
    needs_x11,
)


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="tracer-gui", description="Follow a vehicle across cameras."
    )
    start = parser.add_mutually_exclusive_group()
    start.add_argument("case", nargs="?", type=Path, metavar="CASE", help="a case file to open")
    start.add_argument("--demo", action="store_true", help="open the demo town")
    options = parser.parse_args(arguments)

    start_log("the window")
    # Without them Qt aborts, with a message that blames its plug-ins.
    if missing := missing_libraries(needs_x11()):
        return _give_up(how_to_install(missing))
    if not has_screen():
        return _give_up("There is no screen here. Start Tracer from a desktop, or use 'tracer'.")
    try:
        from tracer_gui.application import run

        return run(options.case, options.demo)
    except Exception as error:
        return _give_up(explain(error))


def _give_up(message: str) -> int:
    print(f"Error: {message}", file=sys.stderr)
    if sys.platform == "win32":  # where the program has no console, and Qt is what failed
        ctypes.windll.user32.MessageBoxW(None, message, "Tracer could not start", 0x10)
    return 1


if __name__ == "__main__":
    raise SystemExit(main())
