"""Comparing side by side, each kind of decision, and what the search does after one."""

import time
from functools import partialmethod

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel, QToolButton

from tests.gui import staged
from tests.gui.staged import MARKUP, START_S, VEHICLE
from tracer_core.case.analyst import analyst_name
from tracer_core.model.events import Outcome, SearchContinued, SearchEnded
from tracer_core.model.network import Link
from tracer_core.model.review import Basis, ReviewState, Watched
from tracer_core.model.route import legs_of
from tracer_core.model.trajectory import VEHICLE_COLOURS
from tracer_core.workflow.investigation import Investigation
from tracer_gui.review.dialogs import NoteDialog, VehicleDialog
from tracer_gui.session import checks


@pytest.fixture
def comparing(finished):
    """At hit 1, the close call."""
    finished.press("Ctrl+2", "Up", "Up")
    return finished


def title(analyst):
    return analyst.case.compare.panes[1].side.title


def evidence(analyst):
    return [(line.heading, line.text) for line in analyst.case.evidence.lines]


def replans(analyst):
    return sum(isinstance(each, SearchContinued) for each in analyst.session.searches.shown.events)


def watched(analyst):
    decisions = analyst.session.searches.shown.decisions
    return [
        (each.camera, each.span.start_s - START_S, each.span.end_s - START_S)
        for each in decisions
        if isinstance(each, Watched)
    ]


def test_ten_hits_are_reviewed_with_one_key_each_and_keep_the_basis_chosen(watching, monkeypatch):
    follow = partialmethod(staged.follow, script=staged.ten_hits)
    monkeypatch.setattr(Investigation, "follow", follow)
    watching.press("V")
    watching.wait(lambda: watching.session.picking.marked)
    watching.press("Return")
    watching.wait_for_end()
    watching.press("Ctrl+2", "J", *["Shift+P", "Shift+M", "Shift+T"] * 3, "U")
    reviews = [hit.review for hit in watching.reopen().session.searches.shown.hits]
    assert [each.basis for each in reviews] == [*Basis] * 3 + [None]
    assert watching.states[1:] == ["Confirmed"] * 9 + ["Unsure"]


def test_confirming_records_nothing_until_a_basis_is_chosen(finished):
    menu = finished.case.hits.commands.menu
    finished.press("C")
    QTest.keyClick(menu, Qt.Key.Key_Return)
    QTest.keyClick(menu, Qt.Key.Key_Escape)
    assert (
        not menu.isVisible() and not finished.case.hits.verdicts[ReviewState.CONFIRMED].isChecked()
    )
    assert finished.reopen().session.searches.shown.decisions == []


def test_both_pictures_show_their_own_frame_and_zoom_as_one(comparing):
    panes = comparing.case.compare.panes
    comparing.wait(lambda: all(pane.side.still and pane.side.still.image for pane in panes))
    numbers = [staged.number_in(staged.pixels_of(pane.side.still)) for pane in panes]
    assert numbers == [60, 1030]
    fitted = panes[1].to_widget(VEHICLE).m11()
    assert fitted * VEHICLE.width > panes[1].width() / 2
    comparing.wheel(panes[0], (50, 50), 2)
    comparing.press("+")
    for pane in panes:
        assert pane.to_widget(VEHICLE).m11() == pytest.approx(fitted * 1.25**2 * 1.5, rel=0.01)
    comparing.press("0")
    assert panes[1].to_widget(VEHICLE).m11() == pytest.approx(fitted)


def test_the_clip_loops_and_is_logged_as_watched_once(comparing):
    player = comparing.player
    comparing.wait(lambda: comparing.session.feed.frame.moment.camera == "mill")
    for _ in range(3):
        player.advance(10)
        assert player.direction == 1 and player.time_s == START_S + 1
    comparing.press("Ctrl+1")
    assert player.direction == 0
    [span] = [each for each in watched(comparing.reopen()) if each[0] == "mill"]
    assert span[1] < 3 and span[2] == 5


def test_playing_is_logged_as_one_span_and_skipping_is_not(finished):
    finished.go_to("mill", START_S + 2)
    finished.player.toggle_play(1)
    for _ in range(30):
        finished.player.advance(0.1)
    finished.player.skip(10)
    finished.player.advance(1)
    finished.player.pause()
    spans = [(camera, round(a), round(b)) for camera, a, b in watched(finished.reopen())]
    assert spans == [("mill", 2, 5), ("mill", 15, 16)]


def test_playing_past_the_end_of_the_footage_logs_only_the_footage_and_only_once(finished):
    for _ in range(2):
        finished.go_to("quay", START_S + 8)
        finished.player.toggle_play(1)
        finished.player.advance(5)
        finished.player.pause()
        finished.wait(lambda: watched(finished))
    assert watched(finished.reopen()) == [("quay", 8, 10)]


def test_the_evidence_says_why_to_doubt_a_hit_and_who_decided_what(comparing):
    headings = [heading for heading, _ in evidence(comparing)]
    assert headings[-4:] == ["Close call", "Appearance", "Travel time", "Plate"]
    comparing.press("Shift+M", "Up", "Up", "Shift+N")
    dialog = comparing.dialog(NoteDialog)
    assert not dialog.save.isEnabled()
    dialog.text.setPlainText(MARKUP)
    comparing.wait(dialog.isActiveWindow)
    QTest.keySequence(dialog, QKeySequence("Ctrl+Return"))
    comparing.wait(lambda: evidence(comparing)[-2][1] == f"Note: {MARKUP}")
    who_and_when, what = evidence(comparing)[-1]
    assert what == "Confirmed, on a distinctive mark"
    assert analyst_name() in who_and_when and time.strftime("%Y", time.gmtime()) in who_and_when
    labels = comparing.case.evidence.findChildren(QLabel)
    assert {label.textFormat() for label in labels} == {Qt.TextFormat.PlainText}

    undos = [b for b in comparing.case.evidence.findChildren(QToolButton) if b.isVisible()]
    comparing.click(undos[-1])
    comparing.wait(lambda: comparing.states[0] == "Proposed")
    assert evidence(comparing)[-1][1] == f"Note: {MARKUP}"


