"""Edits of the predictors and of the terms made from them. No term is made from any other column."""

from logitcheck.analysis.study.choices import Names, Study
from logitcheck.analysis.study.columns import role_of
from logitcheck.analysis.study.edits.base import Edit, with_entry, with_member, with_model


class AddPredictors(Edit, frozen=True):
    """A column that has a role keeps it, and is not added."""

    names: Names

    def edited(self, study: Study) -> Study:
        free = [name for name in self.names if not role_of(study.model, name)]
        return with_model(study, predictors=tuple(dict.fromkeys([*study.model.predictors, *free])))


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
            known_beforehand=rest(model.known_beforehand),
            added_value=rest(model.added_value),
            interactions=tuple(term for term in model.interactions if rest(term) == term),
            groups={group: rest(members) for group, members in model.groups.items() if rest(members)},
            splines={name: knots for name, knots in model.splines.items() if name not in self.names},
        )


class SetSpline(Edit, frozen=True):
    column: str
    knots: int | None  # None is a straight line

    def edited(self, study: Study) -> Study:
        knots = self.knots if self.column in study.model.predictors else None
        return with_model(study, splines=with_entry(study.model.splines, self.column, knots))


class AddInteraction(Edit, frozen=True):
    members: Names

    def edited(self, study: Study) -> Study:
        present = study.model.interactions
        if set(self.members) in map(set, present) or _predictors_among(self.members, study) != self.members:
            return study
        return with_model(study, interactions=(*present, self.members))


class RemoveInteraction(Edit, frozen=True):
    members: Names

    def edited(self, study: Study) -> Study:
        others = tuple(term for term in study.model.interactions if set(term) != set(self.members))
        return with_model(study, interactions=others)


class GroupPredictors(Edit, frozen=True):
    name: str
    members: Names  # none dissolves the group

    def edited(self, study: Study) -> Study:
        members = _predictors_among(self.members, study)
        return with_model(study, groups=with_entry(study.model.groups, self.name, members or None))


class SetAddedValue(Edit, frozen=True):
    """The block whose worth beyond the other predictors is tested. Its columns become predictors."""

    names: Names  # none ends the test

    def edited(self, study: Study) -> Study:
        study = AddPredictors(self.names).edited(study)
        return with_model(study, added_value=_predictors_among(self.names, study))


class PinPredictor(Edit, frozen=True):
    """Selection never removes a pinned predictor."""

    column: str
    pinned: bool

    def edited(self, study: Study) -> Study:
        wanted = self.pinned and self.column in study.model.predictors
        return with_model(study, pinned=with_member(study.model.pinned, self.column, wanted))


def _predictors_among(names: Names, study: Study) -> Names:
    return tuple(name for name in names if name in study.model.predictors)


class ConfirmKnownBeforehand(Edit, frozen=True):
    """Says that a predictor is known when the prediction is made, however well it foretells the outcome."""

    column: str
    known: bool = True

    def edited(self, study: Study) -> Study:
        others = tuple(name for name in study.model.known_beforehand if name != self.column)
        confirmed = self.known and self.column in study.model.predictors
        return with_model(study, known_beforehand=(*others, self.column) if confirmed else others)
