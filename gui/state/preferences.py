"""What the program remembers between sessions, in the user's private application folder."""

import os
from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths

_MOST_RECENT = 8


def home() -> Path:
    """LOGITCHECK_HOME moves it, for a portable copy or a test."""
    shared = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
    return Path(os.environ.get("LOGITCHECK_HOME") or Path(shared, "Logitcheck"))


def recall(key: str) -> str:
    value = _settings().value(key)
    return value if isinstance(value, str) else ""


def remember(key: str, value: str) -> None:
    _settings().setValue(key, value)


def recent() -> list[Path]:
    """Newest first. They are not looked for, since an absent network drive would stall the window."""
    return [Path(line) for line in recall("recent").split("\n") if line]


def add_recent(path: Path) -> None:
    paths = list(dict.fromkeys([path.absolute(), *recent()]))
    remember("recent", "\n".join(map(str, paths[:_MOST_RECENT])))


def _settings() -> QSettings:
    return QSettings(str(home() / "settings.ini"), QSettings.Format.IniFormat)
