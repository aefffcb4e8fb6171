"""Page one: what was predicted, how well, and what to worry about."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from logitcheck.analysis.drafting.chapter import Chapter
from logitcheck.analysis.drafting.draft import Draft, Headline, limits
from logitcheck.analysis.drafting.estimation import estimation_findings
from logitcheck.analysis.formats import capitalised, counted, listed
from logitcheck.analysis.messages.message import Statement
from logitcheck.analysis.messages.verdicts import Ranking, Summary
from logitcheck.analysis.narrative.verdicts import FEWEST_TO_JUDGE
from logitcheck.analysis.results import VERDICT_WORDS, Column, Finding, Section
from logitcheck.analysis.tasks.development import Development, is_regression
from logitcheck.analysis.tasks.task import Task

# These matter only beside their own table.
_DETAILS = {"fewer_hl_groups", "hl_not_available", "dummy_columns"}
_FAULTS = {
    Ranking.no_ability.code: Summary.no_ability,
    Ranking.no_fit.code: Summary.no_ability,
    Ranking.backwards.code: Summary.backwards,
}


def summary(task: Task, drafts: Mapping[Chapter, Draft], left_out: Sequence[Chapter]) -> Section:
    draft, findings = Draft(task.nouns), _findings(task, drafts)
    headlines = [each for part in drafts.values() for each in part.headlines if np.isfinite(each.value.value)]
    headlines = list(
        {(each.key, each.basis): each for each in sorted(headlines, key=lambda it: it.strength)}.values()
    )
    names = list(map(task.sample.name, task.study.model.predictors))
    predictors = listed(names, 8) if 0 < len(listed(names, 8)) < 200 else counted(len(names), "predictor")
    what = Summary.what(
        predictors=predictors, file=task.sample.dataset.origin.name, extent=task.sample.extent
    )
    draft.lead(what, *_how_well(task, headlines, findings))
    if headlines:
        rows = ([capitalised(f"{each.name} {each.basis}"), *each.value] for each in headlines)
        draft.table(
            "headlines", "Headline figures", [Column("Measure"), Column("Value", "fixed3"), *limits()], rows
        )
    draft.blocks += findings
    topics = [chapter.assesses for chapter in left_out if chapter.assesses]
    draft.text(
        Summary.unassessed(topics=[*topics, "whether the sample and its measurements suit the question"])
    )
    return draft.section("summary", "Summary")


def _how_well(task: Task, headlines: list[Headline], findings: list[Finding]) -> Iterator[Statement]:
    faults = [
        _FAULTS[each.code] for each in findings if each.code in _FAULTS and each.kind != "later_ranking"
    ]
    strongest = {each.name: each for each in headlines}
    if task.predictions.fewest < FEWEST_TO_JUDGE:
        yield Summary.too_few()
    elif faults:
        yield faults[0]()
    elif ranking := strongest.get(task.concordance.name):
        yield Summary.ranking(basis=ranking.basis, value=ranking.value.value)
        if slope := strongest.get("calibration slope"):
            yield Summary.slope(value=slope.value.value)


def _findings(task: Task, drafts: Mapping[Chapter, Draft]) -> list[Finding]:
    """Worst first. Where several sections judge one thing, one of them speaks."""
    severity, found = list(VERDICT_WORDS).index, list(task.prepared.findings)
    if isinstance(task, Development) and is_regression(task.study):
        found += [each.finding(task.nouns) for each in estimation_findings(task.regression)]
    found += [each for draft in drafts.values() for each in draft.blocks if isinstance(each, Finding)]
    chosen: dict[str, Finding] = {}
    for finding in found:
        key = (
            finding.kind
            if finding.kind in ("ranking", "sample_size", "difficult_resamples")
            else repr(finding)
        )
        # Riley's criteria overrule the rule of thumb; otherwise the worse verdict stands, or the later.
        if (
            key not in chosen
            or key == "sample_size"
            or severity(finding.verdict) <= severity(chosen[key].verdict)
        ):
            chosen[key] = finding
    return sorted(
        (each for each in chosen.values() if each.kind not in _DETAILS),
        key=lambda each: severity(each.verdict),
    )
