"""Runs a study: each chosen section in report order, then the summary and the appendix."""

import logging
from collections.abc import Callable
from datetime import date
from functools import partial
from importlib import import_module
from types import ModuleType

import msgspec
from threadpoolctl import threadpool_limits

from logitcheck.analysis.data.dataset import Dataset
from logitcheck.analysis.drafting.catalogue import SECTIONS, chosen
from logitcheck.analysis.drafting.draft import Draft
from logitcheck.analysis.errors import InputError
from logitcheck.analysis.job import Cancelled, Job
from logitcheck.analysis.narrative.appendix import appendix
from logitcheck.analysis.narrative.summary import summary
from logitcheck.analysis.results import Finding, Results, Section
from logitcheck.analysis.study.choices import SectionId, Study
from logitcheck.analysis.tasks.prepare import Prepared
from logitcheck.analysis.tasks.task import Context

# The work is shared among our own threads, and a sum must not depend on how BLAS would divide it.
threadpool_limits(1, "blas")


def run(
    study: Study,
    prepared: Prepared,
    job: Job,
    on_section: Callable[[Section], object] = bool,
    new_data: Dataset | None = None,
) -> Results:
    """`new_data` is the study's external file, if it is loaded already."""
    context, names = Context(study, prepared, job.part(0, 0), new_data), chosen(study)
    _refuse_early(context, names)
    efforts = [_effort(study, name) for name in names]
    drafts: dict[SectionId, Draft] = {}
    sections = []
    for index, name in enumerate(names):
        context.job = job.part(sum(efforts[:index]) / sum(efforts), sum(efforts[: index + 1]) / sum(efforts))
        context.job.progress(0)
        drafts[name] = prepared.remembered(
            name, SECTIONS[name].options(study), partial(_draft, context, name)
        )
        sections.append(drafts[name].section(name, SECTIONS[name].title))
        on_section(sections[-1])
    context.job = job.part(1, 1)
    model = None if study.existing else msgspec.json.decode(msgspec.json.encode(context.saved))
    results = Results(
        "",
        date.today().isoformat(),
        study,
        summary(context, sections),
        sections,
        appendix(context, drafts),
        model,
        None if study.existing else context.likelihood,
    )
    return restyled(results, study)


def restyled(results: Results, study: Study) -> Results:
    """The same results under this study's title and report details, which need no new run."""
    styled = msgspec.structs.replace(results.study, title=study.title, report=study.report)
    outcome = styled.recoding(styled.model.outcome).label or styled.model.outcome
    title = (
        study.title
        or f"{'Validation of a' if styled.existing else styled.model.family.title()} model of {outcome}"
    )
    return msgspec.structs.replace(results, title=title, study=styled)


def preload() -> None:
    """Imports what a run needs, so that the first one starts at once."""
    for name in SECTIONS:
        _module(name)
    for library in ("statsmodels.stats.multitest", "statsmodels.stats.proportion", "sklearn.metrics"):
        import_module(library)


def _refuse_early(context: Context, names: list[SectionId]) -> None:
    """A misspelt column or an unmatched file should not wait until the resampling is done."""
    study = context.study
    for name in filter(
        None, [study.subgroups.column, study.cross_validation.site, study.cross_validation.date]
    ):
        context.sample.dataset.column(name)
    if "external" in names:
        context.external  # noqa: B018


def _module(name: SectionId) -> ModuleType:
    return import_module(f"logitcheck.analysis.sections.{name}")


def _effort(study: Study, name: SectionId) -> float:
    """Roughly, in fits of the model, so that the progress bar moves evenly."""
    return {
        "coefficients": 20,
        "lrt": 10,
        "splits": study.splits.repeats / 20,
        "bootstrap": study.bootstrap.repeats / 10,
        "calibration": 15,
        "cross_validation": 6 * study.cross_validation.repeats,
        "stability": 20,
    }.get(name, 4)


def _draft(context: Context, name: SectionId) -> Draft:
    """A section that fails becomes a finding, and the others go on."""
    draft = Draft()
    try:
        _module(name).build(context, draft)
    except (Cancelled, MemoryError):
        raise
    except InputError as error:
        return Draft(
            [
                Finding(
                    error.kind,
                    "concern",
                    f"{SECTIONS[name].title} could not be done. {error}",
                    "",
                    error.remedy,
                )
            ]
        )
    except Exception as error:
        logging.getLogger(__name__).info("Section %s failed", name, exc_info=True)
        text = f"{SECTIONS[name].title} could not be computed for these data ({type(error).__name__})."
        return Draft(
            [
                Finding(
                    "section_failed",
                    "concern",
                    text,
                    "The other sections are unaffected. Try a simpler model.",
                )
            ]
        )
    return draft
