"""An unexpected error reaches the user as a message, and the log without anything from a case."""

import os
import subprocess
import sys

from tracer_core.model.log_file import FILE_BYTES, OLDER_FILES, log_path

# Each reads the plate from its arguments, as Tracer would from a case.
_COMMAND = """
import sys
from tracer_core.cli.app import app
from tracer_core.cli.main import main

@app.command()
def stumble(plate: str):
    try:
        {}[plate]
    except KeyError as error:
        raise ValueError(f"no such plate as {plate}") from error

main()
"""
_WINDOW = """
import sys
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QMessageBox
from tracer_gui.main import main
from tracer_gui.window import MainWindow

def stumble():
    {}[sys.argv[1]]

def start(window):
    def finish():
        for box in window.findChildren(QMessageBox):
            print("Box:", box.text())
            box.close()
        window.close()

    window.show()
    for step in (stumble, stumble, finish):
        QTimer.singleShot(0, step)

MainWindow.show_fitted = start
sys.exit(main([]))
"""
_FILLING = f"""
import logging
from tracer_core.model.log_file import start_log
start_log("a test")
for _ in range(100):
    logging.getLogger("tracer_core.test").info("x" * {FILE_BYTES // 10})
"""


def python(program, *arguments, **options):
    command = [sys.executable, "-c", program, *arguments]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, **options)


def test_a_command_names_the_log_which_has_the_place_but_not_the_plate():
    done = python(_COMMAND, "stumble", "AB12CDE")
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert "unexpected problem" in done.stderr and str(log_path()) in done.stderr
    log = log_path().read_text("utf-8")
    assert all(word in log for word in ("in stumble", "ValueError", "KeyError", "Python 3."))
    assert "AB12CDE" not in log


def test_the_window_shows_one_message_for_an_error_that_repeats_and_goes_on():
    done = python(_WINDOW, "AB12CDE")
    assert done.returncode == 0 and "Traceback" not in done.stderr
    assert done.stdout.count("Box:") == 1 and str(log_path()) in done.stdout
    log = log_path().read_text("utf-8")
    assert log.count("in stumble") == 2 and "AB12CDE" not in log


def test_the_log_never_outgrows_its_files():
    assert python(_FILLING).stderr == ""
    sizes = [file.stat().st_size for file in log_path().parent.iterdir()]
    assert len(sizes) == 1 + OLDER_FILES and max(sizes) <= FILE_BYTES


def test_a_name_in_any_script_survives_a_legacy_code_page(tmp_path):
    main = "from tracer_core.cli.main import main; main()"
    legacy = os.environ | {"PYTHONIOENCODING": "cp1252"}
    assert "彌敦道" in python(main, "log", tmp_path / "彌敦道", env=legacy).stderr


def test_libraries_can_write_where_there_is_no_console():
    program = "import sys; sys.stdout = sys.stderr = None; import tracer_core; sys.stderr.write('')"
    assert python(program).returncode == 0
