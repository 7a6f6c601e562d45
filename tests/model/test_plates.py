import numpy as np
import pytest

from tracer_core.model.errors import TracerError
from tracer_core.model.picture import Box
from tracer_core.model.plate_pattern import PlatePattern
from tracer_core.model.plate_text import differ_once_at_most, plate_characters
from tracer_core.model.plates import (
    FINGERPRINT_SIZE,
    Agreement,
    Plate,
    agreement,
    fingerprint_of,
    fingerprint_vector,
    plate_ratio,
    view_of,
    vote,
    vote_on_one_picture,
)

AXES = np.eye(FINGERPRINT_SIZE)


def read(text, confidence=0.9):
    return Plate(text, confidence)


def guessed(text, confidence):
    return Plate(None, confidence, guess=text)


def pictured(vector):
    return Plate(None, 0.2, fingerprint=fingerprint_of(vector))


def test_a_view_has_the_overlapping_boxes_in_its_own_pixels():
    frame, box = np.zeros((100, 200, 3), np.uint8), Box(50, -5, 120, 60)
    view = view_of(frame, box, [box, Box(100, 40, 160, 90), Box(130, 0, 190, 30)])
    assert view.crop.shape == (60, 70, 3)
    assert view.others == (Box(50, 40, 110, 90),)
    assert not np.shares_memory(view.crop, frame)


def test_a_track_that_never_shows_a_plate_has_none():
    assert vote([]) is vote([None, None]) is None


def test_each_character_is_voted_on_by_itself():
    readings = ["A812CDE", "AB12CDF", "AB12GDE", "AB1ZCDE", "AB12CDEX"]
    assert vote([None, *map(read, readings)]).text == "AB12CDE"


def test_a_split_vote_is_unread():
    assert vote([read("AB12CDE", 0.99), read("AB12CDF", 0.99)] * 3).text is None


def test_o_and_zero_do_not_split_a_vote():
    assert vote([read("AB10CDE"), read("AB1OCDE"), read("AB10CDE")]).text == "AB10CDE"


def test_fair_guesses_add_up_and_poor_ones_never_do():
    assert vote([guessed("AB12CDE", 0.65)]) == Plate(None, 0.65)
    assert vote([guessed("AB12CDE", 0.65)] * 3).text == "AB12CDE"
    assert vote([guessed("AB12CDE", 0.4)] * 100).text is None


def test_a_plate_seen_in_part_does_not_outvote_itself_seen_whole():
    assert vote([read("12CDE")] * 4 + [read("AB12CDE")]).text == "AB12CDE"


def test_a_vote_keeps_the_clearest_crop_and_pools_the_fingerprints():
    first = Plate(None, 0.3, b"dim", fingerprint_of(AXES[0]))
    second = Plate(None, 0.4, b"clear", fingerprint_of(AXES[1]))
    plate = vote([first, second])
    assert plate.crop_jpeg == b"clear"
    assert fingerprint_vector(plate)[:2] == pytest.approx([0.7, 0.7], abs=0.1)


def test_the_ratio_falls_as_readings_grow_apart_and_is_capped():
    others = ["AB12CDE", "A812CDE", "AB12CD", "AB12CDX", "AB12CXX", "XY77KLM"]
    ratios = [plate_ratio(read("AB12CDE"), read(other)) for other in others]
    assert ratios == sorted(set(ratios), reverse=True)
    assert (ratios[0], ratios[-1]) == (1000, 0.01)
    assert ratios[3] > 1 > ratios[4]


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        (read("AB10CDI"), read("ABIOCD1"), Agreement.SAME),
        (read("AB12CDE"), read("A812CDE"), Agreement.NEARLY_THE_SAME),
        (read("AB12CDE"), read("AB12"), Agreement.NEARLY_THE_SAME),
        (read("AB12CDE"), read("AB21CDE"), Agreement.DIFFERENT),
        (pictured(AXES[0]), pictured(AXES[0] + 0.3 * AXES[1]), Agreement.PICTURES_ALIKE),
        (pictured(AXES[0]), pictured(AXES[1]), Agreement.PICTURES_DIFFER),
        (read("AB12CDE"), guessed("AB12CDE", 0.5), Agreement.UNKNOWN),
        (read("AB12CDE"), None, Agreement.UNKNOWN),
    ],
)
def test_agreement_is_the_same_either_way_round(a, b, expected):
    assert agreement(a, b) is agreement(b, a) is expected
    assert (plate_ratio(a, b) == 1) == (expected is Agreement.UNKNOWN)


def test_accents_and_other_alphabets_become_latin_capitals():
    assert plate_characters("mü-ab 12") == "MUAB12"
    assert plate_characters("\N{CYRILLIC CAPITAL LETTER ER}123") == "P123"


@pytest.mark.parametrize(
    "typed", ["ab12 cde", " AB–12-CDE\n", "ABI2CDE", "AB??CDE", "*2C*", "A**E"]
)
def test_a_pattern_fits_however_it_is_typed(typed):
    assert PlatePattern(typed).score("AB12CDE") == 1


@pytest.mark.parametrize("text", ["A812CDE", "AB12CE"])
def test_a_slight_misreading_scores_a_little_lower(text):
    assert 0.5 < PlatePattern("AB12CDE").score(text) < 1


@pytest.mark.parametrize(
    ("typed", "text"),
    [
        ("AB12CDE", "AB12CDX"),
        ("AB12CDE", "48LZCDE"),
        ("AB12", "AB12CDE"),
        ("AB?CDE", "AB12CDE"),
        ("B*", "812CDE"),
        ("A*", None),
        ("*A" * 10 + "*B*B", "A" * 5000),
    ],
    ids=lambda value: str(value)[:10],
)
def test_other_plates_do_not_fit(typed, text):
    assert PlatePattern(typed).score(text) == 0


@pytest.mark.parametrize(
    ("typed", "cause"),
    [("", "at least one"), ("*?", "at least one"), ("AB[1]", "'\\['"), ("A" * 13, "too long")],
)
def test_a_bad_pattern_says_what_is_wrong(typed, cause):
    with pytest.raises(TracerError, match=cause):
        PlatePattern(typed)


def test_doubtful_readings_of_one_picture_do_not_add_up_to_a_sure_one():
    doubtful = [Plate(None, 0.65, guess="AB12CDE")] * 3
    assert vote(doubtful).text == "AB12CDE"
    assert vote_on_one_picture(doubtful).text is None
    assert vote_on_one_picture([None, Plate("AB12CDE", 0.9), doubtful[0]]).text == "AB12CDE"


def test_the_quick_comparison_passes_every_plate_that_would_count_in_favour():
    random = np.random.default_rng(0)
    texts = ["".join(random.choice(list("8BO0X"), random.integers(3, 7))) for _ in range(100)]
    pairs = [(first, second) for first in texts for second in texts]
    alike = [pair for pair in pairs if plate_ratio(*map(read, pair)) > 1]
    assert len(alike) > 5 * len(texts)
    assert all(differ_once_at_most(*pair) for pair in alike)
    assert not differ_once_at_most("KT4821", "1284TK")
