"""Edits of the predictors and of the terms made from them."""

from logitcheck.analysis.study.choices import Names, Study
from logitcheck.analysis.study.edits.base import Edit, with_model


class RemovePredictors(Edit, frozen=True):
    """With whatever relies on them."""

    names: Names

    def edited(self, study: Study) -> Study:
        model = study.model

        def rest(members: Names) -> Names:
            return tuple(member for member in members if member not in self.names)

        return with_model(
            study,
            predictors=rest(model.predictors),
            pinned=rest(model.pinned),
            added_value=rest(model.added_value),
            interactions=tuple(term for term in model.interactions if rest(term) == term),
            groups={group: rest(members) for group, members in model.groups.items() if rest(members)},
            splines={name: knots for name, knots in model.splines.items() if name not in self.names},
        )


class SetSpline(Edit, frozen=True):
    column: str
    knots: int | None  # None is a straight line

    def edited(self, study: Study) -> Study:
        splines = study.model.splines | {self.column: self.knots}
        return with_model(study, splines={name: knots for name, knots in splines.items() if knots})


class AddInteraction(Edit, frozen=True):
    members: Names

    def edited(self, study: Study) -> Study:
        present = study.model.interactions
        if set(self.members) in map(set, present):
            return study
        return with_model(study, interactions=(*present, self.members))


class GroupPredictors(Edit, frozen=True):
    name: str
    members: Names  # none dissolves the group

    def edited(self, study: Study) -> Study:
        groups = study.model.groups | {self.name: self.members}
        return with_model(study, groups={name: members for name, members in groups.items() if members})
