"""Runs a study: each chosen section in report order, then the summary and the appendix."""

import logging
from collections.abc import Callable
from datetime import date
from functools import partial
from importlib import import_module
from itertools import accumulate, pairwise

import msgspec

from logitcheck.analysis.catalogue import chapters, chosen
from logitcheck.analysis.data.dataset import Dataset
from logitcheck.analysis.drafting.chapter import Chapter
from logitcheck.analysis.drafting.draft import Draft
from logitcheck.analysis.errors import InputError, unknown_choice
from logitcheck.analysis.job import Cancelled, Job
from logitcheck.analysis.messages.checks import Failure
from logitcheck.analysis.narrative.appendix import appendix
from logitcheck.analysis.narrative.overview import usual_title
from logitcheck.analysis.narrative.summary import page_one
from logitcheck.analysis.results import Results, Section
from logitcheck.analysis.study.choices import Study
from logitcheck.analysis.tasks.prepare import TASKS
from logitcheck.analysis.tasks.task import Prepared, Task

_EFFORT_OF_PAGE_ONE = 2
_SLOW_TO_IMPORT = [
    *(f"statsmodels.stats.{name}" for name in ("multitest", "proportion", "rates")),
    "sklearn.metrics",
]


def run(
    study: Study,
    prepared: Prepared,
    job: Job,
    on_section: Callable[[Section], object] = bool,
    new_data: Dataset | None = None,
) -> Results:
    """`new_data` is the study's external file, if it is loaded already."""
    for key in set(study.sections or ()) - chapters().keys():
        raise unknown_choice("sections", key, list(chapters()))
    task = TASKS[study.task](study, prepared, job.part(0, 0), new_data)
    wanted = [chapters()[key] for key in chosen(study)]
    for chapter in wanted:
        chapter.check(task)
    ends = list(accumulate((chapter.effort(study) for chapter in wanted), initial=0))
    total, drafts, sections = ends[-1] + _EFFORT_OF_PAGE_ONE, {}, []
    for chapter, (begin, end) in zip(wanted, pairwise(ends), strict=True):
        task.job = job.part(begin / total, end / total)
        task.job.progress(0)
        drafts[chapter] = prepared.remembered(
            chapter.key, chapter.options(study), partial(_draft, task, chapter)
        )
        sections.append(drafts[chapter].section(chapter.key, chapter.title))
        on_section(sections[-1])
    task.job = job.part(ends[-1] / total, 1)
    page = page_one(task, drafts)
    results = Results(
        title="",
        date=date.today().isoformat(),
        study=study,
        summary=page.draft.section("summary", "Summary"),
        sections=sections,
        appendix=appendix(task, drafts, page.draft),
        model=msgspec.json.decode(msgspec.json.encode(task.saved)),
        likelihood=task.fingerprint,
        conclusion=page.conclusion,
        answers=page.answers,
        usual_title=usual_title(task),
    )
    return restyled(results, study)


def restyled(results: Results, study: Study) -> Results:
    """The same results under this study's title and report details, which need no new run."""
    styled = msgspec.structs.replace(results.study, title=study.title, report=study.report)
    # A run from a project of format 1 has no usual title, and keeps the one that it had.
    return msgspec.structs.replace(
        results, title=study.title or results.usual_title or results.title, study=styled
    )


def preload() -> None:
    """Imports what a run needs, so that the first one starts at once."""
    chapters()
    for library in _SLOW_TO_IMPORT:
        import_module(library)


def _draft(task: Task, chapter: Chapter) -> Draft:
    """A section that fails becomes a finding, and the others go on."""
    draft, failed, write = Draft(task.nouns), Draft(task.nouns), chapter.writer(task.study)
    assert write
    try:
        write(task, draft)
    except (Cancelled, MemoryError):
        raise
    except InputError as error:
        failed.find(Failure.refused(error.remedy, section=chapter.title, reason=str(error)), error.kind)
    except Exception as error:
        logging.getLogger(__name__).info("Section %s failed", chapter.key, exc_info=True)
        failed.find(Failure.section_failed(section=chapter.title, error=type(error).__name__))
    return failed if failed.blocks else draft
