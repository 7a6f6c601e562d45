"""The log file: when Tracer started and where it failed, without anything from a case."""

import logging
import os
import platform
import threading
import traceback
from contextlib import suppress
from importlib.metadata import version
from logging.handlers import RotatingFileHandler
from pathlib import Path
from typing import Any

from tracer_core.model.errors import TracerError
from tracer_core.model.folders import data_folder

FILE_BYTES, OLDER_FILES = 1_000_000, 3
# Libraries are left out, since their messages may quote what they were given.
_OUR_LOGGERS = ("tracer_core", "tracer_gui")
_log = logging.getLogger(__name__)


def log_path() -> Path:
    return data_folder() / "logs" / "tracer.log"


def versions() -> str:
    system = f"{platform.system()} {platform.release()} {platform.machine()}"
    return f"Tracer {version('tracer')}, Python {platform.python_version()}, {system}"


def start_log(program: str) -> None:
    """Once in a process."""
    handler = _SharedFile(log_path(), "a", FILE_BYTES, OLDER_FILES, "utf-8", delay=True)
    handler.setFormatter(_Discreet("%(asctime)s %(process)d %(levelname)s %(name)s: %(message)s"))
    for logger in map(logging.getLogger, _OUR_LOGGERS):
        logger.setLevel(logging.INFO)
        logger.addHandler(handler)
        logger.propagate = False  # a library may have pointed the root logger at the terminal
    threading.excepthook = lambda ended: _log.error("A thread failed", exc_info=ended.exc_value)
    _log.info("Started %s: %s", program, versions())


def explain(error: BaseException) -> str:
    """A message for the user. The traceback of a fault in Tracer goes to the log instead."""
    if isinstance(error, TracerError):
        return str(error)
    _log.error("Unexpected error", exc_info=error)
    if isinstance(error, MemoryError):
        return "Tracer ran out of memory. Close other programs, or give it less at once."
    detail = next(iter(str(error).splitlines()), type(error).__name__)
    message = f"Tracer ran into an unexpected problem ({detail}). What was saved before is safe."
    if os.access(log_path(), os.W_OK):
        message += f" To report it, send the log file: {log_path()}"
    return message


class _SharedFile(RotatingFileHandler):
    """Several programs log at once, and Windows cannot rotate a file that one of them holds."""

    def emit(self, record: logging.LogRecord) -> None:
        with suppress(OSError):
            Path(self.baseFilename).parent.mkdir(parents=True, exist_ok=True)
            super().emit(record)
            stream, self.stream = self.stream, None
            if stream:
                stream.close()

    def handleError(self, record: logging.LogRecord) -> None:
        """A log that cannot be written is no reason to stop, or to print a traceback."""


class _Discreet(logging.Formatter):
    def formatException(self, ei: Any) -> str:
        """Without the errors' own messages, which may quote a plate, a note or a picture."""
        errors: list[BaseException] = []
        error = ei[1]
        while error is not None and error not in errors:
            errors.append(error)
            error = error.__cause__ or error.__context__
        return "\nRaised while handling:\n".join(map(_where_raised, errors))


def _where_raised(error: BaseException) -> str:
    reason = f": {os.strerror(error.errno)}" if isinstance(error, OSError) and error.errno else ""
    return "".join([*traceback.format_tb(error.__traceback__), type(error).__name__, reason])
