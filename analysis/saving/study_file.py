"""The study as a TOML file. Paths in it are relative to the file."""

import os
import tomllib
from pathlib import Path

import msgspec

from logitcheck.analysis.errors import InputError
from logitcheck.analysis.files import write_whole
from logitcheck.analysis.saving.study_faults import explained
from logitcheck.analysis.saving.study_paths import with_paths
from logitcheck.analysis.study.choices import Study


def read_study(path: Path) -> Study:
    try:
        keys = tomllib.loads(path.read_text("utf-8-sig"))
    except OSError as error:
        raise InputError(f"The study {path.name} cannot be opened: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise InputError(f"{path.name} is not UTF-8 text. Save the study with that encoding.") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(
            f"{path.name} is not a valid study file: {error}. Put text in straight double quotes, "
            "and write paths with / instead of \\."
        ) from None
    try:
        study = msgspec.convert(keys, Study)
    except msgspec.ValidationError as error:
        raise InputError(f"In {path.name}, {explained(error)}", "study") from None
    if not study.data.file:
        raise InputError(f'{path.name} names no data. Add file = "…" under [data].', "study")
    return with_paths(study, lambda file: os.path.abspath(path.parent / file))  # noqa: PTH100


def write_study(study: Study, path: Path) -> None:
    def relative(file: str) -> str:
        same_drive = Path(file).absolute().drive == path.absolute().drive
        return Path(os.path.relpath(file, path.parent) if same_drive else file).as_posix()

    write_whole(path, study_text(with_paths(study, relative)).encode())


def study_text(study: Study) -> str:
    """TOML with a line for each key, as a person would write it. The report's appendix prints it too."""
    import tomlkit  # here, since the window imports this module before it shows

    def on_one_line(value: object) -> object:
        """Left to itself, the library gives each column and each condition a heading."""
        if isinstance(value, dict):
            table = tomlkit.inline_table()
            table.update({key: on_one_line(each) for key, each in value.items()})
            return table
        if isinstance(value, tuple):
            array = tomlkit.array()
            array.extend(map(on_one_line, value))
            return array
        return value

    document = {}
    for name, value in msgspec.to_builtins(study).items():
        if not isinstance(value, dict):
            document[name] = value
        elif value or name == "existing":  # which chooses the task even when it is empty
            document[name] = {key: on_one_line(each) for key, each in value.items()}
    return tomlkit.dumps(document)
