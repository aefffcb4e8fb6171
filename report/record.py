"""The results as JSON, unrounded."""

from pathlib import PureWindowsPath
from typing import Any

import msgspec

from logitcheck.analysis.results import Results


def write(results: Results) -> bytes:
    record = msgspec.to_builtins(results, enc_hook=lambda numpy_scalar: numpy_scalar.item())
    return msgspec.json.encode(_without_folders(record)) + b"\n"


def _without_folders(value: Any, key: str = "") -> Any:
    if isinstance(value, dict):
        return {name: _without_folders(member, name) for name, member in value.items()}
    if isinstance(value, list | tuple):
        return [_without_folders(member) for member in value]
    # A Windows path splits at either kind of slash.
    is_path = key in ("file", "logo") and isinstance(value, str)
    return PureWindowsPath(value).name if is_path else value
