"""Whether there are enough data to develop a model. The advice follows the criterion that failed."""

from logitcheck.analysis.messages.message import Statement
from logitcheck.analysis.messages.verdicts import Size
from logitcheck.analysis.statistics.sample_size import Requirement

# The size needed is itself estimated. This share of it is what a shrinkage of 0.85 takes in place of 0.9.
NEARLY = 0.63


def development_size(found: Requirement, noun: str) -> Statement:
    needed, available, least = found.needed, found.available, found.whatever_the_model
    affordable = int(found.parameters * max(available, least) / needed)
    if not found.has_signal and available >= needed:
        message = Size.no_signal
    elif found.has_signal and available >= NEARLY * needed:
        message = Size.enough if available >= needed else Size.nearly
    elif 0 < affordable < found.parameters:
        message = Size.too_complex if available >= least else Size.too_complex_and_small
    else:
        message = Size.too_small
    lacking, at_least = max(needed - available, 0), max(least - available, 0)
    return message(
        needed=needed,
        available=available,
        lacking=lacking,
        at_least=at_least,
        parameters=affordable,
        noun=noun,
    )
