from logitcheck.analysis.results import Section
from logitcheck.analysis.sections.context import Context
from logitcheck.analysis.sections.draft import Draft


def appendix(context: Context, drafts: dict[str, Draft]) -> Section:
    draft = Draft()
    draft.text(" ".join(text for each in drafts.values() for text in each.methods))
    return draft.section("appendix", "Appendix")
