"""The script that `bench all` runs in the window, on the fork with stand-in models."""

import time
from itertools import islice

from tests.gui import fork
from tests.gui.staged import START_S
from tests.new_cases import new_case
from tracer_core.bench.overall.figures import Click, Script
from tracer_core.site.create import SiteSources
from tracer_core.workflow import review
from tracer_gui.session.frames import FrameReader
from tracer_gui.state.player import Player
from tracer_gui.timing import job, watch
from tracer_gui.timing.watch import Watch, timed

SLOW_S = 0.15


def slowed(work, is_slow=lambda *_: True):
    return lambda *arguments: time.sleep(SLOW_S * is_slow(*arguments)) or work(*arguments)


def test_a_blocked_window_shows_as_a_stall(no_leaks, qtbot):
    pauses_s = [0.0, 0.0, 0.2]
    blocked = Watch().until(lambda: time.sleep(pauses_s.pop()) or not pauses_s)
    assert blocked.stall_ms > 190
    assert timed(lambda: time.sleep(0.1)).ms >= 100


def test_the_job_seeks_plays_searches_reviews_and_exports(analyst, tmp_path, monkeypatch):
    fork.write_sources(tmp_path)
    fork.use_script_for_models(monkeypatch)
    monkeypatch.setattr(job, "_REPEATS", 3)
    monkeypatch.setattr(watch, "_LONGEST_WAIT_S", 30)
    # Indexing and finding need the real models.
    monkeypatch.setattr(
        job, "dialog_figures", lambda *a, all=job.dialog_figures: islice(all(*a), 6)
    )
    case, footage = tmp_path / "fork.tracer", tmp_path / "footage"
    new_case(case, SiteSources(tmp_path / "cameras.csv", tmp_path / "links.csv", footage))
    click = Click("a", START_S + 1, fork.PASSES[0].box(1))
    script = Script(str(case), (str(footage),), (click,) * 2, dict.fromkeys("bcxy", "v"), 0.1, 0.5)
    analyst.window.open_case(case)
    monkeypatch.setattr(review, "review_hit", slowed(review.review_hit))
    monkeypatch.setattr(
        FrameReader, "frame", slowed(FrameReader.frame, lambda _, asked: asked.camera == "x")
    )
    played_from = []

    def toggle_play(player, direction, toggle=Player.toggle_play):
        played_from.append([feed.frame and feed.frame.moment for feed in analyst.session.feeds])
        toggle(player, direction)

    def set_pane_count(player, count, set_count=Player.set_pane_count):
        """The new panes show the time of the last seek, before they are sent to the start."""
        set_count(player, count)
        if count == 4:
            analyst.wait(lambda: all(feed.frame for feed in analyst.session.feeds))

    monkeypatch.setattr(Player, "toggle_play", toggle_play)
    monkeypatch.setattr(Player, "set_pane_count", set_pane_count)

    figures = {f.feature: f for f in job.Job(analyst.window, script).figures(time.time())}
    assert all(figure.value > 0 for figure in figures.values() if "stall" not in figure.feature)
    assert figures["Four panes: frames shown"].value <= 100
    assert [moment.time_s for moment in played_from[0]] == [START_S] * 4
    assert figures["Confirm a hit"].value >= 1000 * SLOW_S
    bars_s = figures["Click, to the first bars"].value / 1000
    assert bars_s < figures["Search, giving up included"].value
    assert {"Confirm a hit", "PDF report", "New case, to checking the footage"} < set(figures)
    assert case.with_suffix(".pdf").is_file()
