"""Saving one frame as a picture."""

from pathlib import Path

from tracer_core.footage.stills import jpeg, png
from tracer_core.model.errors import DamagedFootage, TracerError
from tracer_core.model.picture import Image
from tracer_core.model.recording import Moment
from tracer_core.site.playback import Playback
from tracer_core.site.store import Site

_ENCODERS = {".png": png, ".jpg": jpeg, ".jpeg": jpeg}


def save_frame(site: Site, camera: str, time_s: float, out: Path) -> Moment:
    """Only a picture's name is accepted, so that a slip cannot overwrite footage or a case."""
    encode = _ENCODERS.get(out.resolve().suffix.lower())
    if encode is None:
        raise TracerError(f"{out} is not a picture's name. End it in .png or .jpg.")
    with Playback(site) as playback:
        moment, picture = _frame(playback, camera, time_s)
    try:
        out.write_bytes(encode(picture))
    except OSError as error:
        raise TracerError(f"Cannot write {out}: {error.strerror}.") from error
    return moment


def _frame(playback: Playback, camera: str, time_s: float) -> tuple[Moment, Image]:
    try:
        moment = playback.require(camera, time_s)
        return moment, playback.read(moment)
    except DamagedFootage:
        if from_another_copy := playback.frame_at(camera, time_s):
            return from_another_copy
        raise
