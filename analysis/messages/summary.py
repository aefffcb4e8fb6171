"""Page one's own words. Its answers come from the verdicts."""

from logitcheck.analysis.messages.message import Message, method
from logitcheck.analysis.messages.references import Reference
from logitcheck.analysis.results import Question, Verdict

QUESTIONS: dict[Question, Message] = {
    "added_value": Message("Is the block worth adding?"),
    "data": Message("Are the data sound?"),
    "size": Message("Are there enough?"),
    "predictors": Message("Do the predictors add anything?"),
    "ranking": Message(
        {"logistic": "Does it tell high risks from low?", "poisson": "Does it tell high rates from low?"}
    ),
    "calibration": Message("Are its predicted {prediction}s right?"),
    "usefulness": Message("Would it help decisions?"),
    "elsewhere": Message("Does it hold elsewhere?"),
}
WORDS: dict[Verdict | None, str] = {
    "no_concern": "Yes",
    "note": "Mostly",
    "too_little_data": "Can’t tell",
    "concern": "No",
    None: "Not checked",
}
# Where the usual word would not answer the question.
OTHER_WORDS: dict[tuple[Question, Verdict | None], str] = {
    ("added_value", "note"): "Doubtful",
    ("size", "note"): "Nearly",
    ("usefulness", "note"): "Not yet",
    ("predictors", "note"): "Barely",
    ("ranking", "note"): "Weakly",
    ("elsewhere", None): "Not tested",
}
TOO_FEW = "Too few"


class Summary:
    title = Message(
        {
            "development": "Predicting {target} in {subjects:of {unit}}, with {events:of event}",
            "validation": "Testing predictions of {target} in {subjects:of {unit}}, with {events:of event}",
        }
    )
    developed = Message(
        "A {family} model predicts {target} from {predictors}. It was made from {file}: {extent}."
    )
    empty = Message(
        "Selection kept no predictor of {target}, so the model is the same for every {unit}. It was made"
        " from {file}: {extent}."
    )
    tested = Message("It was then tested on {file}: {extent}.")
    validated = Message(
        "A model made elsewhere was tested on its predictions of {target} in {file}: {extent}."
    )
    frequencies = Message(
        "Of 1,000 {units}, {events:count} have the event. {action!c} those with a predicted risk of"
        " {threshold:risk} or more would reach {found:count} of them and miss {missed:count}, and needlessly"
        " include {alarms:count} who do not have it."
    )
    top_tenth = Message(
        "Of 1,000 events, {events:count} fall in the tenth that the model rates highest, where guessing"
        " would find 100."
    )
    methods = method(
        "The headline {measure} and calibration slope come from {repeats:of repeat} of stratified"
        " {folds}-fold cross-validation of the whole procedure. Their variances, from influence curves, were"
        " multiplied by 1 + 1.5 × (1 − slope), between 1 and 4, which is Logitcheck’s own allowance for the"
        " overlap between folds.",
        Reference.LEDELL,
    )


class Conclusions:
    do_not_use = Message("Do not use this model")
    needs_work = Message("Not ready: {fault}")
    both = Message("{first}, and {second}")
    too_little_data = Message("Too few data to tell")
    untested = Message("Not yet tested")
    promising = Message("Sound on these data")
    held_up = Message("It held up on the new data")
    because = Message("{fault!c}.")
    mendable = Message("Do not rely on its predictions until that is mended.")
    undecided = Message("No fault was shown, but none is ruled out. Do not rely on its predictions yet.")
    own_rows = Message("These {units} helped to make the model, so they cannot show how well it predicts.")
    next_elsewhere = Message("No fault that matters was found. Next, test it on data from elsewhere.")
    like_these = Message("No fault that matters was found in data that had no part in making it.")
    data_fault = Message("the data need attention")


class Defaults:
    """Answers where no finding speaks."""

    sound = Message("No missing or suspect value was found in the {rows:of row} used.")
    left_out = Message("This check was not run.")
    fitted_elsewhere = Message("Only the data that the model was made from could show this.")
    counts = Message("This needs a yes-or-no outcome, and these are counts.")
    no_new_data = Message("It has not been tried on data from another place or time.")
    not_new = Message("These {units} helped to make the model, so they cannot show this.")
    more = Message("{sentence} The report has {count:of more concern} of this kind.")
    if_mended = Message("{sentence} But its predictions need mending first.")
    held = Message("It held up on {subjects:of {unit}} that had no part in making it.")
    failed = Message("It did not hold on {subjects:of {unit}} that had no part in making it.")
    unsettled = Message("The new data show no fault, but they are too few to be sure.")


class Steps:
    new_data = Message("Test it on data from another place or a later time before relying on it.")
    thresholds = Message("Set the risk at which you would act, so that its usefulness is judged there.")
    watch = Message("Use it only for {units} like these, and test it again as time passes.")
