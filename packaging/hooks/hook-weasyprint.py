"""Replaces PyInstaller's own hook, which misses harfbuzz-subset and copies the builder's font settings."""

import os
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files

# WeasyPrint opens these by name at run time, so no analysis of imports finds them.
_VERSIONS = {
    "gobject-2.0": 0,
    "pango-1.0": 0,
    "pangoft2-1.0": 0,
    "harfbuzz": 0,
    "harfbuzz-subset": 0,
    "fontconfig": 1,
}
_NAME = {"win32": "lib{}-{}.dll", "darwin": "lib{}.{}.dylib"}.get(sys.platform, "lib{}.so.{}")
_FOLDERS = [
    *filter(None, os.environ.get("WEASYPRINT_DLL_DIRECTORIES", "").split(";")),
    *("C:/msys64/ucrt64/bin", "C:/msys64/mingw64/bin"),
    *("/opt/homebrew/lib", "/usr/local/lib"),
    *Path("/usr/lib").glob("*-linux-gnu"),
]


def _found(name: str) -> Path:
    for folder in _FOLDERS:
        if (path := Path(folder) / name).exists():
            return path
    raise SystemExit(f"{name} was not found. Install Pango as docs/install.md describes.")


datas = collect_data_files("weasyprint")
binaries = [(str(_found(_NAME.format(*library))), ".") for library in _VERSIONS.items()]
if sys.platform == "darwin":  # where WeasyPrint asks for Pango without its version
    binaries += [(str(_found(f"lib{name}-1.0.dylib")), ".") for name in ("pango", "pangoft2")]
