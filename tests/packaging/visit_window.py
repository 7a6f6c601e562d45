"""A program: `tracer-gui CASE`, closed once it shows a frame and the models are ready."""

import sys

from tracer_gui.main import main


def close_when_ready(window):
    from PySide6.QtCore import QTimer

    def look():
        if (
            window.case
            and window.case.video.active_pane.feed.frame
            and window.case.session.readiness.device
        ):
            print(len(window.case.hits.row.cards), "cards")
            timer.stop()
            window.close()

    window.show()
    timer = QTimer(window, timeout=look)
    timer.start(100)


if __name__ == "__main__":
    from tracer_gui.window import MainWindow

    MainWindow.show_fitted = close_when_ready
    sys.exit(main())
