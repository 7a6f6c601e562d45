"""A vehicle that drives into view, stops, and is hidden for a while before it drives on."""

from dataclasses import dataclass

from tests.search.street import Pass, Street, road


@dataclass
class Queue(Street):
    hidden: Pass | None = None

    def _in_view(self, moment):
        is_hidden = (
            moment.camera == self.hidden.camera and moment.pts / 10 > self.hidden.enter_s + 6
        )
        return [p for p in super()._in_view(moment) if not (is_hidden and p is self.hidden)]


def test_it_is_expected_late_at_the_next_camera():
    waiting, later = Pass("a", 0, 44, wait_s=40), Pass("b", 56, 60, ratio=8)
    street = Queue(road("ab", heading_deg=0), [waiting, later], hidden=waiting)
    assert street.passes_hit(street.follow(backward=False)) == [later]


def test_its_own_return_to_view_is_no_other_vehicle_that_explains_its_plate_away():
    waiting = Pass("b", 16, 50, wait_s=30, plate="KT4821")
    emerging, later = Pass("b", 46, 50, lane=1), Pass("c", 62, 66, ratio=12, plate="KT4821")
    passes = [Pass("a", 0, 4), waiting, emerging, later]
    street = Queue(road("abc", heading_deg=0), passes, hidden=waiting)
    assert street.passes_hit(street.follow(backward=False)) == [waiting, later]
