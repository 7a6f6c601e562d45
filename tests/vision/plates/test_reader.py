"""The real networks on drawn vans and simulated cars."""

from dataclasses import replace
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from PIL import Image

from tests.vision.plates.drawn import Van
from tracer_core.model.picture import Box
from tracer_core.model.plate_text import ALPHABET
from tracer_core.model.plates import PlateView, plate_ratio, view_of, vote
from tracer_core.simulate.showing import is_plain
from tracer_core.site.playback import Playback
from tracer_core.site.store import Site
from tracer_core.vision.plates.lines import Line, find_lines
from tracer_core.vision.plates.panel import without_bands
from tracer_core.vision.plates.reader import PlateReader
from tracer_core.vision.plates.spelling import Speller
from tracer_core.vision.plates.wiping import wiped


@pytest.fixture(scope="module")
def reader():
    return PlateReader()


@pytest.fixture
def text_on(reader):
    def read(picture, *others):
        (plate,) = reader.read_plates([PlateView(picture, others)])
        return plate and plate.text

    return read


def signwritten():
    van = Van().write("ACME 247", (240, 150), 44).write("555-0142", (240, 205), 36)
    return van.write("www.acme247.com", (240, 255))


@pytest.mark.parametrize(
    ("written", "text"),
    [
        ("AB12 CDE", "AB12CDE"),
        ("7XKD-392", "7XKD392"),
        ("4829 173", "4829173"),
        ("MYRYDE", "MYRYDE"),
    ],
)
def test_a_plate_is_read_in_capitals_without_gaps(text_on, written, text):
    assert text_on(Van().plate(written).picture) == text


def test_light_characters_on_a_dark_plate_are_read(text_on):
    assert text_on(Van().plate("KF48 ZTR", ground=(20, 50, 140), ink="white").picture) == "KF48ZTR"


@pytest.mark.parametrize("scale", [0.45, 6])
def test_the_size_of_the_picture_does_not_matter(text_on, scale):
    picture = Van().plate("KF48 ZTR").picture
    resized = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    assert text_on(resized) == "KF48ZTR"


@pytest.mark.parametrize("degrees", [-14, 20])
def test_a_tilted_plate_is_read(text_on, degrees):
    van = Van().plate("KF48 ZTR")
    van.page = van.page.rotate(degrees, Image.Resampling.BICUBIC)
    assert text_on(van.picture) == "KF48ZTR"


@pytest.mark.parametrize(("across", "slope"), [(0.5, -0.9), (0.4, 0.9), (0.5, 0.7)])
def test_a_plate_seen_from_aside_and_above_is_read_whole(text_on, across, slope):
    shear = np.array([(across, 0, 40), (across * slope, 0.5, 20 - 240 * across * slope)])
    picture = cv2.warpAffine(Van().plate("KF48 ZTR").picture, shear, (288, 320), borderMode=1)
    assert text_on(picture) == "KF48ZTR"


def test_a_country_band_is_cut_off_and_a_speck_of_colour_is_not():
    van, line = Van().plate("KF48 ZTR", ground="white"), Line(240, 340, 150, 36, 0, 1)
    van.pen.rectangle((290, 330, 291, 350), "magenta")
    assert without_bands(van.picture, line) == line
    van.pen.rectangle((165, 322, 177, 358), "blue")
    assert without_bands(van.picture, line).width == pytest.approx(137, abs=3)


def test_wiping_takes_out_a_seal_and_leaves_the_characters():
    van, row = Van().plate("KF4    ZTR", ground="white"), Line(240, 340, 150, 34, 0, 1)
    bare = wiped(van.picture, row, upright=False)
    for top in (329, 342):
        van.pen.ellipse((236, top, 245, top + 9), "black")
    sealed = wiped(van.picture, row, upright=False)
    assert bare.characters == sealed.characters == 6
    assert np.abs(sealed.picture.astype(int) - bare.picture).max() < 40


def test_a_stroke_is_an_i_between_characters_and_a_rim_at_either_end():
    symbols = ["", "|", *ALPHABET]
    chances = np.eye(len(symbols))[[symbols.index(each) for each in "|S|819|"]]
    speller = Speller(SimpleNamespace(symbols=symbols, spell=lambda strip: chances))
    assert speller.spell(None).text == "SI819"


def test_a_sole_picture_is_searched_again_at_other_sizes(reader, text_on, monkeypatch):
    def only_enlarged(networks, picture, scale):
        return find_lines(networks, picture, scale) if scale > 1.5 else []

    monkeypatch.setattr("tracer_core.vision.plates.reader.find_lines", only_enlarged)
    picture = Van().plate("KF48 ZTR").picture
    assert text_on(picture) is None
    assert reader.read_plates([PlateView(picture, is_sole=True)])[0].text == "KF48ZTR"
    assert reader.read_plates([PlateView(signwritten().picture, is_sole=True)]) == [None]


def test_a_two_line_plate_is_read_from_the_top(text_on):
    van = Van().panel((240, 320), (104, 84)).write("KF48", (240, 302)).write("ZTR", (240, 338))
    assert text_on(van.picture) == "KF48ZTR"


