"""A call in a spawned process. Page layout in a thread would hold the interpreter and freeze the window."""

import multiprocessing
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from logitcheck.analysis.errors import InputError
from logitcheck.analysis.job import Job

Deed = Callable[[], object]


class Process:
    """Starts at once on its preparations, and then serves one call."""

    def __init__(self, prepare: Deed) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(theirs, prepare), daemon=True)
        self._process.start()
        theirs.close()  # so that the death of the process ends the wait

    def call(self, job: Job, deed: Deed) -> None:
        """Waits for the deed, raises what it raised, and ends the process if the job is cancelled."""
        try:
            self._wait(job)
            self._pipe.send(deed)
            self._wait(job)
        except (EOFError, ConnectionError):
            raise InputError(
                "Writing stopped before it was complete. Try again, or try another format."
            ) from None
        finally:
            self.end()

    def end(self) -> None:
        self._process.terminate()
        self._process.join()
        self._pipe.close()

    def _wait(self, job: Job) -> None:
        while not self._pipe.poll(0.03):
            job.check()
        job.check()
        if error := self._pipe.recv():
            raise error


def _serve(pipe: Any, prepare: Deed) -> None:
    with suppress(EOFError, ConnectionError):  # the window has gone
        pipe.send(_failure(prepare))
        pipe.send(_failure(pipe.recv()))


def _failure(deed: Deed) -> Exception | None:
    try:
        deed()
    except InputError as error:
        return error
    except Exception:
        return RuntimeError(traceback.format_exc())
    return None
