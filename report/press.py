"""Makes the PDF ahead of need: while the analysis runs, or while the user reads its results."""

from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from logitcheck.analysis import files
from logitcheck.analysis.job import Job
from logitcheck.analysis.results import Results, Section
from logitcheck.report import export
from logitcheck.report.process import Process

Drawings = list[list[str]]  # the SVG strips of each chart


class Draft(NamedTuple):
    """A PDF that is made or on its way."""

    results: Results
    logo_stamp: tuple[int, int] | None
    content: Future[bytes]

    def save(self, path: Path, job: Job) -> None:
        export.check_export(self.results, path)
        while not wait([self.content], 0.03).done:
            job.check()
        job.check()
        files.write_whole(path, self.content.result())


class Press:
    """Its methods only queue work, for one thread that alone touches the process and the drawings."""

    def __init__(self, low_priority: bool = False) -> None:
        self._low_priority = low_priority
        self._queue = ThreadPoolExecutor(1)
        self._job = Job()
        self._draft: Draft | None = None
        self._process: Process | None = None
        # Kept on this side, so that they outlive a process that is ended in the middle of a page.
        self._drawn: list[tuple[Section, Drawings]] = []

    def warm_up(self) -> None:
        """Has the libraries imported."""
        self._queue.submit(self._started)

    def draw(self, section: Section) -> None:
        """Draws the charts of a section whose results are not complete yet."""
        self._queue.submit(self._drawings, section, self._job)

    def draft(self, results: Results) -> Draft:
        """The last draft if it is of these very results and the logo is unchanged, or else a new one."""
        draft, stamp = self._draft, _stamp(results.study.report.logo)
        if draft:
            failed = draft.content.done() and draft.content.exception()
            if draft.results is results and draft.logo_stamp == stamp and not failed:
                return draft
            self.stop()
        self._draft = Draft(results, stamp, self._queue.submit(self._typeset, results, self._job))
        return self._draft

    def stop(self) -> None:
        """Abandons the draft and the work under way."""
        self._job.cancel()
        self._job, self._draft = Job(), None

    def close(self) -> None:
        self.stop()
        self._queue.submit(self._end).result()

    def _typeset(self, results: Results, job: Job) -> bytes:
        self._drawn = [(part, self._drawings(part, job)) for part in results.parts]
        drawings = [drawing for _, drawn in self._drawn for drawing in drawn]
        job.check()
        return self._started().call(job, partial(_pdf, results, drawings))

    def _drawings(self, section: Section, job: Job) -> Drawings:
        for known, drawings in self._drawn:
            if known is section:
                return drawings
        job.check()
        drawings = self._started().call(job, partial(_draw, section))
        self._drawn.append((section, drawings))
        return drawings

    def _started(self) -> Process:
        if self._process is None or self._process.ended:
            self._process = Process(partial(export.prepare, ".pdf"), self._low_priority)
        return self._process

    def _end(self) -> None:
        if self._process:
            self._process.end()


def _stamp(file: str | None) -> tuple[int, int] | None:
    if file:
        with suppress(OSError):  # the report says what is wrong with it
            status = Path(file).stat()
            return status.st_mtime_ns, status.st_size
    return None


# These two run in the process, so that the window never imports the libraries of page layout.
def _draw(section: Section) -> Drawings:
    return export.prepare(".html").draw(section)


def _pdf(results: Results, drawings: Drawings) -> bytes:
    with export.collector_paused():
        return export.prepare(".pdf").write(results, drawings)
