"""Cancellation, progress and parallel work, with no knowledge of whose threads do it."""

import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from dataclasses import dataclass, field, replace
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


class Cancelled(Exception):
    """The user no longer wants the result."""


def _start_thread(work: Callable[[], None]) -> None:
    threading.Thread(target=work).start()


@dataclass(frozen=True)
class Job:
    """Handed to everything slow. The window sets `start` to that of its QThreadPool."""

    on_progress: Callable[[float], object] = lambda share: None
    start: Callable[[Callable[[], None]], object] = _start_thread
    threads: int = os.cpu_count() or 1
    _cancelled: threading.Event = field(default_factory=threading.Event)

    def cancel(self) -> None:
        self._cancelled.set()

    def check(self) -> None:
        if self._cancelled.is_set():
            raise Cancelled

    def progress(self, share: float) -> None:
        self.check()
        self.on_progress(share)

    def part(self, begin: float, end: float) -> "Job":
        """The same job, for a step that spans this stretch of the progress bar."""
        return replace(self, on_progress=lambda share: self.on_progress(begin + share * (end - begin)))

    def map(self, work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
        """Results in the order of the items. The caller works too, so a full pool cannot deadlock."""
        futures: list[Future[Result]] = [Future() for _ in items]
        waiting = iter(range(len(items)))
        lock = threading.Lock()
        failed = threading.Event()

        def claim() -> int | None:
            with lock:
                return next(waiting, None)

        def drain() -> None:
            while (index := claim()) is not None:
                try:
                    if failed.is_set():
                        raise Cancelled
                    self.progress(index / len(items))
                    futures[index].set_result(work(items[index]))
                except Exception as error:
                    futures[index].set_exception(error)
                    failed.set()

        for _ in range(min(self.threads, len(items)) - 1):
            self.start(drain)
        drain()
        wait(futures)
        try:
            if failed.is_set():  # the first real error, before the cancellations that it caused
                futures.sort(key=lambda future: isinstance(future.exception(), Cancelled))
            return [future.result() for future in futures]
        finally:
            futures.clear()  # or an error's frames, with their arrays, would wait for the garbage collector


def tiles(count: int, cells_each: int, at_least: int = 1, cells: int = 2**17) -> list[slice]:
    """Runs of items whose cells fit the processor's cache. Between them a job can be cancelled."""
    length = max(cells // max(cells_each, 1), at_least)
    return [slice(begin, min(begin + length, count)) for begin in range(0, count, length)]
