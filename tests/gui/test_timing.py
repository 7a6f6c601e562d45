"""The script that `bench all` runs in the window, on the fork with stand-in models."""

import time
from itertools import islice

from tests.gui import fork
from tests.gui.staged import START_S
from tests.new_cases import new_case
from tracer_core.bench.overall.figures import Click, Script
from tracer_core.site.create import SiteSources
from tracer_gui.timing import job
from tracer_gui.timing.watch import Watch, timed


def test_a_blocked_window_shows_as_a_stall(no_leaks, qtbot):
    pauses_s = [0.0, 0.0, 0.2]
    watch = Watch().until(lambda: time.sleep(pauses_s.pop()) or not pauses_s)
    assert watch.stall_ms > 190
    assert timed(lambda: time.sleep(0.1)).ms >= 100


def test_the_job_seeks_plays_searches_reviews_and_exports(analyst, tmp_path, monkeypatch):
    fork.write_sources(tmp_path)
    fork.use_script_for_models(monkeypatch)
    monkeypatch.setattr(job, "_REPEATS", 3)
    # Indexing and finding need the real models.
    monkeypatch.setattr(
        job, "dialog_figures", lambda *a, all=job.dialog_figures: islice(all(*a), 6)
    )
    case, footage = tmp_path / "fork.tracer", tmp_path / "footage"
    new_case(case, SiteSources(tmp_path / "cameras.csv", tmp_path / "links.csv", footage))
    click = Click("a", START_S + 1, fork.PASSES[0].box(1))
    script = Script(str(case), (str(footage),), (click,) * 2, dict.fromkeys("bcxy", "v"), 0.1, 0.5)
    analyst.window.open_case(case)

    figures = {f.feature: f for f in job.Job(analyst.window, script).figures(time.time())}
    assert all(figure.value > 0 for figure in figures.values() if "stall" not in figure.feature)
    assert figures["Four panes: frames shown"].value <= 100
    bars_s = figures["Click, to the first bars"].value / 1000
    assert bars_s < figures["Search, giving up included"].value
    assert {"Confirm a hit", "PDF report", "New case, to checking the footage"} < set(figures)
    assert case.with_suffix(".pdf").is_file()
