"""Whether there are enough data to develop a model. The advice follows the criterion that failed."""

from logitcheck.analysis.messages.message import Statement
from logitcheck.analysis.messages.verdicts import Size
from logitcheck.analysis.statistics.sample_size import Requirement

# The size needed is itself estimated. This share of it is what a shrinkage of 0.85 takes in place of 0.9.
NEARLY = 0.63


def development_size(found: Requirement, noun: str, events: int) -> Statement:
    needed, available = found.needed, found.available
    affordable = int(found.parameters * available / needed)
    if not found.has_signal and available >= needed:
        message = Size.no_signal
    elif available >= NEARLY * needed and found.has_signal:
        message = Size.enough if available >= needed else Size.nearly
    elif affordable and available >= found.whatever_the_model:
        message = Size.too_complex
    else:
        message = Size.too_small
    return message(
        needed=needed,
        available=available,
        lacking=max(needed - available, 0),
        parameters=affordable,
        noun=noun,
        events=events,
    )
