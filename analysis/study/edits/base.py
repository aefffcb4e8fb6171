"""What every edit is, the two that only set keys, and the steps that the others share."""

from typing import Any

import msgspec
from msgspec.structs import replace

from logitcheck.analysis.study.choices import Model, Names, Recoding, Study


class Edit(msgspec.Struct, frozen=True, tag=True):
    """A named change to a study. It is plain data, so a finding can carry one and a project can store it."""

    def apply(self, study: Study) -> Study:
        """A validated copy, or msgspec's ValidationError."""
        edited = self.edited(study)
        # Without empty entries, a choice that is made and unmade leaves an equal study.
        columns = {name: recoding for name, recoding in edited.columns.items() if recoding != Recoding()}
        return msgspec.convert(msgspec.to_builtins(replace(edited, columns=columns)), Study)

    def edited(self, study: Study) -> Study:
        raise NotImplementedError


class SetOption(Edit, frozen=True):
    """Sets one key on which no other depends. None restores its default."""

    key: str | tuple[str, ...]  # "splits.repeats", or a tuple where a column's name is one of the steps
    value: Any

    def edited(self, study: Study) -> Study:
        keys = self.value
        for step in reversed(self.key.split(".") if isinstance(self.key, str) else self.key):
            keys = {step: keys}
        return study.changed(keys)


class SetKeys(Edit, frozen=True):
    """Keys as a study file nests them. Projects of format 1 hold their remedies in this form."""

    keys: dict[str, Any]

    def edited(self, study: Study) -> Study:
        return study.changed(self.keys)


def with_model(study: Study, **fields: Any) -> Study:
    return replace(study, model=replace(study.model, **fields))


def with_data(study: Study, **fields: Any) -> Study:
    return replace(study, data=replace(study.data, **fields))


def with_recoding(study: Study, column: str, **fields: Any) -> Study:
    return replace(study, columns=study.columns | {column: replace(study.recoding(column), **fields)})


def with_model_defaults(study: Study, *fields: str) -> Study:
    return with_model(study, **{name: getattr(Model(), name) for name in fields})


def with_member(members: Names, name: str, wanted: bool) -> Names:
    others = tuple(member for member in members if member != name)
    return (*others, name) if wanted else others


def with_entry(table: dict[str, Any], key: str, value: Any) -> dict[str, Any]:
    """None removes the entry."""
    return {name: each for name, each in (table | {key: value}).items() if each is not None}
