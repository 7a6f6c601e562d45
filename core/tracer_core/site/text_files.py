"""The text of a file that a user supplies."""

from pathlib import Path

from tracer_core.model.errors import TracerError
from tracer_core.site.limits import MAX_TEXT_FILE_MB


def read_text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_TEXT_FILE_MB * 10**6:
            raise TracerError(f"{path} is over the limit of {MAX_TEXT_FILE_MB} MB. Use part of it.")
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise TracerError(
            f"{path} is not UTF-8 text. Save it again as UTF-8; in a spreadsheet, choose CSV UTF-8."
        ) from None
    except OSError as error:
        raise TracerError(f"Cannot read {path}: {error.strerror}. Check its path.") from error
