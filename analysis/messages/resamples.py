"""Resamples that were hard to fit or to score."""

from logitcheck.analysis.messages.message import Message, note


class Resamples:
    kind = "difficult_resamples"
    separated = Message("{count:count} were separated and were fitted by Firth’s method")
    lacking = Message(
        "{count:count} had no rows for some level, which was scored at the average of the other levels"
    )
    unscored = Message("{count:count} could not be scored, for lack of events or of non-events")
    expected = note("Of {count:count} {noun}, {causes:and}.")
    difficult = expected.but("Merge rare levels, or use fewer predictors.")
    expected_unscored = expected.but(verdict="too_little_data")
    difficult_unscored = difficult.but(verdict="too_little_data")
