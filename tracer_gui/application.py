"""Setting up Qt for the process and running the window."""

import os
import signal
import sys
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QMessageBox

from tracer_core.model.heap import share_one_heap
from tracer_core.model.log_file import explain
from tracer_gui.garbage import collect_on_this_thread
from tracer_gui.look import theme
from tracer_gui.look.plain_text import show_message
from tracer_gui.window import MainWindow

# Many calls into Qt let go of the interpreter, and each then waits this long for a busy thread.
_SWITCH_S = 0.0005


def forget_opencv_qt_paths() -> None:
    """OpenCV's Linux wheel points Qt at its own plug-ins, which PySide6 cannot load."""
    for name in ("QT_QPA_PLATFORM_PLUGIN_PATH", "QT_QPA_FONTDIR"):
        if "cv2" in Path(os.environ.get(name, "")).parts:
            del os.environ[name]


def run(case_path: Path | None, demo: bool) -> int:
    app, _window = start(case_path, demo)
    return app.exec()


def start(case_path: Path | None, demo: bool) -> tuple[QApplication, MainWindow]:
    """Shows the window, which lives only as long as the caller holds it."""
    share_one_heap()
    forget_opencv_qt_paths()
    app = QApplication(sys.argv[:1])
    app.setApplicationName("Tracer")
    app.setDesktopFileName("tracer")  # so that Linux shows the launcher entry's icon
    app.setWindowIcon(theme.app_icon())
    theme.follow_system(app)
    collect_on_this_thread(app)
    sys.setswitchinterval(_SWITCH_S)

    window = MainWindow()
    _show_uncaught_errors(window)
    for request in (signal.SIGINT, signal.SIGTERM):
        signal.signal(request, lambda *_: QTimer.singleShot(0, window.close))
    if demo:
        window.open_demo()
    elif case_path:
        window.open_case(case_path)
    window.show_fitted()
    return app, window


def _show_uncaught_errors(window: MainWindow) -> None:
    """One box at a time: an error in painting comes again with every frame."""

    def show(_kind: object, error: BaseException, _trace: object) -> None:
        message = explain(error)
        if not any(box.isVisible() for box in window.findChildren(QMessageBox)):
            show_message(window, "Something went wrong", message)

    sys.excepthook = show
