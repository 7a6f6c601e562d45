"""A route that runs both ways, the choices for a search, and what is offered at its end."""

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.gui.staged import MARKUP, START_S, VEHICLE
from tracer_core.model.clock import Clock, ClockMethod
from tracer_core.model.events import Scope
from tracer_core.model.review import Review, ReviewState
from tracer_core.model.route import legs_of
from tracer_core.workflow.clocks import correct_clock
from tracer_gui.panels.wanted_dialog import WantedDialog
from tracer_gui.state.searches import Searches


def test_the_clicked_sighting_takes_its_place_in_time_on_cards_map_and_timeline(finished):
    faces = [(card.face.badge.text, card.face.time) for card in finished.cards]
    assert faces == [("1", "08:00:03"), ("★", "08:00:06"), ("2", "08:00:09")]
    legs = legs_of(finished.session.searches.waypoints)
    cameras = [(leg.source.moment.camera, leg.target.moment.camera) for leg in legs]
    assert cameras == [("mill", "north"), ("north", "quay")]
    assert finished.case.timeline.timeline.lanes.cameras == ["mill", "north", "quay"]
    finished.press("Up")
    finished.wait_for_frame("north", START_S + 6)
    finished.press("Up")
    finished.wait_for_frame("mill", START_S + 3)


def test_the_bars_switch_between_where_next_and_where_from(finished):
    panel = finished.case.search
    assert panel.bars.accessibleName() == f"{MARKUP} was 20%, Not seen again was 80%"
    finished.click(panel.ends[True])
    assert panel.bars.accessibleName() == "Quay was 10%, Not seen before was 90%"
    assert [tab.text() for tab in panel.ends.values() if tab.isChecked()] == ["Where from?"]
    finished.press("W")
    assert [tab.text() for tab in panel.ends.values() if tab.isChecked()] == ["Where next?"]


def test_an_ended_search_does_not_pass_off_its_last_round_as_the_result(finished):
    searches, caption = finished.session.searches, finished.case.search.bars.caption
    assert caption.isVisible() and caption.text() == "Past round 1, not the result"
    finished.press("W")
    assert caption.text() == "Past round 2, not the result"
    assert finished.status.y() < finished.case.search.bars.y()
    assert searches.expected == ()  # on the map and the timeline

    finished.press("Ctrl+3")
    assert finished.status.state.text() == "Replay" and not caption.isVisible()
    assert "was" not in finished.case.search.bars.accessibleName()
    assert [(each.camera, each.probability) for each in searches.expected] == [("mill", 0.2)]


@pytest.mark.parametrize("view", ["Ctrl+1", "Ctrl+3"])
def test_the_bars_are_marked_as_past_as_soon_as_the_search_stops(searching, view):
    caption = searching.case.search.bars.caption
    searching.press(view)
    assert searching.session.searches.expected and not caption.isVisible()
    searching.press("Esc")
    last = searching.wait_for_end().rounds[-1]
    assert caption.isVisible() and f"round {last.number}," in caption.text()


def test_a_clear_hit_is_flagged_where_a_clock_from_hits_timed_it(finished):
    case = finished.session.investigation
    camera = finished.session.searches.waypoints[-1].moment.camera
    correct_clock(case.site, Clock(camera, method=ClockMethod.FROM_HITS))
    assert finished.reopen().cards[-1].face.warning == "Fitted clock"


def test_a_doubtful_hit_is_a_close_call_until_it_is_reviewed(finished):
    doubtful, _, clear = (card.face for card in finished.cards)
    assert (doubtful.likeness, doubtful.warning) == ("Somewhat alike", "Close call")
    assert clear.warning == ""
    finished.click(finished.cards[0])
    assert "runners-up" in finished.case.hits.summary.text()
    finished.press("Shift+T")
    finished.wait(lambda: finished.cards[0].face.warning == "")


