"""Where the reference corpus and the awkward inputs are. They are not part of the repository."""

import json
from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared"
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="../shared is absent")


def shared_json(path, otherwise=None):
    return json.loads((SHARED / path).read_text("utf-8")) if SHARED.is_dir() else otherwise
