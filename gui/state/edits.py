"""Patches that touch several keys of a study at once, so that no choice is left pointing at nothing."""

from collections.abc import Container, Iterable, Sequence

import msgspec

from logitcheck.analysis.drafting.catalogue import SECTIONS, chosen
from logitcheck.analysis.formats import label
from logitcheck.analysis.study.choices import Existing, Model, SectionId, Study
from logitcheck.gui.state.editor import Patch

ROLES = ("outcome", "trials", "weights", "exposure", "subject")
# Columns that a study names outside its model.
_OTHER_COLUMNS = [
    ("cross_validation", "site"),
    ("cross_validation", "date"),
    ("subgroups", "column"),
    ("existing", "predictions"),
    ("existing", "compare"),
]


def toggled(members: Sequence[str], name: str, wanted: bool) -> list[str]:
    others = [member for member in members if member != name]
    return [*others, name] if wanted else others


def role_of(model: Model, name: str) -> str | None:
    return next((role for role in ROLES if getattr(model, role) == name), None)


def can_recode(study: Study, name: str) -> bool:
    """A model made elsewhere takes its predictors as they are in the file."""
    return not study.existing or name in (study.model.outcome, study.subgroups.column)


def with_section(study: Study, section: SectionId, wanted: bool) -> Patch:
    now = toggled(chosen(study), section, wanted)
    sections = [each for each in SECTIONS if each in now]
    return {"sections": None if sections == chosen(study.changed({"sections": None})) else sections}


def with_task(existing: Existing | None) -> Patch:
    """Each task has its own standard sections."""
    return {"existing": msgspec.to_builtins(existing), "sections": None}


def with_role(model: Model, role: str, name: str | None) -> Patch:
    """A column has one role, so it gives up the one it had."""
    if name == getattr(model, role):
        return {}
    patch: Patch = model.without(name)["model"] if name else {}
    if name and (former := role_of(model, name)):
        patch[former] = None
    patch[role] = name
    if "outcome" in patch or (role == "trials" and name):
        patch["event"] = None
    if "trials" in patch and not patch["trials"]:
        patch["related_trials"] = None
    if "exposure" in patch and not patch["exposure"]:
        patch |= {"rate": None, "rate_per": None}
    return {"model": patch}


def with_family(family: str) -> Patch:
    """Each family drops the choices that only the other has."""
    logistic = ("event", "trials", "related_trials", "estimator")
    others = logistic if family == "poisson" else ("exposure", "rate", "rate_per")
    return {"model": {"family": family, **dict.fromkeys(others)}}


def with_predictors(model: Model, names: Iterable[str]) -> Patch:
    free = [name for name in names if not role_of(model, name)]
    return {"model": {"predictors": list(dict.fromkeys([*model.predictors, *free]))}}


def with_levels(study: Study, name: str, recoding: Patch, renamed: dict[str, str] | None = None) -> Patch:
    """A recoding that changes a column's levels. Event and reference follow a renaming, or else are reset."""

    def followed(level: str | float | None) -> str | None:
        return None if renamed is None or level is None else renamed.get(label(level), label(level))

    model: Patch = {"reference": {name: followed(study.model.reference.get(name))}}
    if name == study.model.outcome:
        model["event"] = followed(study.model.event)
    return {"columns": {name: {"order": None} | recoding}, "model": model}


def with_merge(study: Study, name: str, levels: list[str], new: str, present: list[str]) -> Patch:
    """Some of the present levels under a new name. A level that already has that name joins them."""
    recoding = study.recoding(name)
    renamed = {level: new for level in present if level in levels or level == new}
    # A merge lists the file's own levels, so earlier merges are opened up.
    members = [label(old) for level in renamed for old in recoding.merge.get(level, [level])]
    order = list(dict.fromkeys(renamed.get(level, level) for level in present))
    change = {"merge": dict.fromkeys(renamed) | {new: members}, "order": order if recoding.order else None}
    return with_levels(study, name, change, renamed)


def with_treatment(study: Study, name: str, treatment: str) -> Patch:
    """Treatment is "categorical", "numeric", "cut", or anything else for the column as it was read."""
    patch = with_levels(study, name, dict.fromkeys(["cut", "merge", "log", "per"]))
    for key in ("categorical", "numeric"):
        patch["model"][key] = toggled(getattr(study.model, key), name, treatment == key)
    patch["model"]["splines"] = {name: None}
    return patch


def absent(study: Study, present: Container[str]) -> list[str]:
    """The columns that a study names and the data lack."""
    model, data = study.model, study.data
    names = [getattr(model, role) for role in ROLES]
    names += [*model.predictors, *model.categorical, *model.numeric, *model.reference, *study.columns]
    names += [*data.missing, *(condition.column for condition in data.keep)]
    names += [getattr(getattr(study, section), key, None) for section, key in _OTHER_COLUMNS]
    names += study.existing.match.columns.values() if study.existing else []
    return [name for name in dict.fromkeys(names) if name and name not in present]


def forgetting(study: Study, names: Sequence[str]) -> Patch:
    """Removes every mention of these columns."""
    model = study.model
    patch = model.without(*names)
    patch["model"] |= {role: None for role in ROLES if getattr(model, role) in names}
    patch["model"] |= {
        key: [name for name in getattr(model, key) if name not in names] for key in ("categorical", "numeric")
    }
    patch["model"]["reference"] = dict.fromkeys(names)
    if model.outcome in names:
        patch["model"]["event"] = None
    for section, key in _OTHER_COLUMNS:
        if getattr(getattr(study, section), key, None) in names:
            patch.setdefault(section, {})[key] = None
    if study.existing:
        unmatched = {ours: None for ours, own in study.existing.match.columns.items() if own in names}
        patch.setdefault("existing", {})["match"] = {"columns": unmatched, "levels": unmatched}
    keep = [condition for condition in study.data.keep if condition.column not in names]
    return patch | {"columns": dict.fromkeys(names), "data": {"missing": dict.fromkeys(names), "keep": keep}}
