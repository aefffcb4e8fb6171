"""Every way in which a study changes. An edit leaves no choice pointing at nothing."""

from logitcheck.analysis.study.edits.base import Edit, SetKeys, SetOption
from logitcheck.analysis.study.edits.columns import (
    CutInTwo,
    DeclareMissing,
    ForgetColumns,
    MergeLevels,
    OrderLevels,
    ResetColumn,
    TreatAs,
)
from logitcheck.analysis.study.edits.files import (
    ChooseTable,
    LinkFile,
    RemoveNewData,
    UnlinkFile,
    UseNewData,
    UseProposedReading,
)
from logitcheck.analysis.study.edits.matching import MatchColumn, MatchLevel
from logitcheck.analysis.study.edits.outcome import AssignRole, SetFamily, SetRate
from logitcheck.analysis.study.edits.predictors import (
    AddInteraction,
    AddPredictors,
    ConfirmKnownBeforehand,
    GroupPredictors,
    PinPredictor,
    RemoveInteraction,
    RemovePredictors,
    SetAddedValue,
    SetSpline,
)
from logitcheck.analysis.study.edits.rows import KeepRows, OmitRow, RemoveCondition, ShareConditions
from logitcheck.analysis.study.edits.task import DevelopModel, ReplaceExisting, SetCoefficients, ValidateModel

__all__ = [
    "AddInteraction",
    "AddPredictors",
    "AssignRole",
    "ChooseTable",
    "ConfirmKnownBeforehand",
    "CutInTwo",
    "DeclareMissing",
    "DevelopModel",
    "Edit",
    "ForgetColumns",
    "GroupPredictors",
    "KeepRows",
    "LinkFile",
    "MatchColumn",
    "MatchLevel",
    "MergeLevels",
    "OmitRow",
    "OrderLevels",
    "PinPredictor",
    "RemoveCondition",
    "RemoveInteraction",
    "RemoveNewData",
    "RemovePredictors",
    "ReplaceExisting",
    "ResetColumn",
    "SetAddedValue",
    "SetCoefficients",
    "SetFamily",
    "SetKeys",
    "SetOption",
    "SetRate",
    "SetSpline",
    "ShareConditions",
    "TreatAs",
    "UnlinkFile",
    "UseNewData",
    "UseProposedReading",
    "ValidateModel",
]
