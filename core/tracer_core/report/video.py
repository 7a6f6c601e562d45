"""Silent H.264 videos of one sighting or of whole routes, each captioned below the picture."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import chain
from pathlib import Path

import av
import cv2
import numpy as np

from tracer_core.model.picture import Image
from tracer_core.model.progress import OnProgress, Progress
from tracer_core.model.route import Waypoint
from tracer_core.report.direction import isolated
from tracer_core.report.facts import CaseFacts, Vehicle
from tracer_core.report.pages import Page
from tracer_core.report.pdf import pdf_of
from tracer_core.report.raster import page_picture
from tracer_core.report.route_map import RouteMap
from tracer_core.report.scenes import Scenes, Shot
from tracer_core.report.shapes import INK, PAPER, Drawing, rectangle
from tracer_core.report.typesetting import Style, Typesetter
from tracer_core.report.words import TAGS

_CAPTION_MM = (256.0, 16.0)
_MAP_MM = (80.0, 108.0)
_ROUTE_PICTURE_PX, _ROUTE_MAP_PX = (1280, 720), 532
_NARROWEST_PX = 640  # or the caption could not be read
_TICK_S = Fraction(1, 1000)
_BETWEEN_SCENES_S = 0.2
_ENCODING = {"crf": "18", "preset": "veryfast"}
_BT601 = 6  # what the frames are converted with; unsaid, players guess and shift the colours
_CAUTION = "#ffb340"

Timed = tuple[float, Image]


class Videos:
    def __init__(self, facts: CaseFacts, scenes: Scenes, on_progress: OnProgress) -> None:
        self._facts, self._scenes, self._on_progress = facts, scenes, on_progress

    def clip(self, vehicle: Vehicle, waypoint: Waypoint, file: Path, progress: Progress) -> None:
        """The picture keeps the recording's size."""
        recording = self._facts.sources[waypoint.moment.recording]
        width = max(recording.width, _NARROWEST_PX)
        size = width + width % 2, recording.height + recording.height % 2
        _encode(file, self._scene(vehicle, waypoint, size, progress))

    def routes(self, file: Path) -> None:
        """Each vehicle's sightings in time order, beside a map that follows."""
        _encode(file, self._routes())

    def _routes(self) -> Iterator[Timed]:
        stops = self._facts.sightings
        start_s = 0.0
        for number, (vehicle, waypoint) in enumerate(stops):
            progress = Progress("Making the video of the route", number / len(stops))
            chart = RouteMap(self._facts, vehicle, *_MAP_MM).drawing(waypoint)
            side, offset_s = self._rendered(chart, _ROUTE_MAP_PX), 0.0
            for offset_s, image in self._scene(
                vehicle, waypoint, _ROUTE_PICTURE_PX, progress, side
            ):
                yield start_s + offset_s, image
            start_s += offset_s + _BETWEEN_SCENES_S

    def _scene(
        self,
        vehicle: Vehicle,
        waypoint: Waypoint,
        size: tuple[int, int],
        progress: Progress,
        side: Image | None = None,
    ) -> Iterator[Timed]:
        beside = [] if side is None else [_fitted(side, (side.shape[1], size[1]))]
        width = size[0] + sum(each.shape[1] for each in beside)
        captions: dict[int, Image] = {}
        for shot in self._scenes.shots(vehicle, waypoint):
            self._on_progress(progress)
            if shot.recording.id not in captions:
                caption = self._rendered(self._caption(vehicle, waypoint, shot), width)
                captions[shot.recording.id] = caption[: len(caption) // 2 * 2]
            caption = self._with_time(captions[shot.recording.id], shot.time_s)
            picture = np.hstack([_fitted(shot.image, size, enlarge=bool(beside)), *beside])
            yield shot.offset_s, np.vstack([picture, caption])

    def _caption(self, vehicle: Vehicle, waypoint: Waypoint, shot: Shot) -> Drawing:
        facts, setter = self._facts, Typesetter(self._facts.fonts)
        moment, (width, height) = waypoint.moment, _CAPTION_MM
        title, small = Style(12, PAPER, bold=True), Style(9, "#c9d1df")
        state = Style(12, PAPER if waypoint.is_established else _CAUTION, bold=True)
        tag = TAGS[waypoint.state].text
        name = f"{facts.words.title(waypoint)} · {isolated(vehicle.trajectory.name)}"
        remarks = [
            f"{facts.words.date(moment.time_s)}, {facts.words.zone(moment.time_s)}",
            _masking_remark(facts, moment.camera),
            *["A still: the footage is not available"] * shot.is_still,
            isolated(shot.recording.file_name),
        ]
        shapes = (
            rectangle(-1, -1, width + 2, height + 2, INK),
            setter.line(4, 5, setter.shortened(name, title, width - 55), title),
            setter.line(width - 4, 5, tag, state, align=1),
            setter.line(32, 11.4, setter.shortened(" · ".join(remarks), small, width - 40), small),
        )
        return Drawing(width, height, shapes)

    def _with_time(self, caption: Image, time_s: float) -> Image:
        caption, px_per_mm = caption.copy(), caption.shape[1] / _CAPTION_MM[0]
        corner = round(4 * px_per_mm), round(12.8 * px_per_mm)
        text, scale = self._facts.words.time(time_s, tenths=True), px_per_mm * 0.13
        font, weight = cv2.FONT_HERSHEY_SIMPLEX, max(round(scale * 1.8), 1)
        cv2.putText(caption, text, corner, font, scale, (255, 255, 255), weight, cv2.LINE_AA)
        return caption

    def _rendered(self, drawing: Drawing, width_px: int) -> Image:
        """Through a PDF, so that every script prints as it does in the report."""
        return page_picture(pdf_of([Page(drawing)], self._facts.fonts), 0, width_px)


def _masking_remark(facts: CaseFacts, camera: str) -> str:
    if facts.masking.unaltered:
        return "Not masked"
    has_area = any(area.camera == camera for area in facts.masking.unmasked)
    return "Blurred outside the vehicle’s box" + " and an unmasked area" * has_area


def _fitted(image: Image, size: tuple[int, int], enlarge: bool = False) -> Image:
    """Centred on black."""
    (width, height), canvas = size, np.zeros((size[1], size[0], 3), np.uint8)
    scale = min(width / image.shape[1], height / image.shape[0])
    if scale < 1 or enlarge:
        fitted = [max(round(side * scale), 1) for side in image.shape[1::-1]]
        how = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
        image = np.asarray(cv2.resize(image, fitted, interpolation=how), np.uint8)
    top, left = (height - image.shape[0]) // 2, (width - image.shape[1]) // 2
    canvas[top : top + image.shape[0], left : left + image.shape[1]] = image
    return canvas


def _encode(file: Path, frames: Iterable[Timed]) -> None:
    """Frames keep their own times, so a recorder's uneven rate plays as it was recorded."""
    frames = iter(frames)
    first = next(frames)
    with file.open("wb") as out, av.open(out, "w", format="mp4") as video:
        stream = video.add_stream("libx264", rate=25, options=_ENCODING)
        stream.height, stream.width = first[1].shape[:2]
        stream.time_base = stream.codec_context.time_base = _TICK_S
        stream.codec_context.colorspace = _BT601
        tick = -1
        for time_s, image in chain([first], frames):
            frame = av.VideoFrame.from_ndarray(image, format="bgr24")
            frame.pts = tick = max(round(time_s / _TICK_S), tick + 1)
            frame.time_base = _TICK_S
            video.mux(stream.encode(frame))
        video.mux(stream.encode())
