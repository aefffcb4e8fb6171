"""How a section declares itself. The run, the window, page one and the appendix all go by this."""

from collections.abc import Callable
from dataclasses import dataclass

from logitcheck.analysis.drafting.draft import Draft
from logitcheck.analysis.results import Question
from logitcheck.analysis.study.choices import Study
from logitcheck.analysis.tasks.development import Development
from logitcheck.analysis.tasks.task import Options, Task, no_options
from logitcheck.analysis.tasks.validation import Validation


@dataclass(frozen=True, kw_only=True)
class Chapter:
    key: str  # in a study's `sections`, and in the JSON
    title: str
    description: str  # beside its tick in the window
    position: int = 1000
    # How it is written for each task. It has no place in a task that it has no writer for.
    develop: Callable[[Development, Draft], None] | None = None
    validate: Callable[[Validation, Draft], None] | None = None
    requires: Callable[[Study], object] = lambda study: True
    standard: Callable[[Study], object] = lambda study: True  # whether it joins when a study lists none
    options: Options = no_options  # it is written again when these change
    effort: Callable[[Study], float] = lambda study: 4  # roughly, in fits, so that progress moves evenly
    # Raises InputError for what the user must mend, before any slow section has run.
    check: Callable[[Task], object] = lambda task: None
    tripod: tuple[str, ...] = ()  # the items of TRIPOD+AI that it answers
    answers: tuple[Question, ...] = ()  # page one points here for these, where no finding points elsewhere

    def writer(self, study: Study) -> Callable[..., None] | None:
        return {"development": self.develop, "validation": self.validate}[study.task]

    def applies(self, study: Study) -> bool:
        return bool(self.writer(study) and self.requires(study))
