"""Edits of how one column is read and recoded."""

from logitcheck.analysis.formats import label
from logitcheck.analysis.study.choices import Label, Names, Study
from logitcheck.analysis.study.edits.base import Edit, with_data, with_model, with_recoding


class DeclareMissing(Edit, frozen=True):
    """Adds to the codes that mean missing."""

    column: str
    codes: tuple[Label, ...]

    def edited(self, study: Study) -> Study:
        codes = dict.fromkeys([*study.data.missing.get(self.column, ()), *self.codes])
        return with_data(study, missing=study.data.missing | {self.column: tuple(codes)})


class MergeLevels(Edit, frozen=True):
    """Puts present levels under new names. A level that already has such a name joins them."""

    column: str
    merges: dict[str, Names]

    def edited(self, study: Study) -> Study:
        recoding, model = study.recoding(self.column), study.model
        renamed = {new: new for new in self.merges if new in recoding.merge}
        renamed |= {level: new for new, levels in self.merges.items() for level in levels}

        def followed(level: Label) -> Label:
            return renamed.get(label(level), level)

        merge = {level: members for level, members in recoding.merge.items() if level not in renamed}
        for level, new in renamed.items():
            # A merge lists the file's own levels, so earlier merges are opened up.
            merge[new] = (*merge.get(new, ()), *recoding.merge.get(level, [level]))
        order = tuple(dict.fromkeys(map(followed, recoding.order)))
        study = with_recoding(study, self.column, merge=merge, order=order)
        if self.column in model.reference:
            reference = followed(model.reference[self.column])
            study = with_model(study, reference=model.reference | {self.column: reference})
        if self.column == model.outcome and model.event is not None:
            study = with_model(study, event=followed(model.event))
        return study
