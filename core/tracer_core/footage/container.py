"""Opening a local video file, and nothing that it may point to."""

import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import av
from av.container import Flags, InputContainer
from av.video.stream import VideoStream

from tracer_core.footage.limits import MAX_SIDE_PX
from tracer_core.model.errors import TracerError

DAMAGE_ADVICE = "Export it from the recorder again, as MP4, MKV, AVI, MOV or TS."

# FFmpeg picks a format by content, not by name. All of these hold their own pictures, whereas a
# playlist or a concatenation script would have it open other files and addresses.
INDEXED_FORMATS = ("mov", "matroska", "avi", "flv", "asf")  # sought by time
RAW_FORMATS = ("h264", "hevc")  # sought by byte, and without timestamps
MPEG_FORMATS = ("mpegts", "mpeg")
_STREAM_FORMATS = ("dhav", "hxvs", *MPEG_FORMATS, *RAW_FORMATS)  # sought by byte
_OPTIONS = {
    "format_whitelist": ",".join(INDEXED_FORMATS + _STREAM_FORMATS),
    "protocol_whitelist": "file",
}
_DECODER_OPTIONS = {"max_pixels": str(MAX_SIDE_PX**2)}


class UnreadableVideo(TracerError):
    """`reason` leaves out the path, for lists that show it in a column of its own."""

    def __init__(self, path: Path, reason: str) -> None:
        super().__init__(path, reason)
        self.path = path
        self.reason = reason

    def __str__(self) -> str:
        return f"Cannot read the video {self.path}. {self.reason}"


@contextmanager
def explaining_failures(path: Path) -> Iterator[None]:
    """Turn what FFmpeg and the system raise about a file into `UnreadableVideo`."""
    try:
        yield
    except (FileNotFoundError, NotADirectoryError) as error:
        reason = "It is missing. Connect its drive, or relink the footage if it has moved."
        raise UnreadableVideo(path, reason) from error
    except PermissionError as error:
        raise UnreadableVideo(path, "Access is denied. Ask for the right to read it.") from error
    except (av.FFmpegError, OSError) as error:
        reason = f"It is damaged, or not a kind of video that Tracer reads. {DAMAGE_ADVICE}"
        raise UnreadableVideo(path, reason) from error


def format_of(container: InputContainer) -> str:
    return container.format.name.split(",")[0]


def path_of(container: InputContainer) -> Path:
    return Path(container.name.removeprefix("file:"))


def open_video(path: Path, from_byte: int = 0) -> tuple[InputContainer, VideoStream]:
    """The file and its main picture stream. The caller closes the file."""
    with explaining_failures(path):
        if not stat.S_ISREG(path.stat().st_mode):
            raise UnreadableVideo(path, "It is not an ordinary file. Put the video in its place.")
        try:
            # Without the prefix, FFmpeg takes what precedes a colon for a protocol.
            container = av.open(
                f"file:{path.absolute()}",
                container_options=_OPTIONS | {"skip_initial_bytes": str(from_byte)},
                options=_DECODER_OPTIONS,
                metadata_errors="replace",
            )
        except (av.InvalidDataError, av.EOFError) as error:
            if reason := _known_obstacle(path):
                raise UnreadableVideo(path, reason) from error
            raise
    # PyAV has FFmpeg invent the timestamps that a file lacks, and they come out a frame late.
    container.flags &= ~Flags.gen_pts.value  # type: ignore[operator]  # its stub is wrong
    try:
        stream = _picture_stream(path, container)
    except UnreadableVideo:
        container.close()
        raise
    stream.codec_context.options = dict(_DECODER_OPTIONS)
    stream.codec_context.thread_count = 1  # with threads, H.264 does not report damage
    return container, stream


def _known_obstacle(path: Path) -> str | None:
    with path.open("rb") as file:
        opening = file.read(8)
    if opening[4:] == b"ftyp":
        return (
            "Its index is missing or damaged, as happens when recording or copying is cut off. "
            "Copy or export it again. Failing that, have a copy of it repaired with a tool such "
            "as untrunc, which needs a whole file from the same camera."
        )
    if opening.startswith(b"4HKH"):
        return "It is in Hikvision's older format. Convert it to MP4 with Hikvision's own player."
    if path.suffix.lower() == ".bvr":
        return "It is in Blue Iris's own format. Export it from Blue Iris as MP4."
    return None


def _picture_stream(path: Path, container: InputContainer) -> VideoStream:
    stream = container.streams.best("video")
    if not isinstance(stream, VideoStream) or not stream.codec_context or not stream.time_base:
        raise UnreadableVideo(path, f"It holds no pictures that Tracer can read. {DAMAGE_ADVICE}")
    if max(stream.width, stream.height) > MAX_SIDE_PX:
        raise UnreadableVideo(
            path,
            f"Its frames are {stream.width}×{stream.height}, and the limit is {MAX_SIDE_PX} pixels "
            "a side. Export it at a smaller size.",
        )
    return stream
