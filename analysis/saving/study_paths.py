"""The files that a study names."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path, PureWindowsPath
from typing import TypeVar

from msgspec.structs import replace

from logitcheck.analysis.errors import InputError
from logitcheck.analysis.study.choices import Choices, Study

Group = TypeVar("Group", bound=Choices)


def with_paths(study: Study, convert: Callable[[str], str]) -> Study:
    """The study with every path in it converted."""

    def converted(group: Group, field: str = "file") -> Group:
        # A group with no path stays the same object, which is how msgspec knows a default and omits it.
        file = getattr(group, field)
        return replace(group, **{field: convert(file)}) if file and not file.startswith("example:") else group

    data, external = converted(study.data), converted(study.external)
    return replace(
        study,
        data=replace(data, link=converted(data.link)) if data.link else data,
        external=replace(external, link=converted(external.link)) if external.link else external,
        existing=study.existing and converted(study.existing),
        report=converted(study.report, "logo"),
    )


def without_folders(study: Study) -> Study:
    return with_paths(study, lambda file: PureWindowsPath(file).name)


def files_of(study: Study) -> list[Path]:
    files = []

    def note(file: str) -> str:
        files.append(Path(file))
        return file

    with_paths(study, note)
    return files


def protect_inputs(path: Path, *studies: Study) -> None:
    """Refuses to write over a file that a study reads."""
    for file in (file for study in studies for file in files_of(study)):
        with suppress(OSError):  # one of the two does not exist
            if path.samefile(file):
                raise InputError(
                    f"{path.name} is a file that you opened, and is never changed. Choose another name."
                )
