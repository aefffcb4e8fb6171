"""The study as a TOML file. Paths in it are relative to the file."""

import json
import os
import re
import tomllib
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path, PureWindowsPath
from typing import Any

import msgspec

from logitcheck.analysis.errors import InputError, suggestion
from logitcheck.analysis.files import write_whole
from logitcheck.analysis.formats import listed
from logitcheck.analysis.study.choices import Study

_PLAIN_WORDS = {
    "`str`": "text in quotes",
    "`str | null`": "text in quotes",
    "`int`": "a whole number",
    "`float`": "a number",
    "`bool`": "true or false",
    "`array`": "a list in square brackets",
    "`array | null`": "a list in square brackets",
    "`object`": "a table of keys",
}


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
        raise InputError(f"In {path.name}, {_explained(str(error))}", "study") from None
    if not study.data.file:
        raise InputError(f'{path.name} names no data. Add file = "…" under [data].', "study")
    return with_paths(study, lambda file: os.path.abspath(path.parent / file))  # noqa: PTH100


def write_study(study: Study, path: Path) -> None:
    def relative(file: str) -> str:
        same_drive = Path(file).absolute().drive == path.absolute().drive
        return Path(os.path.relpath(file, path.parent) if same_drive else file).as_posix()

    write_whole(path, study_text(with_paths(study, relative)).encode())


def study_text(study: Study) -> str:
    """TOML with a line for each key, as a person would write it."""

    def lines(table: dict[str, Any], place: list[str]) -> Iterator[str]:
        nested = {key: value for key, value in table.items() if isinstance(value, dict) and not place}
        yield from (f"{_key(key)} = {_value(value)}" for key, value in table.items() if key not in nested)
        for key, value in nested.items():
            if value or key == "existing":
                yield f"[{key}]"
                yield from lines(value, [key])

    return "\n".join(lines(msgspec.to_builtins(study), [])) + "\n"


def _key(key: str) -> str:
    return key if re.fullmatch("[A-Za-z0-9_-]+", key) else _value(key)


def _value(value: object) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{_key(key)} = {_value(each)}" for key, each in value.items()) + " }"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_value, value))}]"
    return repr(value) if isinstance(value, float) else json.dumps(value, ensure_ascii=False)


def without_folders(study: Study) -> Study:
    return with_paths(study, lambda file: PureWindowsPath(file).name)


def with_paths(study: Study, convert: Callable[[str], str]) -> Study:
    """The study with every path in it converted."""
    link, existing = study.data.link, study.existing
    paths = {
        "data.file": study.data.file,
        "data.link.file": link and link.file,
        "external.file": study.external.file,
        "external.link.file": study.external.link and study.external.link.file,
        "existing.file": existing and existing.file,
        "report.logo": study.report.logo,
    }
    for place, file in paths.items():
        if file and not file.startswith("example:"):
            change: Any = convert(file)
            for key in reversed(place.split(".")):
                change = {key: change}
            study = study.changed(change)
    return study


def _explained(message: str) -> str:
    fault, _, location = message.partition(" - at `$.")
    place = location.rstrip("`").replace("[...]", "")
    expected = _type_at(re.findall(r"\w+|\[[.\d]+\]", location))
    if unknown := re.search("unknown field `(.*)`", fault):
        known = [field.name for field in expected.fields]
        hint = suggestion(unknown[1], known) or f" The keys there are {listed(known, 30)}."
        return f"“{unknown[1]}” is not a key{f' of [{place}]' if place else ''}.{hint}"
    if isinstance(expected, msgspec.inspect.LiteralType):
        choices = [str(value) for value in expected.values]
        wrong = fault.rpartition(" ")[2].strip("'`")
        return f"{place} must be one of {listed(choices, 30)}.{suggestion(wrong, choices)}"
    wanted = re.sub("`[^`]*`", lambda name: _PLAIN_WORDS.get(name[0], name[0]), fault.partition(", got")[0])
    return f"{place} is wrong: {wanted[0].lower()}{wanted[1:]}."


def _type_at(steps: list[str]) -> Any:
    """The declared type at a place in the study."""
    found: Any = msgspec.inspect.type_info(Study)
    for step in steps:
        if step.startswith("["):
            found = getattr(found, "value_type", None) or getattr(found, "item_type", found)
        else:
            found = next(field.type for field in found.fields if field.name == step)
        found = found.types[0] if isinstance(found, msgspec.inspect.UnionType) else found
    return found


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
