"""Rows that test a model although they helped to make it."""

from logitcheck.analysis.messages.message import note, too_little_data


class OwnRows:
    kind = "own_rows"

    whole_sample = too_little_data(
        "The model fits these {count:count} {units} more exactly than chance allows, so it was almost"
        " certainly made from them, or adjusted to them. Its results here are too hopeful.",
        "Test the model on {units} that had no part in making it.",
    ).answering(
        "elsewhere",
        "Not tested: these are the {units} that the model was made from.",
        on_new_data=True,
    )
    many = too_little_data(
        "About {count:count} of these {subjects:count} {units} helped to make the model, so its results here"
        " are too hopeful.",
        "Test the model only on {units} that had no part in making it.",
    ).answering(
        "elsewhere",
        "Not a fair test: about {count:count} of these {subjects:count} {units} helped to make the model.",
        on_new_data=True,
    )
    few = note(
        "About {count:count} of these {subjects:count} {units} helped to make the model. That is too few to"
        " change its results much.",
        "Leave them out, if you can tell which they are.",
    )
