from dataclasses import replace

import numpy as np
import pytest

from tests.search.street import START_S, Pass, Street, drive, road
from tracer_core.model.detections import Light
from tracer_core.model.picture import Box
from tracer_core.model.recording import Moment
from tracer_core.model.world import Likeness
from tracer_core.search.examiner import View
from tracer_core.search.identity import Identity
from tracer_core.search.motion import continuation
from tracer_core.search.track import Track
from tracer_core.search.trail import Trail


def test_the_plate_tells_twins_apart_though_the_other_is_more_punctual():
    true, twin = Pass("b", 23, 27, plate="KT4821"), Pass("b", 16, 20, "twin", plate="WX9035")
    street = Street(road("ab"), [Pass("a", 0, 4, plate="KT4821"), twin, true])
    trajectory = street.follow(backward=False)
    assert street.passes_hit(trajectory) == [true]
    assert trajectory.target_plate.text == trajectory.hits[0].candidate.plate.text == "KT4821"


def test_a_vehicle_whose_plate_shows_is_followed_until_it_is_legible():
    street = Street(road("ab"), [Pass("a", 0, 6, plate="KT4821", legible_after_s=3)])
    assert street.follow(backward=False).target_plate.text == "KT4821"


def test_a_twin_with_another_plate_is_no_hit():
    passes = [Pass("a", 0, 4, plate="KT4821"), Pass("b", 16, 20, "twin", plate="WX9035")]
    assert Street(road("ab"), passes).follow(backward=False).hits == []


@pytest.mark.parametrize("twin", [Pass("d", 48, 52, "twin"), Pass("a", 0, 4, "twin")])
def test_a_route_never_holds_two_plates_though_the_clicked_one_is_unread(twin):
    clicked, true = Pass("b", 16, 20), Pass("c", 32, 36, plate="KT4821")
    street = Street(road("abcd"), [clicked, true, replace(twin, plate="WX9035")])
    assert street.passes_hit(street.follow()) == [true]


def test_plates_are_read_of_promising_candidates_only():
    traffic = [Pass("b", s, s + 4, f"car{s}", lane=1, plate=f"AB{s}00") for s in range(0, 120, 5)]
    route = drive("ab", plate="KT4821")
    street = Street(road("ab"), route + traffic)
    street.follow(backward=False)
    assert set(street.plates_read) == set(route)


def test_poor_light_takes_more_frames_to_rule_a_camera_out():
    day = Street(road("ab"), [Pass("a", 0, 4)])
    night = replace(day, light=Light.INFRARED, examined=[])
    assert night.follow().frames_examined > 1.15 * day.follow().frames_examined


class Cosine:
    def compare(self, target, other, at_one_camera=False):
        first, second = (rows.mean(axis=0) for rows in (target, other))
        similarity = float(first @ second / np.linalg.norm(first) / np.linalg.norm(second))
        return Likeness(similarity, 100 ** (2 * similarity - 1))


def track(camera, *looks):
    vector = np.array(looks) / np.linalg.norm(looks)
    return Track(1, View(Moment(camera, 0, 0, START_S), Box(9, 9, 99, 99), vector, (960, 540)))


def test_a_confirmed_view_of_the_rear_counts_for_more_than_a_proposed_one():
    front, rear, rear_again = track("a", 1, 0), track("b", 0, 1), track("c", 0, 1)
    trail = Trail((front, rear))
    proposed = Identity(Cosine(), [front], []).ratio(trail, rear_again)
    confirmed = Identity(Cosine(), [front, rear], []).ratio(trail, rear_again)
    assert proposed < 1 < confirmed


def test_looking_more_like_a_rejected_vehicle_counts_against():
    query, rejected, later = track("a", 1, 0.4), track("b", 1, 0), track("c", 1, 0)
    trail = Trail((query,))
    plain = Identity(Cosine(), [query], []).ratio(trail, later)
    assert Identity(Cosine(), [query], [rejected]).ratio(trail, later) == pytest.approx(plain / 6)


def test_a_track_does_not_pass_over_to_a_vehicle_that_it_drives_behind():
    def view(time_s, box, *looks):
        return replace(track("a", *looks).clearest, moment=Moment("a", 0, 0, time_s), box=box)

    driving, standing = (
        view(0, Box(300, 200, 460, 265), 1, 0),
        view(0, Box(200, 235, 325, 330), 0, 1),
    )
    both = view(0.5, Box(200, 208, 322, 330), 0.5, 1)
    assert continuation([driving], [both], [driving]) is both
    assert continuation([driving], [both], [driving, standing]) is None


def test_a_track_that_strayed_is_pictured_by_a_view_of_the_vehicle_that_it_matched():
    query, strayed = track("a", 1, 0), track("b", 1, 0.3)
    own = strayed.clearest
    strayed.add(replace(track("b", 0, 1).clearest, box=Box(9, 9, 300, 300)))
    assert strayed.clearest is not own and strayed.clearest_like(query) is own
