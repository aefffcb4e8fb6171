"""Slow work in the thread pool.

Workers touch no Qt object. They leave their news in a mailbox that the window's thread empties, and
cancelling throws the mailbox away, so nothing can arrive from work that is no longer wanted.
"""

import os
import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QThreadPool, QTimer, Signal

from logitcheck.analysis.errors import InputError
from logitcheck.analysis.job import Cancelled, Job

Result = TypeVar("Result")
Post = Callable[[Callable[[], object]], None]  # has the window's thread make a call

# Two threads that import one library by different doors can each meet it half made.
importing = threading.Lock()


def pool() -> QThreadPool:
    shared = QThreadPool.globalInstance()
    # The spare threads let new work start while cancelled work runs on to its next check.
    shared.setMaxThreadCount((os.cpu_count() or 1) + 4)
    shared.setStackSize(8 * 2**20)  # macOS gives a thread too little for LAPACK
    return shared


@dataclass
class _Attempt:
    mailbox: deque[Callable[[], object]] = field(default_factory=deque)
    began: float = field(default_factory=time.monotonic)
    share: float = 0

    def __post_init__(self) -> None:
        self.job = Job(on_progress=self._advance, start=pool().start)

    def _advance(self, share: float) -> None:
        self.share = max(self.share, share)  # threads report out of order


class Worker(QObject):
    """One piece of work at a time: starting another cancels the first."""

    changed = Signal()  # it started or stopped
    ticked = Signal()
    cancelled = Signal()

    def __init__(self, parent: QObject, doing: str = "") -> None:
        super().__init__(parent)
        self.doing = doing
        self._attempt: _Attempt | None = None
        self._pending: Callable[[], None] | None = None
        self._timer = QTimer(self, interval=15)
        self._timer.timeout.connect(self._collect)

    @property
    def busy(self) -> bool:
        return self._attempt is not None

    @property
    def share(self) -> float:
        return self._attempt.share if self._attempt else 0

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self._attempt.began if self._attempt else 0

    def start(
        self,
        work: Callable[[Job, Post], Result],
        done: Callable[[Result], object],
        refused: Callable[[InputError], object],
    ) -> None:
        self._abandon()
        self._attempt = attempt = _Attempt()
        post = attempt.mailbox.append

        def broke(error: BaseException) -> None:
            refused(InputError("This step met an unexpected error. Your choices are kept.", "unexpected"))
            raise error

        def perform() -> None:
            try:
                post(partial(self._finish, done, work(attempt.job, post)))
            except Cancelled:
                pass
            except InputError as error:
                post(partial(self._finish, refused, error))
            except MemoryError:
                short = InputError("The computer ran out of memory. Use fewer rows or columns.", "memory")
                post(partial(self._finish, refused, short))
            except BaseException as error:  # readers written in Rust panic outside Exception
                post(partial(self._finish, broke, error))

        # Once the window has redrawn: it would share the interpreter with the work, and take twice as long.
        self._pending = perform
        QTimer.singleShot(0, self, self._launch)
        self._timer.start()
        self.changed.emit()

    def cancel(self) -> None:
        if self.busy:
            self._abandon()
            self.cancelled.emit()
            self.changed.emit()

    def _launch(self) -> None:
        if perform := self._pending:
            self._pending = None
            pool().start(perform)

    def _abandon(self) -> None:
        if self._attempt:
            self._attempt.job.cancel()
        self._launch()  # even cancelled work may have something to clear up
        self._attempt = None
        self._timer.stop()

    def _finish(self, then: Callable[[Any], object], outcome: object) -> None:
        self._attempt = None
        self._timer.stop()
        try:
            then(outcome)
        finally:
            self.changed.emit()

    def _collect(self) -> None:
        if self._attempt and self._attempt.mailbox:
            self._attempt.mailbox.popleft()()
        self.ticked.emit()


def cancel_all(owner: QObject) -> None:
    for worker in owner.findChildren(Worker):
        worker.cancel()
