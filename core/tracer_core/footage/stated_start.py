"""When a video says that it starts."""

from contextlib import suppress
from datetime import datetime, timedelta

from av.container import InputContainer
from av.video.stream import VideoStream

# Best first: a phone's own tag outlives the copying and trimming that rewrite `creation_time`.
_TAGS = ("com.apple.quicktime.creationdate", "creation_time", "date")
# Clocks that were never set count from 1904, 1970 or 2000.
_PLAUSIBLE_YEARS = range(2001, 2070)
_EPOCH = datetime.fromisoformat("1970-01-01")


def stated_start(container: InputContainer, stream: VideoStream) -> datetime | None:
    """With a zone where the file names one. Without, it is the recorder's local time."""
    stated = _tagged(container, stream)
    if container.format.name == "dhav" and stream.start_time is not None:
        stated = [_EPOCH + timedelta(milliseconds=stream.start_time)]
    return next((start for start in stated if start.year in _PLAUSIBLE_YEARS), None)


def _tagged(container: InputContainer, stream: VideoStream) -> list[datetime]:
    tags = {key.lower(): text for key, text in (stream.metadata | container.metadata).items()}
    starts = []
    for text in (tags.get(tag, "") for tag in _TAGS):
        if ":" in text:  # a date alone is no start
            with suppress(ValueError):
                starts.append(datetime.fromisoformat(text.strip()))
    return starts
