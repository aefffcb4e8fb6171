"""Page one: what was predicted, how well, and what to worry about."""

from logitcheck.analysis.results import VERDICT_WORDS, Finding, Section
from logitcheck.analysis.sections.context import Context
from logitcheck.analysis.sections.draft import Draft


def summary(context: Context, sections: list[Section]) -> Section:
    draft = Draft()
    draft.lead(context.prepared.sentence + ".")
    found = [*context.prepared.findings, *(finding for section in sections for finding in section.findings)]
    for finding in sorted(
        {each.text: each for each in found}.values(), key=lambda each: list(VERDICT_WORDS).index(each.verdict)
    ):
        draft.blocks.append(finding)
    return draft.section("summary", "Summary")
