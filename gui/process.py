"""A call in a spawned process. Page layout in a thread would hold the interpreter and freeze the window."""

import multiprocessing
import traceback
from collections.abc import Callable
from typing import Any

from logitcheck.analysis.errors import InputError
from logitcheck.analysis.job import Job


def call_apart(job: Job, function: Callable[..., object], *arguments: object) -> None:
    """Waits for the call, raises what it raised, and ends the process if the job is cancelled."""
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe(duplex=False)
    process = context.Process(target=_answer, args=(theirs, function, arguments), daemon=True)
    process.start()
    theirs.close()  # so that the death of the process ends the wait
    try:
        while not ours.poll(0.03):
            job.check()
        error = ours.recv()
    except (EOFError, BrokenPipeError):
        error = InputError("Writing stopped before it was complete. Try again, or try another format.")
    finally:
        process.terminate()
        process.join()
        ours.close()
    if error:
        raise error


def _answer(pipe: Any, function: Callable[..., object], arguments: tuple[object, ...]) -> None:
    try:
        function(*arguments)
        pipe.send(None)
    except InputError as error:
        pipe.send(error)
    except Exception:
        pipe.send(RuntimeError(traceback.format_exc()))
