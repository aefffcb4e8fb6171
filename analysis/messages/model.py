"""How the model was estimated, and the tests of its terms."""

from logitcheck.analysis.messages.message import Message, concern, method, note, too_little_data
from logitcheck.analysis.messages.references import Reference


class Separation:
    kind = "separation"
    without_events = Message("there are no events where {levels:or}")
    with_only_events = Message("everyone has the event where {levels:or}")
    both = Message("{first}, and {second}")
    terms = Message("{terms:and 10} {count:alone splits|together split} the events from the rest")
    _firth = (
        "The data are separated: {cause}. The usual estimate of the {ratio}"
        " would be zero or infinite. {model!c} was therefore fitted by Firth’s method, which keeps it finite."
    )
    _fault = "some of its {prediction}s cannot be estimated"
    reported = Message("the model")
    candidates = Message("the model with every candidate")
    widespread = concern(
        _firth,
        "The data are one-sided: {cause}. Check that this was known before the outcome, and if so collect"
        " more such {units}.",
    ).answering(
        "calibration",
        "In these data {cause}. That is unlikely to last, so the {prediction} for such {units} is little"
        " more than a guess.",
        fault=_fault,
    )
    split = concern(
        _firth,
        "Check that every predictor was known before the outcome. If so, use fewer or collect more data.",
    ).answering(
        "calibration",
        "In these data {cause}. That is too good to last, and leaves its {prediction}s little more than"
        " guesses.",
        fault=_fault,
    )
    slight = note(
        _firth + " Few {units} are affected.", "For that level, rely on the interval and not the estimate."
    ).answering("data", "In these data {cause}. That affects few {units}, but their {prediction} is rough.")


class Estimation:
    overdispersion = note(
        "The counts are overdispersed: they vary {factor:fixed2} times as much as a Poisson model allows"
        " ({p:p_value}; tolerance {tolerance}, Logitcheck’s own). Intervals and tests allow for it.",
        "Look for missing predictors. Predicted averages hold, but Poisson probabilities of single counts do"
        " not.",
    )
    repeated_subjects = note(
        "Observations are related within {independent:count} {clusters}, so intervals and tests are"
        " cluster-robust and resampling keeps related ones together."
    )
    few_subjects = too_little_data(
        repeated_subjects.text,
        "With fewer than {fewest}, intervals can be too narrow and tests have little power.",
        kind="repeated_subjects",
    )
    related_trials = concern(
        "The rows’ events vary {factor:fixed1} times as much as independent trials would ({p:p_value}), so"
        " intervals and p-values may be too small.",
        "If each row is one litter, plot or clinic, treat its trials as related. Otherwise a term is"
        " missing.",
    ).answering(
        "data",
        "The rows differ more than separate trials would, so everything here may look surer than it is.",
        fault="the trials may not be independent",
    )
    selection = note("Backward selection removed {terms:and}. Every resample repeats the selection.")
    nothing_removed = note("Backward selection removed nothing.", kind="selection")


class TermTests:
    improves = Message("Together the predictors improve on a model without any ({test}).")
    not_shown = Message("The test does not show that the predictors improve on a model without any ({test}).")
    cautious = Message("This robust test is cautious: see also the intervals of the ratios.")
    none_adds = Message("No single term clearly adds to the others.")
    adding = Message("Adding information beyond the other terms, at p < 0.05: {terms:and}.")
    type_two = Message(
        "A term inside an interaction is tested with that interaction left out of both models."
    )
    penalised = Message("Log-likelihoods include Firth’s penalty.")
    before_selection = Message("Tests are of the model with every candidate, before selection.")
    all_kept = Message("Backward selection kept every term.")
    scaled = Message("Each χ² is divided by the dispersion, {dispersion:fixed2}.")
    guide = Message(
        "Each line compares the model with and without a term, on the same rows. A small p means that the"
        " term adds information beyond the others. A large p does not show that it has no effect."
    )
    methods = method("Terms were tested by {tests} tests.")
    methods_type_two = method(
        "Terms were tested by {tests} tests, leaving out the interactions that contain them (type II)."
    )
    holm = method("Their p-values were adjusted by Holm’s method.", Reference.HOLM)


class AddedValue:
    methods = method("The added value of {columns:and} was judged by its test and by paired repeated splits.")


class Comparing:
    different_rows = concern(
        "These runs differ in their rows or outcome, so their AICs cannot all be compared.",
        "To compare them, keep only rows that are complete for every run.",
    )
    not_nested = Message(
        "There is no likelihood-ratio test. It needs one model to contain another on the same rows, both"
        " fitted by maximum likelihood with no selection, overdispersion or repeated subjects."
    )
    guide = Message(
        "Prefer the simpler model unless the other is clearly better after validation. Trying many models"
        " makes the best of them look better than it is."
    )
