"""Resamples that were hard to fit or to score."""

from logitcheck.analysis.messages.message import Message, note


class Resamples:
    kind = "difficult_resamples"
    separated = Message("{count:count} were separated and were fitted by Firth’s method")
    lacking = Message(
        "{count:count} had no {units} for some level, which was scored at the average of the other levels"
    )
    unscored = Message("{count:count} could not be scored, for lack of events or of non-events")
    few_with = Message("{level} has {count:of {noun}}")
    few_in = Message("{level} has {count:of {unit}}")
    few_against = Message("a cut in {column} splits the outcomes but for {count:of {unit}}")
    counted = Message("Of {count:count} {noun}, {causes:and}.")
    explained = Message("Of {count:count} {noun}, {causes:and}. The likely cause is that {reasons:and 4}.")
    more_of_levels = Message("More data for {levels:and 4} would steady these figures.")
    check_timing = Message("Check that {columns:and 4} would be known before the outcome.")
    more_data = Message("More data would steady these figures.")
    expected = note("{account}")
    difficult = expected.but("{cure}")
    difficult_unscored = difficult.but(verdict="too_little_data")
