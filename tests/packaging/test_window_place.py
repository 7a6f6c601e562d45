"""`tracer-gui` opens as it was closed."""

import subprocess
import sys

_PROGRAM = """
import sys
from PySide6.QtCore import QTimer
from tracer_gui.main import main
from tracer_gui.window import MainWindow

def leave(window):
    print(window.height(), window.isMaximized())
    window.showNormal()
    window.resize(0, 666)
    window.close()

MainWindow.showEvent = lambda window, _: QTimer.singleShot(0, lambda: leave(window))
sys.exit(main([]))
"""


def test_the_window_keeps_its_size_from_one_start_to_the_next():
    def start():
        return subprocess.check_output([sys.executable, "-c", _PROGRAM], text=True, timeout=120)

    assert start().splitlines()[0].endswith("True")  # the test's screen is small
    assert start().splitlines()[0] == "666 False"
