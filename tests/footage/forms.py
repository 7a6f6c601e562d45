"""One small file for each form of video. A frame shows its time, in tenths of a second."""

import os
import random
from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, partial
from itertools import accumulate
from pathlib import Path

import av
import numpy as np

from tests.footage.fields import field_coded
from tests.footage.recorders import IMKH_HEADER, dav_bytes
from tests.videos import numbered_picture, write_video
from tracer_core.footage.header import read_header
from tracer_core.model.network import Camera, SiteMap
from tracer_core.model.recording import Recording
from tracer_core.site.database import FILE_NAME
from tracer_core.site.store import Site, write_site

START_S = 1_777_885_200  # date -u -d "2026-05-04 09:00" +%s
SIZE = (96, 64)
EVEN = range(50)
UNEVEN = list(accumulate(random.Random(1).choices([1, 1, 1, 2, 7], k=49), initial=0))
BURSTS = [*range(20), *range(90, 110), *range(200, 210)]
HEVC = {"codec": "libx265"}
_TICKS_TO_WRAP = 2**33 // 9000  # MPEG counts 33 bits at 90 kHz


@dataclass(frozen=True)
class Form:
    suffix: str
    write: Callable[[Path], object]
    ticks: Sequence[int] = EVEN

    def shown_at(self, after_s):
        """The number on the frame that is on screen, or None in a pause and outside the file."""
        place = bisect_right(self.ticks, after_s * 10) - 1
        if place < 0:
            return None
        tick, following = self.ticks[place], [*self.ticks, np.inf][place + 1]
        return None if following - tick > 50 and after_s * 10 >= tick + 1 else tick

    def seeded_times_s(self, count=200):
        """In order, clear of the instants at which frames change, and mostly within footage."""
        seeded = random.Random(7)
        near = [
            tick + seeded.choice([0, 0, 0, 1, 3]) for tick in seeded.choices(self.ticks, k=count)
        ]
        return sorted((tick + seeded.uniform(0.02, 0.98)) / 10 for tick in near)

    def sampled_times_s(self):
        """For the slower paths: 10 of those, or all 200 with TRACER_TEST_ALL_TIMES=1."""
        return self.seeded_times_s()[:: 1 if os.environ.get("TRACER_TEST_ALL_TIMES") else 20]


def clip(path, ticks=EVEN, *, origin=0, picture=numbered_picture, **options):
    """`origin` is the timestamp of the frame that shows 0."""
    stamps = [tick + origin for tick in ticks]
    return write_video(path, stamps, paint=lambda stamp: picture(stamp - origin), **options)


def form(suffix, ticks=EVEN, **options):
    return Form(suffix, partial(clip, ticks=ticks, **options), ticks)


def grainy(tick):
    """Large enough to fill an MPEG packet, as real frames do, and so to get its own timestamp."""
    picture = numbered_picture(tick)
    picture[32:] = np.random.default_rng(tick).integers(0, 256, (32, 96, 1))
    return picture


GRAINY = {"picture": grainy, "codec_params": "qp=20"}


def _night(tick):
    return 20 + numbered_picture(tick)[..., 1:2].repeat(3, axis=2) // 2


def _sideways(tick):
    return np.ascontiguousarray(np.rot90(numbered_picture(tick), -1))


def _two_fields(tick):
    """The lower field is later, and shows something else entirely."""
    picture = numbered_picture(tick)
    picture[1:32:2] = 255 - picture[1:32:2]
    return picture


def _interlaced(path):
    with av.open(path, "w") as video:
        options = {"flags": "+ildct+ilme", "g": "10", "x264-params": "tff=1"}
        stream = video.add_stream("libx264", rate=10, options=options)
        stream.width, stream.height = SIZE
        graph = av.filter.Graph()
        source = graph.add_buffer(width=96, height=64, format="bgr24", time_base=Fraction(1, 10))
        graph.link_nodes(source, graph.add("setfield", "tff"), graph.add("buffersink")).configure()
        for tick in EVEN:
            frame = av.VideoFrame.from_ndarray(_two_fields(tick), format="bgr24")
            frame.pts = tick
            graph.vpush(frame)
            video.mux(stream.encode(graph.vpull()))
        video.mux(stream.encode())


def _joined(path, parts, **options):
    path.write_bytes(b"".join(clip(path, **part, **options).read_bytes() for part in parts))


def _resized_in_container(path):
    stream_path = path.with_suffix(".source.ts")
    _joined(stream_path, RESIZED, b_frames=0)
    with av.open(stream_path) as source, av.open(path, "w") as video:
        stream = video.add_stream_from_template(source.streams.video[0])
        for packet in list(source.demux())[:-1]:
            packet.stream = stream
            video.mux(packet)


def _hikvision(path, **options):
    path.write_bytes(IMKH_HEADER + clip(path, container="vob", **options).read_bytes())


def _dav(path, ticks, times=None, raw=".h264", b_frames=0, **options):
    source = clip(path.with_suffix(raw), ticks, b_frames=b_frames, **options)
    path.write_bytes(dav_bytes(source, [100 * tick for tick in times or ticks]))


