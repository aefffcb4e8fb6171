"""Verdicts on whether the predictors tell anything, and on how well the model ranks."""

from logitcheck.analysis.messages.message import Message, concern, no_concern, note, too_little_data

_FIGURE = "{measure} {found:(2)}"
_PAIRS = {
    "logistic": "Of two {units}, one with the event and one without, it gives the higher risk to the right"
    " one {found.value:percent0} of the time. Guessing would manage 50%.",
    "poisson": "It sorts {units} with high rates from those with low ones better than guessing would.",
}
_WEAK_PAIRS = {
    "logistic": "Only a little better than guessing: it gives the higher risk to the right one of two {units}"
    " {found.value:percent0} of the time, against 50%.",
    "poisson": "It sorts high rates from low ones, but only a little better than guessing would.",
}


class Ranking:
    kind = "ranking"
    _found = "the cross-validated {measure} is {found:3}, where chance gives {chance}"
    too_few = too_little_data(
        {
            "logistic": "There are too few events or non-events to say how well the model ranks.",
            "poisson": "There are too few events to say how well the model ranks.",
        },
        "Collect more data.",
    ).answering("ranking")
    ranks = no_concern(f"The model ranks better than chance: {_found}.").answering("ranking", _PAIRS, _FIGURE)
    weakly = note(
        f"The model ranks better than chance, but weakly: {_found}.", "Look for stronger predictors."
    ).answering("ranking", _WEAK_PAIRS, _FIGURE)
    unsure = too_little_data(
        f"These data do not show that the model ranks better than chance, and do not rule it out: {_found}.",
        "Collect more data.",
    ).answering("ranking", "It may do better than guessing, but these data are too few to show it.", _FIGURE)
    unconfirmed = too_little_data(
        f"The model seems to rank better than chance: {_found}."
        " But the test of the whole model does not confirm it.",
        "Collect more data.",
    ).answering(
        "ranking", "It seems to do better than guessing, but a stricter test does not confirm that.", _FIGURE
    )
    no_ability = concern(
        f"The model shows no useful ability to rank: {_found}, and even {{useful}} is ruled out"
        f" (a limit of Logitcheck’s own).",
        "Look for other predictors: these say next to nothing about the outcome.",
    ).answering(
        "ranking",
        "It does no better than guessing.",
        _FIGURE,
        "it predicts no better than guessing",
        fatal=True,
    )


class NewRanking:
    kind = "new_ranking"
    _found = "the {measure} is {found:3}, where chance gives {chance}"
    too_few = too_little_data(
        "{where!c} there are too few of the rarer outcome to say how well the model ranks.",
        "Test it on more data.",
    ).answering("ranking", on_new_data=True)
    ranks = no_concern(f"{{where!c}} the model ranks better than chance: {_found}.").answering(
        "ranking", _PAIRS, _FIGURE, on_new_data=True
    )
    weakly = note(f"{{where!c}} the model ranks better than chance, but weakly: {_found}.").answering(
        "ranking", _WEAK_PAIRS, _FIGURE, on_new_data=True
    )
    unsure = too_little_data(
        f"{{where!c}} useful ranking is neither shown nor ruled out: {_found}.", "Test it on more data."
    ).answering(
        "ranking", "{where!c} it has not been shown to do better than guessing.", _FIGURE, on_new_data=True
    )
    no_ability = concern(
        f"{{where!c}} the model shows no useful ability to rank: {_found}, and even {{useful}} is"
        f" ruled out (a limit of Logitcheck’s own).",
        "Check that each column is matched rightly and in the same units. If so, the model does not suit"
        " these data.",
    ).answering(
        "ranking",
        "{where!c} it does no better than guessing.",
        _FIGURE,
        "it predicts no better than guessing on the new data",
        fatal=True,
        on_new_data=True,
    )
    backwards = concern(
        f"{{where!c}} the model ranks backwards: {_found}.",
        "Check how the event and the predictors are coded.",
    ).answering(
        "ranking",
        "{where!c} it does worse than guessing: higher predictions go with fewer events.",
        _FIGURE,
        "it ranks backwards on the new data",
        fatal=True,
        on_new_data=True,
    )


class Contribution:
    kind = "predictors"
    _figure = "Test: {p:p_value}"
    shown = no_concern("Together they carry real information, though no one of them stands out.").answering(
        "predictors", figure=_figure
    )
    led_by = no_concern("They carry real information, above all {terms:and 4}.").answering(
        "predictors", figure=_figure
    )
    slight = note("They add a trace of information, too little to be of use.").answering(
        "predictors", figure=_figure
    )
    not_shown = too_little_data("What the predictors seem to add could be chance.").answering(
        "predictors", figure=_figure
    )
    none = concern("The predictors add no more than chance would.").answering("predictors", figure=_figure)


class Block:
    kind = "added_value"
    _figure = "Test: {p:p_value}"
    change = Message(
        " The validation {name} changed by a median of {median:fixed4}, and rose in {rose:count} of"
        " {splits:of split}."
    )
    adds = no_concern("Added value of {columns:and}: {test}.{change}").answering(
        "added_value",
        "{columns:and} {count:adds|add} real information, and predictions for unseen {units} improved in"
        " {share:percent0} of trials.",
        _figure,
    )
    adds_little = note(adds.text).answering(
        "added_value",
        "{columns:and} {count:adds|add} information, but predictions for unseen {units} improved in only"
        " {share:percent0} of trials.",
        _figure,
    )
    not_shown = too_little_data(adds.text).answering(
        "added_value", "What {columns:and} {count:seems|seem} to add could be chance.", _figure
    )


class Leakage:
    kind = "leakage"
    suspected = concern(
        "{column} nearly gives the outcome away: on its own it has an AUC of {auc:fixed3}.",
        "If {column} was recorded after the outcome, or because of it, remove it.",
    ).answering(
        "data",
        "{column} nearly gives the outcome away. If it was recorded afterwards, the good figures below are"
        " false.",
        fault="one predictor may give the outcome away",
    )
    confirm = note(
        "Only you can say whether {column} is known when a prediction is needed.",
        "If {column} is known before the outcome, say so.",
    ).answering("data")
    confirmed = note(
        "{column} alone has an AUC of {auc:fixed3}. The analyst confirmed that it is known before the"
        " outcome."
    )
