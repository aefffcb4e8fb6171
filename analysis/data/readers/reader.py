"""What every format's reader gives: proposed options, then columns as the file stores them."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, wait
from contextlib import contextmanager
from typing import TypeVar

import numpy as np
from msgspec import structs

from logitcheck.analysis.data.cleaning.columns import Stored
from logitcheck.analysis.data.dataset import Origin
from logitcheck.analysis.data.source import Source
from logitcheck.analysis.errors import InputError, suggestion
from logitcheck.analysis.job import Cancelled, Job
from logitcheck.analysis.messages.message import Message, Statement
from logitcheck.analysis.messages.reading import (
    Reading,
    quoted,
)
from logitcheck.analysis.study.choices import DataFile

Result = TypeVar("Result")


class Reader(ABC):
    """Options are settled one by one, so that those found before a refusal can still be shown."""

    typed = True  # whether the format tells numbers from text for a whole column
    decimal_is_certain = True

    def __init__(self, source: Source, options: DataFile, job: Job) -> None:
        self.source, self.given, self.job = source, options, job
        self.options = DataFile(file=options.file)
        self.tables: tuple[str, ...] = ()
        self.notices: list[Statement] = []

    def propose(self) -> None:  # noqa: B027 (some formats have no options)
        """Settle the format's options, keeping those that were given."""

    @abstractmethod
    def read(self) -> tuple[list[Stored], np.ndarray]:
        """The columns, and the number of each row."""

    def origin(self) -> Origin:
        return Origin(self.source.name, self.source.sha256, self.options, self.tables)

    def settle(self, **options: object) -> None:
        self.options = structs.replace(self.options, **options)

    def choose_table(self, noun: str, other_tables: Message, size: Callable[[str], int]) -> str:
        """The table asked for, or else the first that is not dwarfed by another, as notes and keys are."""
        name = self.given.table
        if name is None:
            sizes = {table: size(table) for table in self.tables}
            name = next(table for table in sizes if 2 * sizes[table] >= max(sizes.values()))
            if others := [table for table in sizes if sizes[table] and table != name]:
                self.notices.append(other_tables(table=name, file=self.source.name, others=quoted(others)))
        elif name not in self.tables:
            raise InputError(
                f"{self.source.name} has no {noun} called “{name}”.{suggestion(name, self.tables)} "
                f"Choose among {quoted(self.tables, 10)}.",
                "unknown_table",
            )
        self.settle(table=name)
        return name

    def note_unusable(self, names: Sequence[str]) -> None:
        if names:
            self.notices.append(Reading.unusable_columns(names=quoted(names)))

    def wait_for(self, call: Callable[[], Result]) -> Result:
        """The result of a library call that cannot be interrupted. Cancel abandons it to its own thread."""
        future: Future[Result] = Future()

        def work() -> None:
            try:
                future.set_result(call())
            except BaseException as error:
                future.set_exception(error)

        # An executor's threads are waited for at exit, so an abandoned call would keep the program open.
        threading.Thread(target=work, daemon=True).start()
        while not wait([future], timeout=0.05).done:
            self.job.check()
        return future.result()

    @contextmanager
    def parsing(self, what: str) -> Iterator[None]:
        """Libraries fail on a damaged file in every way, even by a Rust panic, which is no Exception."""
        try:
            yield
        except (InputError, Cancelled, KeyboardInterrupt, SystemExit):
            raise
        except BaseException as error:
            self.job.check()
            raise self.damaged(what) from error

    def damaged(self, what: str) -> InputError:
        return InputError(
            f"{self.source.name} could not be read as {what}. It may be damaged, incomplete or of another "
            "kind. Open it in the program that made it, and save it again or export it as CSV.",
            "unreadable_file",
        )

    def wrong_encoding(self) -> InputError:
        return InputError(
            f"The text in {self.source.name} cannot be read in {self.given.encoding or 'this encoding'}. "
            "Choose another encoding, or save the file again as Unicode (UTF-8).",
            "wrong_encoding",
        )

    def no_rows(self) -> InputError:
        name, table = self.source.name, self.options.table
        fault = f"“{table}” in {name} has no rows of data." if table else f"{name} has no rows of data."
        if self.given.header_row:
            advice = "Choose an earlier header row."
        elif len(self.tables) > 1:
            advice = "Choose another table or file."
        else:
            advice = "Choose another file."
        return InputError(f"{fault} {advice}", "no_rows")
