"""The sections that the modules of `sections` declare, and which of them a study asks for."""

from logitcheck.analysis import sections as _declaring
from logitcheck.analysis.drafting.chapter import Chapter
from logitcheck.analysis.registry import discovered
from logitcheck.analysis.study.choices import Study


def chapters() -> dict[str, Chapter]:
    """In report order."""
    return discovered(_declaring, Chapter)


def chosen(study: Study) -> list[str]:
    return [
        key
        for key, chapter in chapters().items()
        if chapter.applies(study)
        and (chapter.standard(study) if study.sections is None else key in study.sections)
    ]
