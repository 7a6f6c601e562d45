"""The `tracer-gui` command.

Spawned worker processes import this module again, so Qt is imported only inside `main`.
"""

import argparse
import multiprocessing
from collections.abc import Sequence
from pathlib import Path


def main(arguments: Sequence[str] | None = None) -> int:
    multiprocessing.freeze_support()
    parser = argparse.ArgumentParser(
        prog="tracer-gui", description="Follow a vehicle across cameras."
    )
    start = parser.add_mutually_exclusive_group()
    start.add_argument("case", nargs="?", type=Path, metavar="CASE", help="a case file to open")
    start.add_argument("--demo", action="store_true", help="open the demo town")
    options = parser.parse_args(arguments)

    from tracer_gui.application import run

    return run(options.case, options.demo)


if __name__ == "__main__":
    raise SystemExit(main())