def test_choosing_a_runner_up_replans_and_so_does_undoing_that_after_reopening(comparing):
    comparing.press("O")
    assert title(comparing) == "Runner-up 1 of 1 for hit 1"
    assert dict(evidence(comparing))["Travel time"].startswith("2 s to North Rd")
    comparing.press("Y")
    comparing.wait(lambda: replans(comparing) == 1)
    assert comparing.states == ["Proposed", "Rejected", "Your choice", "Proposed"]
    assert title(comparing) == "Hit 1 · Proposed"
    comparing.wait_for_end()
    comparing.reopen().press("Ctrl+Z")
    comparing.wait(lambda: replans(comparing) == 2)
    assert comparing.states == ["Proposed", "Your choice", "Proposed"]


def test_a_rejection_stops_a_running_search_which_then_goes_on(searching):
    searching.press("R")
    searching.wait(lambda: searching.status.reason.text() == "Re-planned.")
    events = searching.session.searches.shown.events
    ends = [each.outcome for each in events if isinstance(each, SearchEnded)]
    assert ends == [Outcome.CANCELLED, Outcome.DONE]


def test_confirming_and_doubting_start_no_search(finished):
    finished.press("Shift+P", "Up", "Up", "U")
    finished.wait(lambda: finished.states == ["Unsure", "Your choice", "Confirmed"])
    assert not finished.session.searches.busy and replans(finished) == 0


def test_a_sighting_added_by_hand_joins_the_route_and_is_flagged_if_impossible(finished):
    finished.press("I")
    assert "add it to the route" in finished.notice
    finished.go_to("quay", START_S + 6)
    finished.click_picture(*VEHICLE.centre)
    finished.wait(lambda: replans(finished) == 1)
    assert len(finished.session.searches.all) == 1 and not finished.notice
    [added] = [card.face for card in finished.cards if card.face.likeness == "Added by hand"]
    assert (added.time, added.state, added.warning) == ("08:00:06", "Proposed", "Two places")


def test_a_vehicle_keeps_its_name_and_colour(finished):
    finished.press("F2")
    dialog = finished.dialog(VehicleDialog)
    dialog.name.setText("<i>Grey</i> van")
    dialog.colours.button(3).setChecked(True)
    QTest.keyClick(dialog, Qt.Key.Key_Return)
    finished.reopen()
    assert finished.case.search.chooser.itemText(0) == "<i>Grey</i> van · 08:00:06"
    picture = finished.case.map.map.grab().toImage()
    spots = ((x, y) for x in range(picture.width()) for y in range(0, picture.height(), 3))
    assert any(picture.pixelColor(*spot).name() == VEHICLE_COLOURS[3] for spot in spots)


def test_a_leg_between_cameras_with_no_link_is_inferred(finished):
    legs = legs_of(finished.session.searches.waypoints, {Link("mill", "north")})
    assert [leg.inferred for leg in legs] == [False, True]


def test_playing_the_route_shows_only_confirmed_sightings_in_order(finished):
    finished.press("Q")
    assert "confirm it" in finished.notice
    finished.press("Shift+T")
    finished.wait(lambda: finished.states[-1] == "Confirmed")
    finished.press("Q")
    cameras = []
    while finished.player.direction:
        cameras.append(finished.player.camera)
        finished.player.advance(10)
    assert cameras == ["north", "quay"]
    finished.wait_for_frame("quay", START_S + 9)


def test_one_hop_runs_to_the_next_and_pauses(searching):
    rounds = searching.session.searches.shown.rounds
    searching.press("P")
    searching.wait_for_pause()
    hop = rounds[-1].hop
    searching.press("H")
    searching.wait(lambda: rounds[-1].hop > hop and searching.status.state.text() == "Paused")
    searching.wait_for_pause()
    assert [each.hop for each in rounds[-2:]] == [hop, hop + 1]
    assert searching.case.rounds.frames.isVisible()


def test_rounds_play_to_the_last_and_take_no_verdict(finished):
    finished.press("/")
    assert finished.case.rounds.heading.text() == "Round 1 of 2 · 1 frame"
    finished.wait(lambda: not finished.session.replay.playing)
    assert finished.case.rounds.slider.value() == 1
    finished.press("Shift+T")
    assert finished.reopen().session.searches.shown.decisions == []


def test_a_stale_search_says_why_and_can_be_run_again(finished, monkeypatch):
    monkeypatch.setattr(checks, "stale_searches", lambda _: {1: "A clock was corrected."})
    finished.reopen().wait(finished.status.rerun.isVisible)
    assert finished.status.stale.text() == "A clock was corrected."
    finished.press("F5")
    finished.wait(lambda: len(finished.session.searches.all) == 2)
    assert not finished.status.stale.isVisible()


def test_a_trail_that_ends_at_unchecked_clocks_offers_once_to_allow_for_them(finished):
    finished.wait(finished.status.clocks.isVisible)
    finished.press("Alt+K")
    finished.wait(lambda: finished.status.reason.text() == "Looked on.")
    assert "quay" in finished.wait_for_end().scope.doubt_clocks
    assert not finished.status.clocks.isVisible()


def test_an_interrupted_search_offers_to_continue_on_reopening(searching):
    assert "Continue it (K)" in searching.reopen().notice
