"""The map, timeline, bars and cards, and steering a search."""

import re
from functools import partialmethod
from pathlib import Path

import pytest
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QTextDocument
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QGraphicsView, QLabel

from tests.gui import staged
from tests.gui.analyst import at
from tests.gui.staged import MARKUP, START_S, VEHICLE, number_on
from tracer_core.model.events import Outcome, SearchEnded, Unreadable
from tracer_core.model.folders import data_folder
from tracer_core.model.recording import Span
from tracer_core.workflow.investigation import Investigation
from tracer_gui.keys_dialog import KeysDialog, commands_of
from tracer_gui.look import theme
from tracer_gui.look.shortened_combo import ShortenedCombo
from tracer_gui.state import escort
from tracer_gui.window import MainWindow


def test_clicking_a_camera_on_the_map_keeps_the_time(watching):
    watching.go_to("north", START_S + 4)
    camera_map = watching.case.map.map
    north, mill, quay = map(camera_map.position_of, ("north", "mill", "quay"))
    assert north[1] < mill[1] and mill[0] < quay[0]
    watching.click(camera_map, quay)
    watching.wait(lambda: number_on(watching.pane) == 2040)


def test_clicking_the_timeline_goes_to_that_camera_and_time_also_when_zoomed(watching):
    timeline = watching.case.timeline.timeline
    point = (timeline.lanes.x(START_S + 15.05), timeline.lanes.lane("mill").center().y())
    watching.wheel(timeline.viewport(), point, 5, Qt.KeyboardModifier.ControlModifier)
    assert timeline.time_window.length_s == pytest.approx(20 / 1.25**5)
    watching.click(timeline.viewport(), point)
    watching.wait(lambda: number_on(watching.pane) == 1150)


def test_the_bars_show_each_camera_and_not_seen_again(searching):
    assert searching.case.search.bars.accessibleName() == (
        f"{MARKUP} 61%, Quay 30%, Not seen again 9%"
    )
    searching.wait(
        lambda: re.fullmatch(r"CPU · \d+ frames/s", searching.case.toolbar.status.text())
    )


def test_a_hit_is_proposed_in_plain_words_and_with_no_chance(searching):
    start, hit = (card.face for card in searching.cards)
    assert (start.badge.text, start.title, start.time) == ("★", "North Rd", "08:00:00")
    assert (hit.badge.text, hit.time, hit.state) == ("1", "08:00:05", "Proposed")
    assert (hit.likeness, hit.detail, hit.warning) == ("Very alike", "Similarity 0.82", "")
    assert "%" not in searching.cards[1].toolTip()


def test_cards_and_runners_up_move_the_video_and_box_the_vehicle(searching):
    searching.go_to("quay", START_S + 1)
    searching.click(searching.cards[0])
    searching.wait(lambda: number_on(searching.pane) == 0)
    searching.press("Down")
    frame = searching.wait_for_frame("mill", START_S + 5)
    assert [box[:2] for box in searching.pane.boxes(frame)] == [(VEHICLE, "1 · Proposed")]

    [runner_up] = searching.case.runners_up.row.cards
    searching.click(runner_up)
    frame = searching.wait_for_frame("quay", START_S + 6)
    assert [box[:2] for box in searching.pane.boxes(frame)] == [(VEHICLE, "Not proposed")]
    searching.press("O")
    searching.wait_for_frame("mill", START_S + 5)


def test_the_video_follows_the_search_until_the_analyst_takes_over(request, monkeypatch):
    monkeypatch.setattr(escort, "_HIT_SHOWN_S", 3600)  # however long its frame takes to come
    searching = request.getfixturevalue("searching")
    searching.wait_for_frame("mill", START_S + 5)
    searching.press("PgUp", "Esc")
    searching.wait_for_end()
    assert searching.player.camera == "north"
    searching.press("F")
    searching.wait_for_frame("mill", START_S + 5)


def test_a_search_pauses_steps_resumes_and_stops(searching):
    rounds, panel = searching.session.searches.shown.rounds, searching.status
    searching.press("P")
    searching.wait_for_pause()
    paused_at = len(rounds)
    assert panel.state.text() == "Paused"
    searching.press("S")
    searching.wait_for_pause()
    assert len(rounds) == paused_at + 1

    searching.press("P")
    searching.wait(lambda: len(rounds) > paused_at + 2)
    searching.press("Esc")
    searching.wait_for_end()
    assert (panel.state.text(), panel.reason.text()) == ("Search stopped", "Stopped by you.")
    assert panel.caveat.isVisible()


def test_a_stray_click_does_not_replace_a_running_search(searching):
    searching.click_picture(*VEHICLE.centre)
    assert "under way" in searching.notice
    assert len(searching.session.searches.all) == 1


def test_the_chooser_switches_between_searches(searching):
    searching.press("Esc")
    searching.wait_for_end()
    searching.go_to("north", START_S + 2)
    searching.click_picture(*VEHICLE.centre)
    searching.wait(lambda: searching.case.search.chooser.count() == 2)
    assert searching.cards[0].face.time == "08:00:02"
    searching.press("T")
    assert searching.cards[0].face.time == "08:00:00"
    assert searching.status.state.text() == "Search stopped"


