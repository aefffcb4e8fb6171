"""The bytes of a data file, read once, so that the file can change or vanish without harm."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from logitcheck.analysis.data import limits
from logitcheck.analysis.data.examples import EXAMPLES
from logitcheck.analysis.errors import InputError
from logitcheck.analysis.formats import listed

PASTED = "Pasted cells"


@dataclass(frozen=True)
class Source:
    name: str  # without its folder
    content: bytes = field(repr=False)

    @cached_property
    def sha256(self) -> str:
        return hashlib.sha256(self.content).hexdigest()


def open_source(file: str) -> Source:
    """The file at a path, or the built-in example named by "example:ID"."""
    if file.startswith("example:"):
        return _example(file.removeprefix("example:"))
    if not file:
        raise InputError("No data file is chosen. Open a file, or paste cells from a spreadsheet.", "no_file")
    path = Path(file)
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"{file} is a folder or a device, not a file. Choose a data file.", "not_a_file")
        limits.check_file(path.name, path.stat().st_size)
        return Source(path.name, path.read_bytes())
    except (FileNotFoundError, NotADirectoryError, ValueError):
        raise InputError(
            f"The file {file} was not found. If it was moved or renamed, choose it again.", "file_not_found"
        ) from None
    except PermissionError:
        raise InputError(
            f"You do not have permission to read {file}, or another program has locked it. "
            "Close it there, or copy it to a folder of your own.",
            "no_permission",
        ) from None
    except OSError as error:
        raise InputError(
            f"{file} could not be read ({error.strerror}). Copy it to this computer and try again.",
            "unreadable_file",
        ) from None


def pasted(text: str) -> Source:
    """Cells copied from a spreadsheet. The byte-order mark leaves no encoding to guess."""
    return Source(PASTED, text.encode("utf-8-sig", "replace"))


def _example(name: str) -> Source:
    if name not in EXAMPLES:
        raise InputError(f"There is no example called “{name}”. Choose among {listed(EXAMPLES, joint='or')}.")
    return Source(f"{EXAMPLES[name].name}.csv", EXAMPLES[name].as_csv())
