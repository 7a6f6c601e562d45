"""Running a job in forks that are killed. For a process of its own: pytest's has threads."""

import os
import pickle
import random
import shutil
import signal
import sqlite3
import threading
import traceback
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import cv2
import pytest

from tests.gui.fork import use_script_for_models

COMMIT_S = 0.005  # about as long as a commit takes
HUNG_S = 60
_connect = sqlite3.connect


def prepare():
    cv2.setNumThreads(0)
    use_script_for_models(pytest.MonkeyPatch())


def wrecks(job, start, folder, count, seed):
    """For each kill, the copy of `start` that it left and what had been shown by then.

    Half the kills come just before an SQL statement, and half while one that writes commits.
    """
    statements = []
    _watch_sql(statements.append)
    # FFmpeg's scaler keeps threads for whichever thread used it, and a fork would wait for them.
    with ThreadPoolExecutor(1) as thread:
        thread.submit(list, job.run(shutil.copytree(start, folder / "whole"))).result()
    commits = _writing_commits(statements)
    dice = random.Random(seed)
    moments = [(at, 0.0) for at in dice.sample(range(len(statements)), count // 2)]
    moments += [(dice.choice(commits), dice.uniform(0, COMMIT_S)) for _ in range(count // 2)]
    copies = (shutil.copytree(start, folder / f"{n} at {at}") for n, (at, _) in enumerate(moments))
    return [(copy, _killed(job, copy, *at)) for copy, at in zip(copies, moments, strict=True)]


def _writing_commits(statements):
    commits, has_written = [], False
    for number, statement in enumerate(statements):
        word = statement.split()[0].upper()
        has_written |= word in ("INSERT", "UPDATE", "DELETE", "CREATE")
        if word == "COMMIT" and has_written:
            commits.append(number)
            has_written = False
    return commits


def _killed(job, folder, at, delay_s):
    ours, theirs = os.pipe()
    if (child := os.fork()) == 0:
        try:
            _work_until_killed(job, folder, at, delay_s, theirs)
        except BaseException:
            traceback.print_exc()
        os._exit(1)
    os.close(theirs)
    shown = []
    with os.fdopen(ours, "rb") as screen, suppress(EOFError, pickle.UnpicklingError):
        while True:
            shown.append(pickle.load(screen))
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGKILL
    return shown


def _work_until_killed(job, folder, at, delay_s, pipe):
    statements = []
    killer = threading.Timer(delay_s, os.kill, (os.getpid(), signal.SIGKILL))

    def count(statement):
        statements.append(statement)
        if len(statements) == at + 1:
            killer.start()
            if not delay_s:
                killer.join()

    signal.alarm(HUNG_S)
    _watch_sql(count)
    with os.fdopen(pipe, "wb") as screen:
        for saved in job.run(folder):
            pickle.dump(saved, screen)
            screen.flush()
    killer.join()


def _watch_sql(on_statement):
    def connect(*arguments, **options):
        connection = _connect(*arguments, **options)
        connection.set_trace_callback(on_statement)
        return connection

    sqlite3.connect = connect
