import multiprocessing
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing

import numpy as np
import pytest

from tracer_core.index.worker import CrawlWorker
from tracer_core.model.errors import Cancelled, TracerError
from tracer_core.model.progress import ignore_progress
from tracer_core.vision import notices
from tracer_core.vision.worker import VisionWorker


@pytest.fixture
def new_processes():
    before = set(multiprocessing.active_children())
    return lambda: set(multiprocessing.active_children()) - before


@pytest.fixture
def worker(new_processes):
    with closing(VisionWorker()) as worker:
        yield worker
    assert not new_processes()


def test_after_a_kill_one_call_fails_clearly_and_the_next_works(
    worker, new_processes, models, street
):
    worker.start()
    [process] = new_processes()
    process.kill()

    with pytest.raises(TracerError, match="stopped unexpectedly"):
        worker.examine([street])
    np.testing.assert_array_equal(worker.describe([street]), models.describe([street]))


def test_closing_cancels_a_long_call_at_once(worker, street):
    worker.start()
    with ThreadPoolExecutor() as threads:
        call = threads.submit(worker.examine, [street] * 2000)
        assert not wait([call], timeout=0.3).done
        started_s = time.monotonic()
        worker.close()
        assert isinstance(call.exception(), Cancelled)
    assert time.monotonic() - started_s < 5
    with pytest.raises(Cancelled):
        worker.start()


def test_loading_is_cancelled_from_the_progress_callback(worker, new_processes):
    def cancel(_):
        raise Cancelled

    with pytest.raises(Cancelled):
        worker.start(cancel)
    assert not new_processes()


def test_a_problem_in_the_process_reaches_the_caller_in_its_own_words(
    worker, monkeypatch, tmp_path
):
    monkeypatch.setenv("TRACER_MODELS", str(tmp_path))
    monkeypatch.setenv("TRACER_CACHE", str(tmp_path))
    with pytest.raises(TracerError, match=r"^The vehicle detector is not in the models folder"):
        worker.start()


def tell_of_the_cpu(_):
    notices.tell(notices.Notice("On the processor now", "CPU"))
    return "answer"


def test_a_notice_in_the_process_reaches_the_callers_listeners(monkeypatch):
    told = []
    monkeypatch.setattr(notices, "listeners", [told.append])
    with closing(CrawlWorker()) as worker:
        assert worker.run(tell_of_the_cpu, ignore_progress) == "answer"
    assert told == [notices.Notice("On the processor now", "CPU")]
