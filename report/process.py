"""Calls in a spawned process. Page layout in a thread would hold the interpreter and freeze the window."""

import gc
import multiprocessing
import os
import signal
import sys
import tempfile
import traceback
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any, TypeVar

from logitcheck.analysis.errors import InputError
from logitcheck.analysis.job import Job

Result = TypeVar("Result")
# The window comes first, but no process can take its priority back when the user starts to wait for it.
_NICENESS = 5


class Process:
    """Starts at once on its preparations, and then serves one call at a time until it is ended."""

    def __init__(self, prepare: Callable[[], object], low_priority: bool = False) -> None:
        context = multiprocessing.get_context("spawn")
        self.ended = self._prepared = False
        self._scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(
            target=_serve, args=(theirs, prepare, self._scratch.name), daemon=True
        )
        self._process.start()
        theirs.close()  # so that the death of the process ends the wait
        if low_priority and sys.platform != "win32":
            os.setpriority(os.PRIO_PROCESS, self._process.pid or 0, os.nice(0) + _NICENESS)

    def call(self, job: Job, work: Callable[[], Result]) -> Result:
        """Returns or raises what the work does. Any failure ends the process, and so does cancelling."""
        try:
            if not self._prepared:
                self._answer(job)
                self._prepared = True
            self._pipe.send(work)
            return self._answer(job)
        except BaseException as error:
            self.end()
            if isinstance(error, EOFError | ConnectionError):
                raise InputError(
                    "Writing stopped before it was complete. Try again, or try another format.", "export"
                ) from None
            raise

    def end(self) -> None:
        self.ended = True
        self._process.terminate()
        self._process.join()
        self._pipe.close()
        self._scratch.cleanup()

    def _answer(self, job: Job) -> Any:
        while not self._pipe.poll(0.03):
            job.check()
        job.check()
        answer = self._pipe.recv()
        if isinstance(answer, Exception):
            raise answer
        return answer


def _serve(pipe: Connection, prepare: Callable[[], object], scratch: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent, which then ends this process
    tempfile.tempdir = scratch  # a process that is ended cannot clear up its own files
    with suppress(EOFError, ConnectionError):  # the parent has gone
        prepared = _outcome(prepare)
        gc.freeze()  # the libraries stay, so there is no garbage to find among them
        pipe.send(prepared if isinstance(prepared, Exception) else None)
        while True:
            pipe.send(_outcome(pipe.recv()))


def _outcome(work: Callable[[], object]) -> object:
    try:
        return work()
    except InputError as error:
        return error
    except Exception:
        return RuntimeError(traceback.format_exc())
