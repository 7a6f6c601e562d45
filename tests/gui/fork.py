"""A fork where a look-alike takes the other road. Footage and search are real, the models not."""

from dataclasses import replace

import numpy as np

from tests.gui.staged import START_S
from tests.search.street import Pass, Street, town
from tests.videos import write_video
from tracer_core.model.picture import Box
from tracer_core.workflow import investigation
from tracer_core.workflow.pixels import PixelWorld

SIZE = (480, 270)
NAMES = {"a": "Abbey Rd", "b": "Bridge St", "c": "Canal Way", "x": "Exchange Sq", "y": "York Rd"}
MAP = town(
    {"a": (0, 0), "b": (150, 0), "c": (300, 0), "x": (0, 150), "y": (0, 300)},
    "ab bc ax xy",
    two_way=False,
)


class SmallPass(Pass):
    def box(self, time_s):
        return Box(*(side / 2 for side in super().box(time_s).corners))


PASSES = [
    SmallPass("a", 0, 4),
    SmallPass("b", 24, 28, ratio=40),
    SmallPass("c", 40, 44, ratio=40),
    SmallPass("x", 16, 20, who="twin"),
    SmallPass("y", 32, 36, who="twin"),
]
STREET = Street(MAP, PASSES)


def write_sources(folder):
    def painter(shown):
        def paint(tick):
            picture = np.full((*SIZE[::-1], 3), 90, np.uint8)
            if shown.enter_s <= tick / 10 < shown.leave_s:
                shown.box(tick / 10).crop(picture)[:] = (40, 40, 200)
            return picture

        return paint

    for each in PASSES:
        path = folder / "footage" / each.camera / "v_20260302_080000.mp4"
        write_video(path, 460, size=SIZE, paint=painter(each), codec="mpeg4", b_frames=0)
    cameras = [f"{c.id},{NAMES[c.id]},{c.latitude},{c.longitude}" for c in MAP.cameras]
    (folder / "cameras.csv").write_text("\n".join(["id,name,latitude,longitude", *cameras]))
    links = [f"{link.source},{link.target}" for link in MAP.links]
    (folder / "links.csv").write_text("\n".join(["from,to", *links]))


def _scripted(moment):
    return replace(moment, pts=round((moment.time_s - START_S) * 10))


def _detect(moment):
    return replace(STREET.examine([_scripted(moment)])[0], frame_size=SIZE)


class _World(PixelWorld):
    def examine(self, moments):
        return [_detect(moment) for moment in moments]

    def describe(self, moment, boxes):
        return STREET.describe(_scripted(moment), boxes)

    def read_plate(self, moment, box, others):
        return None


def use_script_for_models(monkeypatch):
    monkeypatch.setattr(investigation, "PixelWorld", _World)
    for name, stand_in in (
        ("warm_up", lambda *_: "CPU"),
        ("matcher", lambda *_: (1, STREET)),
        ("vehicles_in", lambda _, moment: _detect(moment)),
    ):
        monkeypatch.setattr(investigation.Investigation, name, stand_in)
