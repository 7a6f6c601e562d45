"""One camera's recordings, and the truth of what they show."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path

import av
import cv2
import numpy as np

from tracer_core.model.picture import Image
from tracer_core.simulate.render.arms import surroundings
from tracer_core.simulate.render.backdrop import render_backdrop
from tracer_core.simulate.render.compositor import Compositor
from tracer_core.simulate.render.signal_lamps import SignalLamps
from tracer_core.simulate.render.sprites import Pose, SpritePainter
from tracer_core.simulate.town import Town
from tracer_core.simulate.traffic import FRAMES_PER_S, WARM_UP_S
from tracer_core.simulate.truth import TrueFrame, TrueVisit
from tracer_core.simulate.viewpoints import HEIGHT, WIDTH, Viewpoint

# "ultrafast" would save a third of the time spent encoding, and double the size of the files.
# The look-ahead lets x264 spend its bits on the scenery once, in the keyframe.
_X264 = {
    "preset": "superfast",
    "crf": "24",
    "g": str(2 * FRAMES_PER_S),
    "threads": "1",
    "x264-params": (
        "bframes=0:scenecut=0:weightp=0:mbtree=1:rc-lookahead=10:qcomp=0.7:colormatrix=smpte170m"
    ),
}
_LEAST_VISIBLE = 0.005  # below this a vehicle is a pixel or two
_AWAY_FRAMES = 2 * FRAMES_PER_S  # a vehicle that comes back after longer makes a new visit

_Seen = dict[tuple[str, int], list[TrueFrame]]  # by vehicle, and by how often it has come back


def film_camera(
    town: Town, viewpoint: Viewpoint, footage: Path, on_frames: Callable[[int], None]
) -> dict[str, list[TrueVisit]]:
    """Write the recordings into the camera's folder, and return its visits by vehicle id."""
    cv2.setNumThreads(1)  # each core has a camera of its own
    on_frames(0)
    scenario, folder = town.scenario, footage / viewpoint.camera
    folder.mkdir(parents=True)
    seen: _Seen = defaultdict(list)
    frames = _frames(town, viewpoint, seen, on_frames)
    for offset_s in range(0, scenario.length_s, scenario.recording_s):
        start = datetime.fromtimestamp(scenario.start_s + offset_s, UTC)
        path = folder / f"{viewpoint.camera}_{start:%Y%m%d_%H%M%S}.mp4"
        _encode(islice(frames, scenario.recording_s * FRAMES_PER_S), path, viewpoint.scale)
    visits = defaultdict(list)
    for (vehicle, _), shown in seen.items():
        visits[vehicle].append(_visit(viewpoint.camera, shown))
    return dict(visits)


def _frames(
    town: Town,
    viewpoint: Viewpoint,
    seen: _Seen,
    on_frames: Callable[[int], None],
) -> Iterator[Image]:
    around = surroundings(town.network, viewpoint.junction)
    backdrop = render_backdrop(around, viewpoint, town.scenario.seed)
    painter, compositor = SpritePainter(backdrop), Compositor(backdrop.picture, backdrop.eye)
    lamps = SignalLamps(backdrop, around.arms)
    passes, last_near = Counter[str](), dict[str, int]()
    for number, poses in enumerate(_poses_in_view(town, painter)):
        for vehicle in (pose.vehicle.id for pose in poses):
            passes[vehicle] += number - last_near.get(vehicle, number) > _AWAY_FRAMES
            last_near[vehicle] = number
        sprites = [painter.paint(pose) for pose in poses]
        lit = lamps.lit(WARM_UP_S + number / FRAMES_PER_S)
        time_s = town.scenario.start_s + number / FRAMES_PER_S
        for sprite, visible in compositor.compose(sprites, lit):
            if visible >= _LEAST_VISIBLE:
                vehicle = sprite.pose.vehicle.id
                shown = TrueFrame(time_s, sprite.box, round(visible, 3))
                seen[vehicle, passes[vehicle]].append(shown)
        on_frames(1)
        yield compositor.frame


def _poses_in_view(town: Town, painter: SpritePainter) -> list[list[Pose]]:
    frames: list[list[Pose]] = [[] for _ in range(town.scenario.length_s * FRAMES_PER_S)]
    for drive in town.drives:
        for row in np.flatnonzero(painter.may_show(drive.vehicle, drive.poses[:, :2])):
            frames[drive.first_frame + row].append(Pose(drive.vehicle, *drive.poses[row].tolist()))
    return frames


def _encode(frames: Iterator[Image], path: Path, scale: int) -> None:
    with av.open(str(path), "w") as video:
        stream = video.add_stream("libx264", rate=FRAMES_PER_S, options=_X264)
        stream.width, stream.height, stream.pix_fmt = scale * WIDTH, scale * HEIGHT, "yuv420p"
        for planes in frames:
            # x264 copies the picture before it returns, so the buffer is free to be redrawn.
            video.mux(stream.encode(av.VideoFrame.from_numpy_buffer(planes, format="yuv420p")))
        video.mux(stream.encode())


def _visit(camera: str, frames: list[TrueFrame]) -> TrueVisit:
    """A gap in the frames is the vehicle being hidden."""
    leave_s = round(frames[-1].time_s + 1 / FRAMES_PER_S, 3)
    return TrueVisit(camera, frames[0].time_s, leave_s, tuple(frames))
