"""Writes a file whole or not at all."""

import errno
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from zlib import crc32

from logitcheck.analysis.errors import InputError

_FULL = "the disk is full. Free some space or choose another drive"
_DENIED = (
    "it is read-only, in a protected folder or open in another program. Close it or choose another place"
)
_NO_FOLDER = "its folder does not exist. Create the folder or choose another"
_CAUSES = {
    errno.ENOSPC: _FULL,
    errno.EDQUOT: _FULL,
    errno.EACCES: _DENIED,
    errno.EPERM: _DENIED,
    errno.EROFS: _DENIED,
    errno.ENOENT: _NO_FOLDER,
    errno.ENOTDIR: _NO_FOLDER,
    errno.EISDIR: "a folder or a device has that name. Choose another name",
    errno.ENAMETOOLONG: "the name is too long. Choose a shorter one",
}


def check_writable(path: Path) -> None:
    # Only trying shows whether a folder takes new files: permission bits miss shares and read-only mounts.
    with _explained(path), tempfile.TemporaryFile(dir=_target(path).parent):
        pass


def write_whole(path: Path, content: bytes) -> None:
    """The content is complete beforehand, so the partial file exists for milliseconds only."""
    with _explained(path):
        target = _target(path)
        # Its name is fixed, so the next export clears up after one that was killed.
        partial = target.with_name(f".logitcheck-{crc32(os.fsencode(target.name)):08x}.part")
        try:
            partial.unlink(missing_ok=True)
            with partial.open("xb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            with suppress(OSError):  # there may be no previous file, or no modes on this drive
                shutil.copymode(target, partial)
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)


def _target(path: Path) -> Path:
    """Where a link leads. Replacing a file ignores its protection, so that is checked here."""
    target = Path(os.path.realpath(path))
    if target.exists() and not target.is_file():
        raise OSError(errno.EISDIR, "not a file")
    if target.exists() and not os.access(target, os.W_OK):
        raise OSError(errno.EACCES, "read-only")
    return target


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = _CAUSES.get(
            error.errno or 0, f"{(error.strerror or str(error)).lower()}. Choose another name or folder"
        )
        raise InputError(f"“{path}” cannot be written: {cause}.", "export") from error
