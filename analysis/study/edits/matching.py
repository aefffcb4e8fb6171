"""Edits of how a file's columns and levels are matched to a model's."""

from typing import Literal

from msgspec.structs import replace

from logitcheck.analysis.study.choices import Matching, Study
from logitcheck.analysis.study.edits.base import Edit, with_entry

MatchOwner = Literal["external", "existing"]  # the key of the study that holds the match


class MatchColumn(Edit, frozen=True):
    """The levels that were matched belonged to the file's former column, so they go."""

    owner: MatchOwner
    column: str  # the model's
    file_column: str | None

    def edited(self, study: Study) -> Study:
        if not (owner := getattr(study, self.owner)):
            return study
        match = Matching(
            columns=with_entry(owner.match.columns, self.column, self.file_column),
            levels=with_entry(owner.match.levels, self.column, None),
        )
        return replace(study, **{self.owner: replace(owner, match=match)})


class MatchLevel(Edit, frozen=True):
    owner: MatchOwner
    column: str  # the model's
    file_level: str
    level: str  # the model's; empty for one that it does not know

    def edited(self, study: Study) -> Study:
        if not (owner := getattr(study, self.owner)):
            return study
        levels = owner.match.levels.get(self.column, {}) | {self.file_level: self.level}
        match = replace(owner.match, levels=owner.match.levels | {self.column: levels})
        return replace(study, **{self.owner: replace(owner, match=match)})
