"""What exported pixels show."""

import base64
import re
import shutil

import numpy as np
import pytest

from tests.report import cases
from tests.report.cases import HEIGHT, SCENERY, WIDTH, exported, sharpness, vehicle_box
from tracer_core.footage.stills import jpeg
from tracer_core.model.audit import HashedFile, LookedFor
from tracer_core.model.errors import TracerError
from tracer_core.model.picture import Box
from tracer_core.report.choices import Area, Kind, Masking
from tracer_core.workflow.investigation import Investigation

SHARP, BLURRED = 70, 8
AT_THE_SIGHTING = vehicle_box("b", 7)
ELSEWHERE = Box(420, 140, 600, 180)


def by_hit(folder):
    return {int(file.name[2:4]): file for file in folder.iterdir()}


def logged_masking(case):
    with Investigation.open(case) as investigation:
        return investigation.case.log_entries()[-1].value.masking


def report_pictures(case, name, masking=None):
    out = exported(case, name, masking=masking)
    if name.endswith(".pdf"):
        pictures = cases.pdf_pictures(out)
    else:
        found = re.findall(r"data:image/jpeg;base64,([^\"]+)", out.read_text(encoding="utf-8"))
        pictures = [cases.decoded(base64.b64decode(each)) for each in found]
    frames = [each for each in pictures if each.shape[1] == WIDTH]
    return frames, [each for each in pictures if each.shape[1] != WIDTH]


@pytest.mark.parametrize("name", ["r.pdf", "r.html"])
def test_a_report_shows_the_vehicle_and_no_one_else(case, name):
    frames, close_ups = report_pictures(case, name)
    assert len(frames) == 3
    assert all(sharpness(each, AT_THE_SIGHTING) > SHARP for each in frames)
    assert all(sharpness(each, SCENERY) < BLURRED for each in frames)
    *followed, rejected, runner_up = map(sharpness, close_ups)
    assert min(followed) > SHARP and max(rejected, runner_up) < BLURRED


def test_a_photo_that_was_looked_for_is_sharp_only_as_a_crop_of_a_reported_vehicle(case):
    photo = HashedFile("witness.jpg", 1, "0" * 64), jpeg(cases.scene("b", 7)[:, 200:500])
    with Investigation.open(case) as investigation:
        cases.search(investigation, "Blue car")
        for is_cropped in (True, False):
            investigation.case.record(LookedFor("", *photo, photo_is_cropped=is_cropped))

    def shown(**choices):
        pictures = cases.pdf_pictures(exported(case, "r.pdf", **choices))
        return [sharpness(each) > BLURRED for each in pictures if each.shape[1] == 300]

    assert shown() == [True, False]
    assert "Query 2 Blurred: no vehicle" in cases.pdf_text(case.with_name("r.pdf"))
    assert shown(queries=(1,)) == [False, False]
    assert shown(masking=Masking(unaltered=True)) == [True, True]


def test_the_plates_of_other_vehicles_are_not_printed(case):
    text = cases.pdf_text(exported(case, "r.pdf")) + exported(case, "r.csv").read_text("utf-8")
    assert "AB12CDE" in text and "RE77JCT" not in text and "RU99NER" not in text


def test_unaltered_evidence_is_a_logged_choice_that_the_report_states(case):
    frames, close_ups = report_pictures(case, "r.pdf", Masking(unaltered=True))
    assert (
        min([sharpness(each, SCENERY) for each in frames] + list(map(sharpness, close_ups))) > SHARP
    )
    assert all("UNMASKED PICTURES" in page for page in cases.pdf_pages(case.parent / "r.pdf"))
    assert logged_masking(case) == "unaltered"

    still = by_hit(exported(case, "stills", Kind.STILLS, Masking(unaltered=True)))[1]
    source = cases.video_frames(case.parent / "footage" / "b" / "b_20260504_090000.mp4")[7.0]
    assert np.array_equal(cases.decoded(still.read_bytes()), source)


def test_an_unmasked_area_shows_at_its_own_camera_only(case):
    masking = Masking((Area("B", SCENERY),))
    stills = by_hit(exported(case, "stills", Kind.STILLS, masking))
    assert sorted(stills) == [0, 1, 3]
    at_a, at_b = (cases.decoded(stills[number].read_bytes()) for number in (0, 1))
    assert sharpness(at_b, SCENERY) > SHARP
    assert max(sharpness(at_b, ELSEWHERE), sharpness(at_a, SCENERY)) < BLURRED
    assert logged_masking(case) == "masked, except b:16,140,200,180"
    text = cases.pdf_text(exported(case, "r.pdf", masking=masking))
    assert "unmasked: 彌敦道, from pixel 16, 140 to 200, 180" in text


@pytest.mark.parametrize("box", [Box(0, 0, 641, 10), Box(9, 9, 5, 20), Box(0, 0, float("nan"), 9)])
def test_an_area_outside_the_frame_is_refused(case, box):
    with pytest.raises(TracerError, match="records 640×192 pixels"):
        exported(case, "r.pdf", masking=Masking((Area("b", box),)))


def test_a_clip_follows_the_box_and_is_all_blur_before_and_after(case):
    frames = cases.video_frames(by_hit(exported(case, "clips", Kind.CLIPS))[1])
    assert list(frames) == [round(0.2 * number, 2) for number in range(20)]
    for offset_s, frame in frames.items():
        box, picture = vehicle_box("b", 5 + offset_s), frame[:HEIGHT]
        if 1 <= offset_s <= 3:
            around = Box(0, 0, box.x1 - 10, HEIGHT), Box(box.x2 + 10, 0, WIDTH, HEIGHT), SCENERY
            assert sharpness(picture, box) > SHARP
            assert max(sharpness(picture, each) for each in around) < BLURRED
        else:
            assert max(sharpness(picture), sharpness(picture, box)) < BLURRED


def test_with_the_footage_gone_the_routes_video_is_made_of_masked_stills(case):
    shutil.rmtree(case.parent / "footage")
    frames = cases.video_frames(exported(case, "route.mp4"))
    assert max(frames) == pytest.approx(3 * 2, abs=0.3)
    for frame in frames.values():
        picture = frame[168:552:2, :1280:2]  # twice its size, and centred
        assert sharpness(picture, AT_THE_SIGHTING) > SHARP and sharpness(picture, SCENERY) < BLURRED
