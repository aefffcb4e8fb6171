"""Where the reference corpus and the awkward inputs are. They are not part of the repository."""

import json
from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared"
ABSENT = "../shared is absent"
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason=ABSENT)


def shared_json(path, otherwise=None):
    return json.loads((SHARED / path).read_text("utf-8")) if SHARED.is_dir() else otherwise


def for_each_shared(argument, cases, at_least, id_of=str):
    """Parametrises a test over cases listed in ../shared. Without it, as many are reported as skipped."""
    if not SHARED.is_dir():
        absent = [pytest.param(None, id=f"absent-{index}", marks=needs_shared) for index in range(at_least)]
        return pytest.mark.parametrize(argument, absent)
    assert len(cases) >= at_least, f"../shared has {len(cases)} of the {at_least} cases expected"
    return pytest.mark.parametrize(argument, list(cases), ids=id_of)
