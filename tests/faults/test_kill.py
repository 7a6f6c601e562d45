"""SIGKILL at seeded moments: the files open, verify, and hold all that was shown as saved."""

import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor

import pytest

from tests.faults import killing

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
# A hundred while a case or an index is in use, and more while a site is made.
KILLS = {"search": 30, "review": 28, "index": 28, "migrate": 14, "create": 16}


@pytest.fixture(scope="module")
def killer():
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), killing.prepare) as process:
        yield process


@pytest.mark.parametrize("name", KILLS)
def test_a_kill_loses_nothing_that_was_shown(name, work, killer, scripted_models, tmp_path):
    job, start = work[name]
    wrecks = killer.submit(killing.wrecks, job, start, tmp_path, KILLS[name], seed=7).result()
    assert len(wrecks) == KILLS[name]
    for folder, shown in wrecks:
        job.check(folder, shown)
    if name == "search":
        for folder, _ in wrecks[::6]:
            job.go_on(folder)
