"""Finding the recordings in a footage folder, which holds one subfolder for each camera."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from tracer_core.footage.container import UnreadableVideo
from tracer_core.footage.header import read_header
from tracer_core.footage.names import start_in_name
from tracer_core.model.errors import TracerError
from tracer_core.model.network import Camera
from tracer_core.model.progress import OnProgress, Progress
from tracer_core.model.recording import Recording
from tracer_core.site.camera_ids import CameraIds, id_key
from tracer_core.site.limits import MAX_CAMERAS, MAX_FOOTAGE_FILES

# Any other file may be footage, so it is either imported or reported.
_NOT_VIDEO = re.compile(
    r"\.(bmp|csv|db|dll|docx?|exe|geojson|gif|html?|inf|ini|jpe?g|json|log|md5?|pdf|png|sha\d*"
    r"|smi|srt|txt|xlsx?|xml)",
    re.IGNORECASE,
)
_SYSTEM_NAMES = ("__MACOSX", "$RECYCLE.BIN", "System Volume Information", "lost+found")
_LAYOUT = "Videos belong in <camera id>/<anything>_YYYYMMDD_HHMMSS.mp4 within that folder."


@dataclass(frozen=True)
class Skipped:
    """A file that was not imported. `reason` also says what to do."""

    path: Path
    reason: str


def cameras_from_subfolders(footage: Path) -> tuple[Camera, ...]:
    try:
        names = sorted(p.name for p in footage.iterdir() if p.is_dir() and _is_visible(p.name))
    except OSError as error:
        raise _unreadable_folder(footage, error) from error
    cameras = {id_key(name): Camera(name, name) for name in names if _is_unicode(name)}
    if not cameras:
        raise TracerError(f"{footage} has no subfolder for any camera. {_LAYOUT}")
    if len(cameras) > MAX_CAMERAS:
        raise TracerError(
            f"{footage} has more subfolders than the limit of {MAX_CAMERAS:,} cameras."
        )
    return tuple(cameras.values())


def find_recordings(
    footage: Path, ids: CameraIds, timezone: str, on_progress: OnProgress
) -> tuple[list[Recording], list[Skipped]]:
    """Recordings are numbered in the order of their paths. Finding none is an error."""
    skipped: list[Skipped] = []
    paths: list[Path] = []
    for found in _walk(footage, skipped):
        on_progress(Progress("Looking for videos"))
        paths += found
        if len(paths) > MAX_FOOTAGE_FILES:
            raise TracerError(
                f"{footage} holds over {MAX_FOOTAGE_FILES:,} files, the limit. Use part of it."
            )
    recordings: list[Recording] = []
    for done, path in enumerate(sorted(paths)):
        on_progress(Progress("Reading the videos", done / len(paths)))
        try:
            camera = _camera_of(path.relative_to(footage), ids)
            recordings.append(_recording(len(recordings) + 1, camera, path, timezone))
        except TracerError as error:
            reason = error.reason if isinstance(error, UnreadableVideo) else str(error)
            skipped.append(Skipped(path, reason))
    if not recordings:
        why = f"The first, {skipped[0].path}: {skipped[0].reason}" if skipped else _LAYOUT
        raise TracerError(f"No video in {footage} could be imported. {why}")
    return recordings, skipped


def _walk(footage: Path, skipped: list[Skipped]) -> Iterator[list[Path]]:
    """The possible videos of each folder in turn. Folders that cannot be read join `skipped`."""

    def report(error: OSError) -> None:
        if Path(error.filename) == footage:
            raise _unreadable_folder(footage, error) from error
        reason = f"This folder cannot be read: {error.strerror}. Check your access to it."
        skipped.append(Skipped(Path(error.filename), reason))

    for name, subfolders, files in os.walk(footage, onerror=report, followlinks=True):
        folder = Path(name)
        # A link back to a folder on the way here would never end.
        above = {parent.resolve() for parent in (folder, *folder.parents)}
        subfolders[:] = [
            each
            for each in sorted(subfolders)
            if _is_visible(each) and Path(os.path.realpath(folder / each)) not in above
        ]
        paths = (folder / file for file in files if _is_visible(file))
        yield [path for path in paths if not _NOT_VIDEO.fullmatch(path.suffix)]


def _camera_of(within_footage: Path, ids: CameraIds) -> Camera:
    if len(within_footage.parts) == 1:
        raise TracerError("It is in no camera's folder. Move it to one named by its camera's id.")
    try:
        return ids.camera(within_footage.parts[0])
    except TracerError as error:
        raise TracerError(f"{error} Rename its folder, or add the camera to the list.") from error


def _recording(id_: int, camera: Camera, path: Path, timezone: str) -> Recording:
    if not _is_unicode(str(path)):
        raise TracerError("Its path has characters that are not valid text. Rename it.")
    start_s = start_in_name(path, timezone)
    header = read_header(path)
    return Recording(
        id_, camera.id, str(path), start_s, header.duration_s, header.width, header.height
    )


def _is_visible(name: str) -> bool:
    return not name.startswith(".") and name not in _SYSTEM_NAMES


def _is_unicode(name: str) -> bool:
    """Python keeps the undecodable bytes of a file name as surrogates, which SQLite refuses."""
    return re.search("[\ud800-\udfff]", name) is None


def _unreadable_folder(footage: Path, error: OSError) -> TracerError:
    return TracerError(
        f"Cannot read the footage folder {footage}: {error.strerror}. Check its path."
    )
