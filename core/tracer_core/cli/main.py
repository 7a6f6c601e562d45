"""The entry point of `tracer`."""

import io
import sys

from tracer_core.model.heap import share_one_heap
from tracer_core.model.log_file import explain, start_log
from tracer_core.model.system_libraries import how_to_install, missing_libraries


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # Windows would pipe text in a legacy code page
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    start_log("a command")
    share_one_heap()
    try:
        _run()
    except Exception as error:
        missing = isinstance(error, ImportError) and missing_libraries(on_a_screen=False)
        sys.exit(f"Error: {how_to_install(missing) if missing else explain(error)}")


def _run() -> None:
    """Imports are late: a spawned worker imports this module again, and has no use for them."""
    if sys.argv[1:3] == ["bench", "frame"]:  # the other commands need PyAV, which this may lack
        from tracer_core.cli import bench_frame

        bench_frame.app(sys.argv[3:], prog_name="tracer bench frame")
    else:
        from tracer_core.cli.app import app

        app(prog_name="tracer")


if __name__ == "__main__":
    main()
