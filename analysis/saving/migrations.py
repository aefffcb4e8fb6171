"""Brings the JSON in a project of an earlier format up to date, one format at a time."""

from collections.abc import Callable
from typing import Any, Literal

VERSION = 2
Part = Literal["study", "results", "table"]
Json = dict[str, Any]


def migrated(part: Part, content: Json, version: int) -> Json:
    for earlier in range(version, VERSION):
        content = _STEPS[earlier](part, content)
    return content


def _from_format_1(part: Part, content: Json) -> Json:
    """A remedy held the keys to set, where it now holds an edit."""
    findings = []
    if part == "table":
        findings = [notice["finding"] for notice in content.get("notices", [])]
    elif part == "results":
        sections = [content["summary"], *content["sections"], content["appendix"]]
        findings = [block for section in sections for block in section["blocks"]]
    for remedy in filter(None, (finding.get("remedy") for finding in findings)):
        remedy["edit"] = {"type": "SetKeys", "keys": remedy.pop("change")}
    return content


_STEPS: dict[int, Callable[[Part, Json], Json]] = {1: _from_format_1}
