"""What a video file's name says about when it starts."""

import re
from pathlib import Path

from tracer_core.model.errors import TracerError
from tracer_core.model.times import parse_time

_START = re.compile(r"(?<!\d)(\d{8}_\d{6}Z?)$", re.IGNORECASE | re.ASCII)
_START_AND_END = re.compile(r"\d{8}_\d{6}\D{1,4}\d{8}_\d{6}$")


def start_in_name(path: Path, timezone: str) -> float:
    """The recorder's time of the first frame, from `<anything>_YYYYMMDD_HHMMSS.<ext>`."""
    match = _START.search(path.stem.strip())
    if match is None:
        raise TracerError(
            "Its name does not end in a start time. "
            f"Rename it like {path.stem}_20260504_090000{path.suffix}."
        )
    if _START_AND_END.search(path.stem):
        raise TracerError(
            "Its name ends in two times, and the second may be when it ends. "
            "Rename it to end in its start time alone."
        )
    try:
        return parse_time(match[1], timezone)
    except TracerError as error:
        raise TracerError(
            f"{match[1]} in its name is no single time in {timezone}: the date does not exist, or "
            "daylight saving repeats or skips that hour. Rename it with its start in UTC and a Z, "
            "like 20261025_003000Z."
        ) from error