def test_a_long_entry_in_a_drop_down_ends_in_an_ellipsis(no_leaks):
    combo = ShortenedCombo()
    combo.addItems(["Van", "Grey van seen leaving the car park · 08:00:06"])
    combo.resize(160, 28)
    assert combo.shown_text == "Van"
    combo.setCurrentIndex(1)
    assert combo.shown_text.startswith("Grey van") and combo.shown_text.endswith("…")
    assert combo.fontMetrics().horizontalAdvance(combo.shown_text) < 140
    combo.deleteLater()


def test_markup_in_names_stays_text(searching):
    def displayed(tooltip):
        document = QTextDocument()
        document.setHtml(tooltip)
        return document.toPlainText()

    labels = searching.window.findChildren(QLabel)
    assert any(MARKUP in label.text() for label in labels)
    assert {label.textFormat() for label in labels} == {Qt.TextFormat.PlainText}
    camera_map, timeline = searching.case.map.map, searching.case.timeline.timeline
    QTest.mouseMove(camera_map, at(camera_map.position_of("mill")))
    QTest.mouseMove(timeline.viewport(), at((20, timeline.lanes.lane("mill").center().y())))
    for widget in (camera_map, timeline, searching.cards[1]):
        assert MARKUP in displayed(widget.toolTip())
    plotted = searching.case.search.bars.findChild(QGraphicsView).scene().items()
    assert MARKUP in [item.toPlainText() for item in plotted if hasattr(item, "toPlainText")]


def test_a_search_fits_a_small_screen_in_light_and_dark(finished, themed_app):
    finished.press("4", "Shift+T")
    finished.wait(finished.case.hits.learn.isVisible)
    needed = finished.window.minimumSizeHint()
    assert needed.width() <= 1366 and needed.height() <= 690
    timeline = finished.case.timeline.timeline.viewport()
    for scheme in (theme.DARK, theme.LIGHT):
        theme.apply(themed_app, scheme)
        themed_app.processEvents()
        assert timeline.grab().toImage().pixelColor(1, 1).name() == scheme.panel


def test_getting_ready_with_the_longest_choice_does_not_widen_the_window(watching):
    watching.press("D", "D", "Shift+W")
    assert watching.reopen().window.width() == 1366
    assert watching.window.minimumSizeHint().height() <= 660


def test_every_key_does_one_thing_and_is_in_the_manual(watching):
    pages = (Path(__file__).parents[2] / "docs").glob("*.md")
    manual = "\n".join(page.read_text(encoding="utf-8") for page in pages)
    commands = commands_of(watching.window)
    keys = [key.toString() for action in commands for key in action.shortcuts()]
    assert [key for key in keys if keys.count(key) > 1] == []
    assert [
        each.text() for each in commands if f"`{each.shortcut().toString()}`" not in manual
    ] == []
    watching.press("F1")
    listed = {label.text() for label in watching.window.findChild(KeysDialog).findChildren(QLabel)}
    assert listed >= {action.text() for action in commands}
    needed = watching.dialog(KeysDialog).size()
    assert needed.width() <= 1366 and needed.height() <= 700


def test_dragged_sizes_and_the_choice_to_be_asked_are_remembered(watching):
    before = watching.case.map.width()
    handle = watching.case.map.parentWidget().handle(1)
    watching.drag(handle, (3, 50), (-77, 50))
    watching.press("Shift+W")
    assert watching.reopen().case.map.width() == pytest.approx(before - 80, abs=3)
    assert watching.session.run.choices.scope.ask


def test_the_panes_and_the_choices_for_a_search_are_remembered(watching):
    watching.press("2", "D", "D", "M")
    watching.reopen()
    assert [pane.isVisible() for pane in watching.case.video.panes] == [True, True, False, False]
    assert len(set(watching.player.pane_cameras[:2])) == 2
    assert "predicted route" in watching.case.toolbar.choices.opener.text()
    watching.press("M", "M")
    assert "backward only" in watching.case.toolbar.choices.opener.text()


def test_remembered_values_that_make_no_sense_leave_the_defaults(analyst, staged_case):
    nonsense = "[layout]\npanes=9\nmap=wide\n[search]\ndirection=up, down\nmethod=oracle\n"
    (data_folder() / "window.ini").write_text(nonsense)
    assert analyst.open(staged_case).player.pane_count == 1
    assert "both ways" in analyst.case.toolbar.choices.opener.text()


def test_the_window_opens_at_the_size_it_was_closed_at(analyst):
    analyst.window.resize(analyst.window.minimumSizeHint().expandedTo(QSize(640, 520)))
    size = analyst.window.size()
    analyst.window.close()
    again = MainWindow()
    again.show_fitted()
    restored, is_maximized = again.size(), again.isMaximized()
    again.close()
    again.deleteLater()
    assert restored.height() == size.height() and not is_maximized


def test_footage_that_could_not_be_read_is_listed_with_its_cause(watching, monkeypatch):
    def script(*_):
        span = Span(staged.START_S, staged.START_S + 5)
        lost = Unreadable("quay", span, "It is damaged."), Unreadable("mill", span, "It is gone.")
        yield SearchEnded(Outcome.DONE, "The trail ends.", 4, 1.0, unreadable=lost)

    monkeypatch.setattr(Investigation, "follow", partialmethod(staged.follow, script=script))
    watching.click_picture(*staged.VEHICLE.centre)
    warning = watching.status.unreadable
    watching.wait(warning.isVisible)
    assert warning.text() == "Unreadable: Quay, 2 Mar 2026 08:00:00 to 08:00:05 UTC, and 1 more"
    assert "It is damaged." in warning.toolTip() and "It is gone." in warning.toolTip()
