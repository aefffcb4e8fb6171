"""Which columns a study uses, and in what way."""

from collections.abc import Container
from typing import Any, Literal, get_args

from msgspec.structs import replace

from logitcheck.analysis.study.choices import Condition, Matching, Model, Study

Role = Literal["outcome", "trials", "weights", "exposure", "subject"]
ROLES: tuple[Role, ...] = get_args(Role)

# Every key that names columns of the data: one name, a list of names or conditions, or a table keyed by name.
# Interactions, splines and groups name only predictors, so they need no line here.
_KEYS = (
    *(f"model.{role}" for role in ROLES),
    "model.predictors",
    "model.categorical",
    "model.numeric",
    "model.reference",
    "columns",
    "data.missing",
    "data.keep",
    "cross_validation.site",
    "cross_validation.date",
    "subgroups.column",
    "existing.predictions",
    "existing.compare",
)


def used_columns(study: Study) -> list[str]:
    """Every column of the data that the study names, once each."""
    names = [name for key in _KEYS for name in _names_in(_value(study, key))]
    if study.existing:
        names += study.existing.match.columns.values()
    return list(dict.fromkeys(names))


def absent_columns(study: Study, present: Container[str]) -> list[str]:
    """The columns that the study names and the data lack."""
    return [name for name in used_columns(study) if name not in present]


def role_of(model: Model, column: str) -> Role | None:
    return next((role for role in ROLES if getattr(model, role) == column), None)


def treated_as(study: Study, column: str) -> Literal["as_read", "categorical", "numeric", "cut"]:
    if study.recoding(column).cut is not None:
        return "cut"
    if column in study.model.categorical:
        return "categorical"
    return "numeric" if column in study.model.numeric else "as_read"


def without_columns(study: Study, names: Container[str]) -> Study:
    """Takes these names out of every key that `used_columns` reads. ForgetColumns sees to the rest."""
    for key in _KEYS:
        value = _value(study, key)
        if any(name in names for name in _names_in(value)):
            study = _replaced(study, key.split("."), _without(value, names))
    if study.existing:
        match = study.existing.match
        lost = [ours for ours, theirs in match.columns.items() if theirs in names]
        match = Matching(columns=_without(match.columns, lost), levels=_without(match.levels, lost))
        study = _replaced(study, ["existing", "match"], match)
    return study


def _value(group: Any, key: str) -> Any:
    for name in key.split("."):
        group = getattr(group, name, None)  # `existing` may be None
    return group


def _replaced(group: Any, path: list[str], value: Any) -> Any:
    """None restores the default."""
    name, *rest = path
    if rest:
        value = _replaced(getattr(group, name), rest, value)
    return replace(group, **{name: getattr(type(group)(), name) if value is None else value})


def _name(item: str | Condition) -> str:
    return item.column if isinstance(item, Condition) else item


def _names_in(value: Any) -> list[str]:
    if not value:
        return []
    return [value] if isinstance(value, str) else [_name(item) for item in value]


def _without(value: Any, names: Container[str]) -> Any:
    if isinstance(value, str):
        return None
    if isinstance(value, dict):
        return {name: each for name, each in value.items() if name not in names}
    return tuple(item for item in value if _name(item) not in names)
