"""The files that a study reads, which nothing may replace. The export process uses this, so no Qt."""

from contextlib import suppress
from pathlib import Path

from logitcheck.analysis.errors import InputError
from logitcheck.analysis.results import Results
from logitcheck.analysis.study import Study
from logitcheck.analysis.study_file import with_paths
from logitcheck.report.export import export


def files_of(study: Study) -> list[Path]:
    files = []

    def note(file: str) -> str:
        files.append(Path(file))
        return file

    with_paths(study, note)
    return files


def protect_inputs(path: Path, *studies: Study) -> None:
    for file in (file for study in studies for file in files_of(study)):
        with suppress(OSError):  # one of the two does not exist
            if path.samefile(file):
                raise InputError(
                    f"{path.name} is a file that you opened, and is never changed. Choose another name."
                )


def write_beside_inputs(results: Results, path: Path) -> None:
    protect_inputs(path, results.study)
    export(results, path)