RESET = [{"ticks": range(20), "origin": 900}, {"ticks": range(20, 50), "origin": -10}]
RESTARTS = [{"ticks": range(n, n + 10), "origin": 10 - n} for n in range(0, 50, 10)]
STRAY = [
    {"ticks": range(20), "origin": 10},
    {"ticks": range(20, 30), "origin": 36_000},
    {"ticks": range(30, 50), "origin": 10},
]
RESIZED = [
    {"ticks": range(20), "origin": 10},
    {"ticks": range(20, 50), "origin": 10, "size": (192, 144)},
]
FORMS = {
    **{suffix: form(suffix) for suffix in ("mp4", "mkv", "avi", "mov", "ts", "flv")},
    **{f"{suffix} HEVC": form(suffix, open_gop=True, **HEVC) for suffix in ("mp4", "mkv", "ts")},
    **{f"{suffix} variable rate": form(suffix, UNEVEN) for suffix in ("mp4", "mkv", "mov", "ts")},
    **{f"{suffix} motion only": form(suffix, BURSTS) for suffix in ("mp4", "mkv", "ts")},
    **{f"{suffix} late start": form(suffix, origin=4321) for suffix in ("mp4", "mkv", "ts")},
    **{
        f"{suffix} open GOP": form(suffix, b_frames=3, open_gop=True, keyframe_every=12)
        for suffix in ("mp4", "avi", "ts", "h264")
    },
    "avi variable rate": form("avi", UNEVEN, b_frames=0),
    "avi motion only": form("avi", BURSTS, b_frames=0),
    "avi MPEG-4": form("avi", codec="mpeg4", keyframe_every=7),
    "avi MJPEG": form("avi", codec="mjpeg", b_frames=0),
    "mp4 fragments": form("mp4", container_options={"movflags": "frag_keyframe+empty_moov"}),
    "mp4 pause within a GOP": form("mp4", BURSTS, keyframe_every=14, b_frames=3),
    "asf": form("asf", codec="wmv2", b_frames=0),
    "ps": form("mpg", container="vob"),
    "ps MPEG-2": form("mpg", container="vob", codec="mpeg2video"),
    "ps HEVC": form("mpg", container="vob", **HEVC, **GRAINY),
    "ps variable rate": form("mpg", UNEVEN, container="vob", **GRAINY),
    "ps motion only": form("mpg", BURSTS, container="vob", b_frames=0, **GRAINY),
    "Hikvision": Form("mp4", partial(_hikvision, b_frames=0, origin=54_321)),
    "Hikvision large frames": Form("mp4", partial(_hikvision, **GRAINY)),
    "dav": Form("dav", partial(_dav, ticks=EVEN)),
    "dav HEVC": Form("dav", partial(_dav, ticks=EVEN, raw=".hevc", **HEVC)),
    "dav B-frames": Form("dav", partial(_dav, ticks=EVEN, b_frames=2)),
    "dav motion only": Form("dav", partial(_dav, ticks=BURSTS), BURSTS),
    "dav clock set back": Form("dav", partial(_dav, ticks=EVEN, times=[*range(30), *range(20)])),
    "h264": form("h264", b_frames=0),
    "h264 B-frames": form("h264", b_frames=3),
    "hevc": form("hevc", b_frames=0, **HEVC),
    "hevc open GOP": form("hevc", b_frames=3, open_gop=True, keyframe_every=12, **HEVC),
    "ts wrapping": form("ts", origin=_TICKS_TO_WRAP - 25),
    "ps wrapping": form("mpg", container="vob", origin=_TICKS_TO_WRAP - 25, b_frames=0),
    "ts jump back": Form("ts", partial(_joined, parts=RESET)),
    "ts restarts": Form("ts", partial(_joined, parts=RESTARTS, b_frames=0)),
    "ts stray timestamps": Form("ts", partial(_joined, parts=STRAY)),
    "ps jump back": Form("mpg", partial(_joined, parts=RESET, container="vob", **GRAINY)),
    "rotated": form("mp4", rotation_deg=90, picture=_sideways, size=(64, 96)),
    "wide pixels": form("mp4", size=(48, 64), codec_params="sar=2/1"),
    "tall pixels": form("ts", size=(96, 32), codec_params="sar=1/2"),
    "interlaced": Form("ts", _interlaced),
    "separate fields": Form(
        "h264", lambda path: path.write_bytes(field_coded(map(_two_fields, EVEN)))
    ),
    "grey night": form("mp4", picture=_night, pixel_format="gray"),
    "10 bits": form("mkv", pixel_format="yuv420p10le"),
    "ts change of size": Form("ts", partial(_joined, parts=RESIZED)),
    "h264 change of size": Form("h264", partial(_joined, parts=RESIZED)),
    "mkv change of size": Form("mkv", _resized_in_container),
}


def write_form(folder, name):
    path = folder / f"{name}.{FORMS[name].suffix}"
    FORMS[name].write(path)
    return path


@cache
def site_of_forms(base):
    """A camera for each form, named by it. Written once for all the tests that share `base`."""
    folder = base / "forms"
    folder.mkdir()
    recordings = [
        recording_of(n, name, write_form(folder, name)) for n, name in enumerate(FORMS, 1)
    ]
    return site_with(folder / "site", recordings)


def recording_of(number, camera, path, start_s=START_S, length_s=None):
    header = read_header(path, length_s)
    size = header.width, header.height
    return Recording(number, camera, str(path), start_s, header.duration_s, *size, header.gaps)


def site_with(folder, recordings):
    cameras = tuple(Camera(id_, id_) for id_ in dict.fromkeys(each.camera for each in recordings))
    folder.mkdir(parents=True)
    write_site(folder / FILE_NAME, SiteMap("Forms", "UTC", cameras, (), ()), recordings, [])
    return Site.open(folder)
