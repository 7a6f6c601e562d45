"""Takes a script's file and the time that the process was started, and prints the figures."""

import sys
from pathlib import Path


def main() -> None:
    """Imports are late, as in `tracer-gui`: spawned workers import this module again."""
    import msgspec

    from tracer_core.bench.overall.figures import Script
    from tracer_gui.application import start
    from tracer_gui.timing.job import Job

    script = msgspec.json.decode(Path(sys.argv[1]).read_bytes(), type=Script)
    _, window = start(Path(script.case), demo=False)
    try:
        figures = list(Job(window, script).figures(started_s=float(sys.argv[2])))
    finally:
        window.close()
    print(msgspec.json.encode(figures).decode())


if __name__ == "__main__":
    main()
