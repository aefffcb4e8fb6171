"""The study as TOML, and the paths in it."""

import tomllib
from pathlib import Path

import msgspec

from logitcheck.analysis.saving.study_file import study_text
from logitcheck.analysis.saving.study_paths import files_of, with_paths
from logitcheck.analysis.study.choices import Study


def test_each_key_takes_one_line_and_reads_back():
    awkward = 'a.b "c" \\ \x1b\x7f\n年'
    condition = {"column": awkward, "rule": "is", "value": ["x", 1, True]}
    study = Study().changed(
        {
            "data": {"missing": {awkward: [999]}, "keep": [condition, condition], "link": {"key": "id"}},
            "columns": {"age": {"per": 1e-7, "unit": "years"}, awkward: {"merge": {"": ["a", 2.5]}}},
            "model": {"interactions": [["a", "b"]]},
            "lrt": {"holm": False},
            "existing": {},
        }
    )
    text = study_text(study)
    assert msgspec.convert(tomllib.loads(text), Study) == study
    lines = list(filter(None, text.splitlines()))
    assert [line for line in lines if line[0] == "["] == ["[data]", "[columns]", "[model]", "[existing]"]
    assert len(lines) == 4 + 6


def test_every_path_is_converted_and_an_example_is_none():
    study = Study().changed(
        {
            "data": {"file": "example:cohort", "link": {"file": "a"}},
            "external": {"file": "b", "link": {"file": "c"}, "match": {"columns": {"x": "y"}}},
            "existing": {"file": "d"},
            "report": {"logo": "e"},
        }
    )
    converted = with_paths(study, str.upper)
    assert sorted(files_of(converted)) == [Path(name) for name in "ABCDE"]
    assert with_paths(converted, str.lower) == study
    assert files_of(Study().changed({"existing": {}})) == []
