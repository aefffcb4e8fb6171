"""Every way in which a study changes. An edit leaves no choice pointing at nothing."""

from logitcheck.analysis.study.edits.base import Edit, SetKeys, SetOption
from logitcheck.analysis.study.edits.columns import DeclareMissing, MergeLevels
from logitcheck.analysis.study.edits.predictors import (
    AddInteraction,
    GroupPredictors,
    RemovePredictors,
    SetSpline,
)
from logitcheck.analysis.study.edits.rows import KeepRows, OmitRow, ShareConditions

__all__ = [
    "AddInteraction",
    "DeclareMissing",
    "Edit",
    "GroupPredictors",
    "KeepRows",
    "MergeLevels",
    "OmitRow",
    "RemovePredictors",
    "SetKeys",
    "SetOption",
    "SetSpline",
    "ShareConditions",
]
