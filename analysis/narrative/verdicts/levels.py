"""Whether a model holds in each subgroup, at each site and over time."""

from logitcheck.analysis.messages.message import Statement
from logitcheck.analysis.messages.verdicts import Levels, Sites, Time
from logitcheck.analysis.narrative.verdicts.calibration import faulty_levels, unsettled_levels
from logitcheck.analysis.statistics.performance import Performance
from logitcheck.analysis.study import edits
from logitcheck.analysis.study.remedy import Remedy
from logitcheck.analysis.tasks.task import Task


def subgroups(task: Task, column: str, found: dict[str, Performance]) -> Statement:
    name, (off, backwards) = task.sample.name(column), faulty_levels(found)
    own_rows = task.study.task == "development"
    is_predictor = own_rows and column in task.study.model.predictors
    if backwards:
        return Levels.backwards(column=name, levels=backwards)
    if off and own_rows and not is_predictor:
        return Levels.lacks(Remedy(f"Add {name}", edits.AddPredictors((column,))), column=name, levels=off)
    if off:
        return (Levels.differs if own_rows else Levels.off)(column=name, levels=off)
    if is_predictor:
        return Levels.in_model(column=name)
    unsettled = unsettled_levels(found)
    return Levels.unsure(column=name, levels=unsettled) if unsettled else Levels.matches(column=name)


def sites(name: str, found: dict[str, Performance]) -> Statement:
    off, backwards = faulty_levels(found)
    if backwards or off:
        return (Sites.backwards if backwards else Sites.off)(column=name, levels=backwards or off)
    unsettled = unsettled_levels(found)
    return Sites.unsure(column=name, levels=unsettled) if unsettled else Sites.hold(column=name)


def over_time(ranking: Statement, agreement: Statement) -> Statement:
    """From the two findings on the later rows."""
    verdicts = {ranking.message.verdict, agreement.message.verdict}
    message = (
        Time.fails if "concern" in verdicts else Time.unsure if "too_little_data" in verdicts else Time.holds
    )
    return message(ranking=ranking, agreement=agreement)