@pytest.mark.parametrize(("card", "camera", "at_s"), [(0, "mill", 3), (1, "north", 6)])
def test_the_box_stays_on_the_vehicle_between_the_frames_examined(finished, card, camera, at_s):
    finished.click(finished.cards[card])
    finished.wait_for_frame(camera, START_S + at_s)
    finished.press(*["Right"] * 5)
    [(box, _, _)] = finished.pane.boxes(finished.wait_for_frame(camera, START_S + at_s + 0.5))
    assert box.corners == pytest.approx((70, 70, 130, 110), abs=0.01)
    assert finished.pane.boxes(finished.go_to(camera, START_S + at_s + 1.5)) == []


@pytest.mark.parametrize(
    ("keys", "policy", "scope"),
    [
        ("", "belief", Scope()),
        ("DD", "belief", Scope(forward=False)),
        ("DDM", "tracer", Scope(backward=False)),
    ],
)
def test_the_next_search_runs_as_chosen(watching, keys, policy, scope):
    watching.press(*keys)
    watching.click_picture(*VEHICLE.centre)
    watching.wait(lambda: watching.session.searches.round)
    watching.press("Esc")
    query = watching.wait_for_end().query
    assert (query.policy, query.scope) == (policy, scope)
    assert watching.status.keep_looking.isVisible() == (policy == "belief")


def test_a_method_chosen_in_the_menu_is_named_on_it_and_rules_out_looking_back(watching):
    choices = watching.case.toolbar.choices
    menu = choices.opener.menu()
    entry = choices.methods["spatula"]
    QTimer.singleShot(
        0, lambda: watching.click(menu, menu.actionGeometry(entry).center().toTuple())
    )
    watching.click(choices.opener)
    watching.wait(entry.isChecked)
    assert "usual traffic" in choices.opener.text()
    assert [each.name for each, action in choices.directions.items() if action.isEnabled()] == [
        "Forward only"
    ]


def test_the_end_says_why_what_is_left_and_what_fell_short(finished):
    status = finished.status
    assert status.reason.text() == "The trail ends."
    assert "not examined: 4%" in status.caveat.text()
    finished.click(status.closest)
    [(_, caption, _)] = finished.pane.boxes(finished.wait_for_frame("mill", START_S + 17))
    assert caption == "Not proposed"


def test_the_footage_to_ask_for_is_copied_most_probable_first(finished):
    finished.press("A")
    dialog = finished.dialog(WantedDialog)
    QTest.keyClick(dialog, Qt.Key.Key_Return)
    assert QApplication.clipboard().text().splitlines() == [
        "1. Quay: 2 Mar 2026 08:00:10 to 08:00:19 UTC (chance that the vehicle passed: 30%)",
        f"2. {MARKUP}: 2 Mar 2026 08:00:20 to 08:01:20 UTC (chance that the vehicle passed: 5%)",
    ]
    QApplication.clipboard().clear()


@pytest.mark.parametrize(("offer", "reason"), [("keep_looking", "Looked on."), ("sweep", "Swept.")])
def test_looking_further_adds_to_the_same_route(finished, offer, reason):
    assert finished.status.keep_looking.text() == "Keep looking"
    finished.click(getattr(finished.status, offer))
    finished.wait(lambda: finished.status.reason.text() == reason)
    assert [card.face.badge.text for card in finished.cards] == ["1", "★", "2", "3"]
    assert len(finished.session.searches.all) == 1


def test_an_earlier_stopped_search_continues_after_reopening(searching):
    searching.press("Esc")
    searching.wait_for_end()
    searching.click_picture(*VEHICLE.centre)
    searching.wait(lambda: len(searching.session.searches.all) == 2)
    searching.reopen().press("T")
    assert searching.status.keep_looking.text() == "Continue"
    searching.press("K")
    searching.wait(lambda: searching.status.reason.text() == "Looked on.")
    first, second = searching.session.searches.all
    assert first.hits[-1].candidate.id == 7 and not second.was_proposed(7)


def test_another_vehicles_route_on_the_map_keeps_up_with_its_reviews(finished):
    first = finished.session.searches.shown
    earlier, later = first.copy(), first.copy()
    searches = Searches([earlier, later])
    assert [len(legs) for _, legs in searches.other_routes()] == [2]
    searches.apply(earlier, Review(1, first.hits[0].candidate.id, ReviewState.REJECTED, "A", 0.0))
    assert [len(legs) for _, legs in searches.other_routes()] == [1]
