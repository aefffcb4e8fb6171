"""What a paper needs: the methods as this study used them, their sources, and the means to rerun it."""

import platform
from collections.abc import Iterator, Mapping
from functools import cache
from importlib import metadata

from msgspec.structs import replace

from logitcheck.analysis.design.checks import row_nouns
from logitcheck.analysis.drafting.chapter import Chapter
from logitcheck.analysis.drafting.draft import Draft
from logitcheck.analysis.messages.methods import ModelMethods
from logitcheck.analysis.messages.references import Reference
from logitcheck.analysis.narrative.methods import methods
from logitcheck.analysis.narrative.tripod import tripod
from logitcheck.analysis.results import Column, Section, Text
from logitcheck.analysis.saving.study_file import study_text
from logitcheck.analysis.saving.study_paths import without_folders
from logitcheck.analysis.study.choices import Report
from logitcheck.analysis.study.words import lists_tripod
from logitcheck.analysis.tasks.task import Task

_LIBRARIES = ("numpy", "scipy", "pandas", "statsmodels")
version = cache(metadata.version)  # each look-up searches the disk


def appendix(task: Task, drafts: Mapping[Chapter, Draft], *further: Draft) -> Section:
    """`further` drafts belong to no chapter, but have methods to state."""
    draft = Draft(task.nouns.adding(**row_nouns(task.sample).words))
    statements = [
        *methods(task),
        *(statement for each in [*drafts.values(), *further] for statement in each.methods),
        ModelMethods.software(version=version("logitcheck")),
    ]
    references: dict[Reference, int] = {}
    sentences = []
    for statement in statements:
        numbers = [
            str(references.setdefault(source, len(references) + 1)) for source in statement.message.sources
        ]
        sentence = draft.said(statement)
        sentences.append(f"{sentence.removesuffix('.')} [{', '.join(numbers)}]." if numbers else sentence)
    if with_tripod := lists_tripod(task.study.words):
        references[Reference.TRIPOD] = len(references) + 1
    draft.blocks += [Text("Methods", "heading"), Text(" ".join(sentences))]
    if listing := "\n".join(f"[{number}] {source.value}" for source, number in references.items()):
        draft.blocks += [Text("References", "heading"), Text(listing)]
    if with_tripod:
        tripod(draft, task, drafts, references[Reference.TRIPOD])
    draft.table(
        "provenance",
        "What is needed to rerun this study",
        [Column("Item"), Column("Value")],
        _provenance(task),
    )
    choices = replace(without_folders(task.study), title="", report=Report())
    draft.blocks += [Text("The study file", "heading"), Text(study_text(choices), "equation")]
    return draft.section("appendix", "Appendix")


def _provenance(task: Task) -> Iterator[tuple[str, str]]:
    for dataset in task.datasets:
        for origin in [dataset.origin, *([dataset.linked.origin] if dataset.linked else [])]:
            yield f"SHA-256 of {origin.name}", origin.sha256
    yield "Seed", str(task.study.seed)
    libraries = ", ".join(f"{name} {version(name)}" for name in _LIBRARIES)
    yield "Versions", f"Logitcheck {version('logitcheck')}, Python {platform.python_version()}, {libraries}"
