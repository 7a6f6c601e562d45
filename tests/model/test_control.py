from concurrent.futures import ThreadPoolExecutor, wait

import pytest

from tracer_core.model.control import SearchControl
from tracer_core.model.errors import Cancelled


@pytest.fixture
def control():
    return SearchControl()


@pytest.fixture
def held(control):
    """A checkpoint reached on another thread, checked to be waiting."""

    def reach():
        checkpoint = threads.submit(control.checkpoint)
        assert not wait([checkpoint], timeout=0.05).done
        return checkpoint

    with ThreadPoolExecutor() as threads:
        yield reach
        control.stop()


def test_a_paused_search_waits_until_resumed(control, held):
    control.pause()
    checkpoint = held()
    control.resume()
    checkpoint.result(timeout=5)


def test_a_step_lets_one_round_through(control, held):
    control.step()
    control.checkpoint()
    held()


def test_a_stop_ends_a_pause_for_good(control, held):
    control.pause()
    checkpoint = held()
    control.stop()
    assert isinstance(checkpoint.exception(timeout=5), Cancelled)
    control.resume()
    with pytest.raises(Cancelled):
        control.checkpoint()


def test_finishing_a_hop_pauses_at_the_first_round_of_the_next(control, held):
    control.note_round(1)
    control.finish_hop()
    assert not control.note_round(1)
    control.checkpoint()
    assert control.note_round(2)
    held()