def test_the_state_and_the_dealer_are_left_out(text_on):
    van = Van().panel((240, 320), (150, 84), "white").write("6HP 995", (240, 320), 34)
    van.write("TEXAS", (240, 291), 15).write("BOBS AUTO 66", (240, 350), 13)
    assert text_on(van.picture) == "6HP995"


def test_signwriting_is_no_plate_with_or_without_a_real_one(text_on):
    assert text_on(signwritten().picture) is None
    assert text_on(signwritten().plate("KF48 ZTR").picture) == "KF48ZTR"


def test_a_registration_painted_on_the_bodywork_is_no_plate(text_on):
    assert text_on(Van().write("KF48 ZTR", (240, 250)).picture) is None


def test_a_panel_on_the_flank_is_no_plate(text_on):
    assert text_on(Van((1000, 380)).plate("KF48 ZTR", (500, 230)).picture) is None


@pytest.mark.parametrize("caption", ["09:41:07", "2026-06-15", "CAM 04", "POLICE", "314-845-5900"])
def test_a_clock_or_a_sign_is_no_plate_even_on_a_panel(text_on, caption):
    assert text_on(Van().plate(caption, ground="white").picture) is None


def test_a_caption_on_a_black_box_is_no_plate(text_on):
    assert text_on(Van().plate("A38 JCT4", ground="black", ink="white").picture) is None


def test_a_plate_in_a_neighbours_box_is_not_given_to_this_vehicle(text_on):
    van, nearer = Van().plate("ZZ99 XYK", (375, 390)), Box(270, 200, 700, 520)
    assert text_on(van.picture) == "ZZ99XYK"
    assert text_on(van.picture, nearer) is None
    assert text_on(van.plate("KF48 ZTR", (130, 330)).picture, nearer) == "KF48ZTR"


def test_a_vehicle_behind_does_not_take_the_plate(text_on):
    assert text_on(Van().plate("KF48 ZTR").picture, Box(100, -200, 900, 370)) == "KF48ZTR"


def test_two_plates_that_nothing_tells_apart_leave_it_unread(text_on):
    van = Van().plate("KF48 ZTR", (130, 330)).plate("HE27 XYK", (350, 330))
    assert text_on(van.picture) is None


def test_part_of_a_plate_is_not_given_as_the_whole(text_on):
    van = Van().plate("KF48 ZTR")
    assert text_on(van.picture[:, :283]) is None
    van.pen.rectangle((285, 200, 480, 440), (150, 20, 20))
    assert text_on(van.picture, Box(285, 200, 700, 520)) is None


@pytest.mark.parametrize("shape", [(1, 1), (3, 4000), (4000, 3), (200, 300)])
def test_a_blank_picture_of_any_shape_has_no_plate_and_no_text(reader, shape):
    blank = np.full((*shape, 3), 128, np.uint8)
    assert reader.read_plates([PlateView(blank)]) == [None]
    assert reader.read_text(blank) == []


def test_the_crop_shows_the_plate(reader):
    (plate,) = reader.read_plates([PlateView(Van().plate("KF48 ZTR").picture)])
    crop = cv2.imdecode(np.frombuffer(plate.crop_jpeg, np.uint8), cv2.IMREAD_COLOR)
    yellow = crop[..., 2].astype(int) - crop[..., 0] > 100
    assert yellow.mean() > 0.25
    assert "KF48" in reader.read_text(crop)[0]


def test_a_blurred_plate_is_still_more_like_itself_than_like_another(reader):
    pictures = [Van().plate(text).picture for text in ("KF48 ZTR", "HE27 XYM")]
    views = [PlateView(each) for each in (*pictures, cv2.GaussianBlur(pictures[0], (0, 0), 3.2))]
    same, other, blurred = reader.read_plates(views)
    unread = replace(blurred, text=None)
    assert plate_ratio(unread, same) > 3
    assert plate_ratio(unread, other) <= 1


def test_text_is_read_with_its_punctuation_from_the_top(reader):
    van = Van().write("Gate 2", (120, 300)).write("2026-06-15 09:41:07", (240, 160))
    assert reader.read_text(van.picture) == ["2026-06-15 09:41:07", "Gate 2"]


def test_simulated_plates_are_readable_at_a_sharp_camera_and_not_at_another(reader, small_town):
    read = {"cam06": [], "cam07": []}
    with Playback(Site.open(small_town.site)) as playback:
        for vehicle in small_town.truth.vehicles:
            for visit in (v for v in vehicle.visits if v.camera in read and is_plain(v)):
                clear = {f.box: f for f in visit.frames if f.visible > 0.95}.values()
                views = [
                    view_of(playback.read(playback.require(visit.camera, f.time_s)), Box(*f.box))
                    for f in sorted(clear, key=lambda frame: -frame.box[3])[:6:3]
                ]
                if (plate := vote(reader.read_plates(views))) and plate.text:
                    read[visit.camera].append(plate.text == vehicle.plate)
    assert sum(read["cam07"]) >= 3
    assert all(read["cam07"])
    assert not read["cam06"]
