"""From all the findings to seven answers, one conclusion and the next steps. It reads codes, never words."""

from collections.abc import Sequence
from dataclasses import dataclass

from logitcheck.analysis.results import VERDICT_WORDS, Brief, ConclusionCode, Finding, Question, Verdict

SEVEN: tuple[Question, ...] = (
    "data",
    "size",
    "predictors",
    "ranking",
    "calibration",
    "usefulness",
    "elsewhere",
)
# Doubt about these keeps a model from passing. Doubt about the others is shown, and decides nothing.
_MUST_BE_SETTLED: tuple[Question, ...] = ("size", "ranking", "calibration")
_OF_THE_MODEL: tuple[Question, ...] = ("ranking", "calibration", "usefulness")
# Within one verdict, what causes the others comes first.
_PRECEDENCE: tuple[Question, ...] = (
    "data",
    "calibration",
    "ranking",
    "elsewhere",
    "usefulness",
    "size",
    "predictors",
    "added_value",
)


@dataclass(frozen=True)
class Evidence:
    """A finding that page one takes into account."""

    finding: Finding
    brief: Brief
    section: str  # empty if its section was left out

    @property
    def verdict(self) -> Verdict:
        return self.finding.verdict

    @property
    def weight(self) -> tuple[bool, int, bool, int, bool]:
        """Least for the gravest."""
        brief, severity = self.brief, list(VERDICT_WORDS).index(self.verdict)
        topic = _PRECEDENCE.index(brief.question)
        # A pattern found in an overfitted model is the lesser worry.
        return not brief.fatal, severity, not brief.on_new_data, topic, self.finding.kind == "lack_of_fit"


def weighed(findings: Sequence[tuple[Finding, str]]) -> list[Evidence]:
    """Gravest first. A concern that answers no other question is one about the data."""
    evidence = [
        Evidence(finding, finding.brief or Brief("data", finding.text), section)
        for finding, section in findings
        if finding.brief or finding.verdict == "concern"
    ]
    return sorted(
        (each for each in evidence if not _is_outranked(each, evidence)), key=lambda each: each.weight
    )


def _is_outranked(own: Evidence, evidence: list[Evidence]) -> bool:
    """New data speak for a question, unless they are too few to answer a concern from development."""
    new = [each for each in evidence if each.brief.on_new_data and each.brief.question == own.brief.question]
    # New data are judged as a whole, which says nothing of a subgroup.
    if own.brief.on_new_data or not new or own.finding.kind == "subgroups":
        return False
    return own.verdict != "concern" or any(each.verdict != "too_little_data" for each in new)


def held_elsewhere(evidence: Sequence[Evidence]) -> Verdict | None:
    """What new data say of the model as a whole; None if there are none."""
    new = [each for each in evidence if each.brief.on_new_data and each.brief.question != "elsewhere"]
    if any(each.verdict == "concern" for each in new if each.brief.question in _OF_THE_MODEL):
        return "concern"
    return None if not new else "too_little_data" if _is_unsettled(new) else "no_concern"


def concluded(evidence: Sequence[Evidence]) -> ConclusionCode:
    if any(each.brief.fatal for each in evidence):
        return "do_not_use"
    if any(each.verdict == "concern" for each in evidence):
        return "needs_work"
    if _is_unsettled(evidence) or not any(each.brief.question == "ranking" for each in evidence):
        return "too_little_data"
    return "held_up" if held_elsewhere(evidence) else "promising"


def _is_unsettled(evidence: Sequence[Evidence]) -> bool:
    return any(
        each.verdict == "too_little_data" and each.brief.question in _MUST_BE_SETTLED for each in evidence
    )
