"""Page one: whether the model can be used, the seven questions, two pictures and what to do next."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from logitcheck.analysis.design.family import LOGISTIC
from logitcheck.analysis.drafting.chapter import Chapter
from logitcheck.analysis.drafting.draft import Draft
from logitcheck.analysis.messages.checks import FewEvents
from logitcheck.analysis.messages.message import Statement
from logitcheck.analysis.messages.summary import (
    OTHER_WORDS,
    QUESTIONS,
    TOO_FEW,
    WORDS,
    Conclusions,
    Defaults,
    Steps,
)
from logitcheck.analysis.messages.verdicts import Size
from logitcheck.analysis.narrative.assessment import assessment
from logitcheck.analysis.narrative.conclusion import SEVEN, Evidence, concluded, held_elsewhere, weighed
from logitcheck.analysis.narrative.overview import Overview, overview
from logitcheck.analysis.results import (
    Answer,
    Answers,
    Conclusion,
    ConclusionCode,
    Finding,
    NextStep,
    NextSteps,
    Question,
    Verdict,
)
from logitcheck.analysis.tasks.task import Task

_MOST_STEPS = 3


@dataclass(frozen=True)
class PageOne:
    draft: Draft
    conclusion: ConclusionCode
    answers: dict[Question, Verdict | None]


def page_one(task: Task, drafts: Mapping[Chapter, Draft]) -> PageOne:
    draft, about = Draft(task.nouns), overview(task, drafts)
    findings = _findings(task, drafts)
    evidence = weighed(findings)
    code = concluded(evidence)
    asked: tuple[Question, ...] = ("added_value", *SEVEN) if _speaking(evidence, "added_value") else SEVEN
    answers = [_answer(task, question, evidence, about) for question in asked]
    draft.lead(*about.lead)
    draft.record(**about.metrics)
    draft.methods += about.methods
    draft.blocks += [_conclusion(draft, code, evidence, about), Answers(answers)]
    if about.plots:
        draft.chart("overview", about.caption, f"{about.caption}.", *about.plots)
    # Counts of those found and missed would lend a model that cannot be trusted an air of use.
    if about.frequencies and code != "do_not_use":
        draft.text(about.frequencies)
    if steps := _next_steps(task, code, evidence, about):
        draft.blocks.append(NextSteps(steps))
    draft.blocks += _homeless(findings, evidence)
    return PageOne(draft, code, {each.key: each.verdict for each in answers if each.key in SEVEN})


def _findings(task: Task, drafts: Mapping[Chapter, Draft]) -> list[tuple[Finding, str]]:
    """Each once, with the first section that shows it."""
    shown = [(each, chapter.key) for chapter, draft in drafts.items() for each in draft.findings]
    always = [*task.prepared.findings, *(each.finding(task.nouns) for each in assessment(task))]
    found: list[tuple[Finding, str]] = []
    for finding, section in [*shown, *((each, "") for each in always)]:
        if all(finding != other for other, _ in found):
            found.append((finding, section))
    return found


def _homeless(findings: list[tuple[Finding, str]], evidence: Sequence[Evidence]) -> list[Finding]:
    """Those whose sections were left out. A rule of thumb on size gives way to any better answer."""
    overruled = FewEvents.per_parameter.code if _speaking(evidence, "size") else None
    return [
        each
        for each, section in findings
        if not section and each.verdict != "no_concern" and each.code != overruled
    ]


def _speaking(evidence: Sequence[Evidence], question: Question) -> list[Evidence]:
    return [each for each in evidence if each.brief.question == question]


def _answer(task: Task, question: Question, evidence: Sequence[Evidence], about: Overview) -> Answer:
    def answer(verdict: Verdict | None, sentence: str, figure: str = "", section: str = "") -> Answer:
        word = OTHER_WORDS.get((question, verdict), WORDS[verdict])
        return Answer(
            question, QUESTIONS[question]().text(task.nouns), verdict, word, sentence, figure, section
        )

    found, held = _speaking(evidence, question), held_elsewhere(evidence)
    if question == "elsewhere" and held and not (found and found[0].verdict == "concern"):
        message = {"concern": Defaults.failed, "too_little_data": Defaults.unsettled}.get(held, Defaults.held)
        sentence = message(subjects=task.external_performance.subjects).text(task.nouns)
        return answer(held, sentence, section=about.sections.get("elsewhere", ""))
    if not found:
        verdict, statement = _unanswered(task, question, about)
        return answer(
            verdict, statement.text(task.nouns), section=about.sections.get(question, "") if verdict else ""
        )
    first, *others = found
    sentence = first.brief.sentence
    if more := sum(each.verdict == "concern" and each.finding.kind != first.finding.kind for each in others):
        sentence = Defaults.more(sentence=sentence, count=more).text()
    figure = first.brief.figure or next(
        (each.brief.figure for each in others if each.verdict == first.verdict), ""
    )
    unready = any(each.verdict == "concern" for each in _speaking(evidence, "calibration"))
    if question == "usefulness" and first.verdict == "no_concern" and unready:
        return answer("note", Defaults.if_mended(sentence=sentence).text(), figure, first.section)
    given = answer(first.verdict, sentence, figure, first.section)
    is_short = (
        question == "size"
        and first.verdict == "too_little_data"
        and first.finding.code != Size.no_signal.code
    )
    return replace(given, word=TOO_FEW) if is_short else given


def _unanswered(task: Task, question: Question, about: Overview) -> tuple[Verdict | None, Statement]:
    if question == "data":
        return "no_concern", Defaults.sound(rows=task.sample.used.sum())
    if question == "elsewhere":
        return None, Defaults.no_new_data()
    if question == "usefulness" and task.family is not LOGISTIC:
        return None, Defaults.counts()
    if question == "predictors" and task.study.task == "validation":
        return None, Defaults.fitted_elsewhere()
    return None, Defaults.not_new() if about.is_untested else Defaults.left_out()


def _conclusion(
    draft: Draft, code: ConclusionCode, evidence: Sequence[Evidence], about: Overview
) -> Conclusion:
    grave = [
        each.brief
        for each in evidence
        if (each.brief.fatal if code == "do_not_use" else each.verdict == "concern")
    ]
    faults = [
        each.fault or draft.said(Conclusions.data_fault())
        for each in grave
        if each.fault or each.question == "data"
    ]
    first, second, *_ = [*dict.fromkeys(faults), "", ""]
    fault = Conclusions.both(first=first, second=second) if second else first
    words, text = {
        "do_not_use": (Conclusions.do_not_use(), Conclusions.because(fault=first)),
        "needs_work": (Conclusions.needs_work(fault=fault), Conclusions.mendable()),
        "too_little_data": (
            (Conclusions.untested(), Conclusions.own_rows())
            if about.is_untested
            else (Conclusions.too_little_data(), Conclusions.undecided())
        ),
        "promising": (Conclusions.promising(), Conclusions.next_elsewhere()),
        "held_up": (Conclusions.held_up(), Conclusions.like_these()),
    }[code]
    return Conclusion(code, draft.said(words), draft.said(text))


def _next_steps(
    task: Task, code: ConclusionCode, evidence: Sequence[Evidence], about: Overview
) -> list[NextStep]:
    steps: dict[str, NextStep] = {}
    for step in _steps(task, code, evidence, about):
        steps.setdefault(step.text, step)
    return list(steps.values())[:_MOST_STEPS]


def _wants_data(evidence: Evidence) -> bool:
    in_doubt = evidence.verdict == "too_little_data" and evidence.brief.question != "elsewhere"
    return in_doubt or evidence.finding.kind == "overfitting"


def _steps(
    task: Task, code: ConclusionCode, evidence: Sequence[Evidence], about: Overview
) -> Iterator[NextStep]:
    pressing = [each for each in evidence if each.verdict != "note" or each.finding.kind == "leakage"]
    if code == "do_not_use":  # then nothing but the cause is worth mending
        pressing = [each for each in pressing if each.brief.fatal or each.brief.question == "data"]
    pressing = [each for each in pressing if each.finding.next_step]
    # Overfitting and every kind of doubt have one cure, and the advice on size says how much of it.
    short = [each for each in pressing if _wants_data(each)]
    cures = sorted(short, key=lambda each: each.brief.question != "size")
    for each in pressing:
        advised = cures[0] if each in short else each
        yield NextStep(advised.finding.next_step, advised.finding.remedy, advised.section)
    if code == "promising":
        yield NextStep(Steps.new_data().text(task.nouns), command="new_data")
    if code == "held_up":
        yield NextStep(Steps.watch().text(task.nouns))
    if (
        code in ("promising", "held_up")
        and "usefulness" in about.sections
        and not task.study.decision.thresholds
    ):
        yield NextStep(Steps.thresholds().text(task.nouns), section=about.sections["usefulness"])
