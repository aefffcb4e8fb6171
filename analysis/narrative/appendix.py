"""What a paper needs: the methods as this study used them, their sources, and the means to rerun it."""

import platform
from collections.abc import Iterator, Mapping
from importlib.metadata import version

from logitcheck.analysis.data.dataset import Dataset
from logitcheck.analysis.design.recode import described
from logitcheck.analysis.drafting.draft import Draft
from logitcheck.analysis.drafting.references import Reference
from logitcheck.analysis.formats import counted, label, listed
from logitcheck.analysis.narrative.tripod import tripod
from logitcheck.analysis.results import Column, Section, Text
from logitcheck.analysis.saving.study_file import study_text
from logitcheck.analysis.saving.study_paths import without_folders
from logitcheck.analysis.study.choices import SectionId
from logitcheck.analysis.tasks.task import Context

_LIBRARIES = ("numpy", "scipy", "pandas", "statsmodels")


def appendix(context: Context, drafts: Mapping[SectionId, Draft]) -> Section:
    opening = Draft()
    _data(context, opening)
    (_existing if context.study.existing else _model)(context, opening)
    references: dict[Reference, int] = {}
    sentences = []
    for sentence, sources in (method for each in (opening, *drafts.values()) for method in each.methods):
        numbers = [str(references.setdefault(source, len(references) + 1)) for source in sources]
        sentences.append(f"{sentence[:-1]} [{', '.join(numbers)}]." if numbers else sentence)
    sentences.append(f"Analyses used Logitcheck {version('logitcheck')}.")
    references[Reference.TRIPOD] = len(references) + 1
    draft = Draft([Text("Methods", "heading"), Text(" ".join(sentences)), Text("References", "heading")])
    draft.text("\n".join(f"[{number}] {source.value}" for source, number in references.items()))
    tripod(draft, drafts.keys(), references[Reference.TRIPOD])
    draft.table(
        "provenance",
        "What is needed to rerun this study",
        [Column("Item"), Column("Value")],
        _provenance(context, drafts),
    )
    draft.blocks.append(Text("The study file", "heading"))
    draft.blocks.append(
        Text(study_text(without_folders(context.study).changed({"title": None, "report": None})), "equation")
    )
    return draft.section("appendix", "Appendix")


def _data(context: Context, draft: Draft) -> None:
    sample, data = context.sample, context.study.data
    text = f"The data were {counted(len(sample.used), 'row')} from {sample.dataset.origin.name}"
    if data.link and sample.dataset.linked:
        text += f", linked on {data.link.key} to {sample.dataset.linked.origin.name}"
    draft.method(f"{text}.")
    if data.keep:
        draft.method(f"Rows were kept where {listed(map(described, data.keep), 20)}.")
    if data.omit_rows:
        draft.method(f"The analyst left out {counted(len(data.omit_rows), 'row')} by number.")
    if incomplete := int(sample.columns.isna()[sample.eligible].any(axis=1).sum()):
        draft.method(f"Only complete rows were analysed, which left out {incomplete:,}; nothing was imputed.")
    if empty := int((sample.eligible & ~sample.used).sum()) - incomplete:
        draft.method(f"Rows with no exposure, trials or weight were left out ({empty:,}).")
    if context.study.model.rate:
        draft.method("Each rate was multiplied by its exposure to give a count.")


def _existing(context: Context, draft: Draft) -> None:
    existing = context.study.existing
    assert existing
    source = (
        "a saved model file"
        if existing.file
        else "typed coefficients"
        if existing.coefficients
        else f"the column {existing.predictions}"
    )
    draft.method(f"Predictions of {context.sample.target} came from {source}; no model was fitted.")
    _clustering(context, draft)


def _model(context: Context, draft: Draft) -> None:
    sample, model, formula = context.sample, context.study.model, context.prepared.design.formula
    shape = f" out of {sample.name(model.trials)}" if model.trials else ""
    if model.exposure:
        shape += f", with the logarithm of {sample.name(model.exposure)} as an offset"
    if model.weights:
        shape += f", with {sample.name(model.weights)} as frequency weights"
    estimator = "Firth’s penalised likelihood" if context.fit.firth else "maximum likelihood"
    reason = ", because the data were separated" * bool(context.fit.separation)
    sources = (Reference.FIRTH, Reference.HEINZE) if context.fit.firth else ()
    draft.method(
        f"A {context.family.name} regression of {sample.target}{shape} was fitted by {estimator}{reason}.",
        *sources,
    )
    draft.method(
        f"The {'candidate ' * bool(context.backward)}terms were"
        f" {listed(map(formula.title, formula.terms), 30)}."
    )
    for name, variable in formula.variables.items():
        recoding = context.study.recoding(name)
        changes = [
            "log-transformed" * variable.log,
            f"cut at {label(recoding.cut)}" if recoding.cut is not None else "",
            "reduced by merging levels" * bool(recoding.merge),
            f"modelled as a restricted cubic spline with {len(variable.knots)} knots" * bool(variable.knots),
        ]
        if any(changes):
            draft.method(f"The predictor {variable.name} was {listed(filter(None, changes))}.")
    if context.backward:
        rule = (
            "AIC"
            if model.selection_p is None
            else f"likelihood-ratio p-values above {label(model.selection_p)}"
        )
        pinned = f", always keeping {listed(map(sample.name, model.pinned), 30)}" * bool(model.pinned)
        draft.method(f"Terms were removed by backward selection on {rule}{pinned}.")
    if context.inference.overdispersed and not context.inference.clustered:
        draft.method(
            "As the counts were overdispersed, intervals and score tests used a sandwich variance, with each"
            " count’s variance fitted as aμ + bμ²."
        )
    _clustering(context, draft)


def _clustering(context: Context, draft: Draft) -> None:
    if context.sample.outcome.cluster is not None:
        subject = context.study.model.subject
        by = context.sample.name(subject) if subject else "row of the file"
        draft.method(f"Intervals and tests are robust to clustering by {by}.")


def _provenance(context: Context, drafts: Mapping[SectionId, Draft]) -> Iterator[tuple[str, str]]:
    datasets: list[Dataset] = [context.sample.dataset]
    if "external" in drafts and not context.study.existing:
        datasets.append(context.external.sample.dataset)
    for dataset in datasets:
        for origin in [dataset.origin, *([dataset.linked.origin] if dataset.linked else [])]:
            yield f"SHA-256 of {origin.name}", origin.sha256
    yield "Seed", str(context.study.seed)
    libraries = ", ".join(f"{name} {version(name)}" for name in _LIBRARIES)
    yield "Versions", f"Logitcheck {version('logitcheck')}, Python {platform.python_version()}, {libraries}"
