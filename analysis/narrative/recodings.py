"""Every change between a file's cells and a model's columns. None is told by anyone's own value."""

from collections.abc import Iterator, Mapping, Sequence

from logitcheck.analysis.data.dataset import Dataset, type_of
from logitcheck.analysis.design.formula import Formula, Variable
from logitcheck.analysis.design.recode import recoded
from logitcheck.analysis.design.sample import Sample
from logitcheck.analysis.formats import label
from logitcheck.analysis.messages.checks import Applying
from logitcheck.analysis.messages.message import Statement
from logitcheck.analysis.messages.methods import DataMethods, Recodings
from logitcheck.analysis.messages.reading import Cleaning, Quotes
from logitcheck.analysis.scoring.applied import Applied
from logitcheck.analysis.scoring.matching import proposed_column
from logitcheck.analysis.scoring.saved import SavedModel
from logitcheck.analysis.study.choices import Label, Matching, Recoding

# By the kind of the reader's notice. The notice itself quotes cells, so it is not repeated.
_CLEANINGS = {
    Cleaning.error_cells.kind: Recodings.errors,
    Cleaning.missing_markers.kind: Recodings.markers,
    Cleaning.text_in_number_column.kind: Recodings.stray_text,
    Cleaning.text_in_date_column.kind: Recodings.stray_text,
    Cleaning.not_finite.kind: Recodings.infinite,
    Cleaning.labels_merged.kind: Recodings.spellings,
    Cleaning.unit_removed.kind: Recodings.sign,
    Cleaning.mixed_decimal_marks.kind: Recodings.marks,
    Cleaning.ambiguous_number.kind: Recodings.doubtful_mark,
}


def cleanings(sample: Sample, missing: Mapping[str, Sequence[Label]]) -> Iterator[Statement]:
    """`missing` holds the codes that the study declares, by this file's columns."""
    conditions = [condition.column for condition in sample.study.data.keep]
    for name in dict.fromkeys([*_columns(sample), *conditions]):
        changes = list(_by_reader(sample.dataset, name))
        if codes := missing.get(name):
            changes.append(Recodings.declared(codes=[f"“{label(code)}”" for code in codes], count=len(codes)))
        if changes:
            yield Recodings.cleaned(column=sample.name(name), changes=changes)


def recodings(sample: Sample, variables: Mapping[str, Variable]) -> Iterator[Statement]:
    for name in _columns(sample):
        in_model = name in sample.columns
        column = sample.columns[name] if in_model else recoded(sample.dataset, sample.study, name)
        before, after = type_of(sample.dataset.column(name)), type_of(column)
        recoding = sample.study.recoding(name) if after == "category" else Recoding()
        changes = []
        if before == "category" and (after == "number" or recoding.cut is not None):
            changes.append(Recodings.as_number())
        elif before != after and recoding.cut is None:
            changes.append(Recodings.as_category())
        changes += _transformations(recoding, variables.get(name, Variable(name)))
        if changes:
            yield Recodings.recoded(column=sample.name(name), changes=changes)


def saved_recodings(saved: SavedModel) -> Iterator[Statement]:
    for name, variable in saved.formula.variables.items():
        if changes := list(_transformations(saved.recodings.get(name, Recoding()), variable)):
            yield Recodings.in_model(column=variable.name, changes=changes)


def reference_levels(formula: Formula) -> Iterator[Statement]:
    categories = [variable for variable in formula.variables.values() if variable.levels]
    if levels := [f"{each.name} = {each.levels[each.reference]}" for each in categories]:
        yield Recodings.references(levels=levels, count=len(levels))


def matches(dataset: Dataset, match: Matching, names: list[str]) -> Iterator[Statement]:
    """`names` are the model's columns."""
    found = {name: proposed_column(dataset, match, name) for name in names}
    renamed = {ours: theirs for ours, theirs in found.items() if theirs not in (None, ours)}
    if pairs := [Recodings.column_pair(ours=ours, theirs=theirs) for ours, theirs in renamed.items()]:
        yield Recodings.columns_matched(pairs=pairs)
    for name in names:
        levels = match.levels.get(name, {})
        if pairs := [Recodings.level_pair(ours=ours, theirs=theirs) for theirs, ours in levels.items()]:
            yield Recodings.levels_matched(column=name, pairs=pairs)


def saved_matches(applied: Applied, match: Matching, roles: list[str]) -> Iterator[Statement]:
    assert applied.saved
    variables = applied.saved.formula.variables
    yield from matches(applied.sample.dataset, match, [*roles, *variables])
    if any(variable.levels for variable in variables.values()):
        yield Recodings.by_name()
    if unseen := [finding for finding in applied.findings if finding.code == Applying.unseen_level.code]:
        yield DataMethods.unseen(columns=[finding.values["column"] for finding in unseen])


def _columns(sample: Sample) -> list[str]:
    study = sample.study
    grouping = [study.subgroups.column, study.cross_validation.site, study.cross_validation.date]
    present = [name for name in grouping if name and name in sample.dataset.frame]
    return list(dict.fromkeys([*sample.columns, *present]))


def _by_reader(dataset: Dataset, name: str) -> Iterator[Statement]:
    for finding in (notice.finding for notice in dataset.notices if name in notice.columns):
        if finding.code == Cleaning.missing_by_file.code:
            yield Recodings.declared_by_file(codes=Quotes(*finding.values["codes"]))
        elif finding.kind in _CLEANINGS:
            yield _CLEANINGS[finding.kind]()


def _transformations(recoding: Recoding, variable: Variable) -> Iterator[Statement]:
    if recoding.cut is not None:
        yield Recodings.cut(cut=recoding.cut)
    if recoding.merge:
        merges = [
            Recodings.merge(levels=[f"“{label(old)}”" for old in olds], level=new)
            for new, olds in recoding.merge.items()
        ]
        yield Recodings.merged(merges=merges)
    if variable.log:
        yield Recodings.logarithm()
    elif variable.per != 1:
        yield Recodings.step(per=variable.per)
    if variable.knots:
        yield Recodings.spline(knots=len(variable.knots))
