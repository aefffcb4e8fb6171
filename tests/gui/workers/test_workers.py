"""The thread pool, the export process and the time left."""

import os
import sys
import time
from functools import partial

import pytest

from logitcheck.analysis.errors import InputError
from logitcheck.analysis.job import Cancelled, Job
from logitcheck.gui.shell.app import report_unexpected
from logitcheck.gui.widgets.progress import time_left
from logitcheck.gui.workers.pool import Worker, pool
from logitcheck.report.process import Process


def test_work_that_was_replaced_never_arrives(user):
    worker, arrived = Worker(user.window), []
    worker.start(lambda job, post: "old", arrived.append, arrived.append)
    pool().waitForDone()
    worker.start(lambda job, post: "new", arrived.append, arrived.append)
    user.settle()
    assert arrived == ["new"]


@pytest.mark.qt_no_exception_capture
def test_an_unexpected_error_in_a_worker_gets_one_calm_message(user, monkeypatch):
    monkeypatch.setattr(sys, "excepthook", lambda *error: report_unexpected(user.window, *error))
    refusals = []
    for _ in range(2):
        Worker(user.window).start(lambda job, post: 1 / 0, print, refusals.append)
    user.settle()
    message = user.message
    assert "choices are kept" in message and "Traceback" not in message
    assert [error.kind for error in refusals] == ["unexpected"] * 2


def test_a_process_that_dies_or_is_cancelled_ends_the_wait():
    job = Job()
    with pytest.raises(InputError, match="stopped"):
        Process(int).call(job, partial(os._exit, 1))
    job.cancel()
    with pytest.raises(Cancelled):
        Process(int).call(job, partial(time.sleep, 600))


@pytest.mark.parametrize(
    ("share", "elapsed", "words"),
    [(0, 5, ""), (0.5, 0.2, ""), (0.5, 4, "4 seconds"), (0.1, 4, "35 seconds"), (0.1, 20, "3 minutes")],
)
def test_time_left(share, elapsed, words):
    assert time_left(share, elapsed) == (words and f"about {words} left")
