"""The sections that refit the model: splits, the bootstrap, folds, sites, time and stability."""

from logitcheck.analysis.messages.message import Message, method
from logitcheck.analysis.messages.references import Reference


class Splits:
    impossible = Message("There are too few events or non-events to fit the model on a part of them.")
    too_few = Message(
        {
            "logistic": "Each validation part holds only {fewest:of {noun}}, too few to say how well the"
            " model would do on new data.",
            "poisson": "Each validation part holds only {fewest:of row} with events, too few to say how well"
            " the model would do on new data.",
        }
    )
    lead = Message(
        "On rows held out from fitting, the median {measure} was {median:fixed3} (middle half {lower:fixed3}"
        " to {upper:fixed3}), against {fitting:fixed3} on the rows fitted."
    )
    removed = Message("A term that selection removed counts as zero.")
    guide = Message(
        "Each box holds the middle half of the splits, and its whiskers reach the extremes. A validation box"
        " well below the fitting box means overfitting. Its spread comes mostly from the small validation"
        " part, and is not a confidence interval."
    )
    strata = Message({"logistic": "outcome", "poisson": "whether the count was above zero"})
    methods = method(
        "The data were split at random {repeats:count} times into {shares} parts, stratified by {strata}; the"
        " whole modelling procedure was repeated on each fitting part and scored on both.",
        Reference.ARBORETTI,
    )


class Bootstrap:
    too_few = Message(
        "There are too few events or non-events for the bootstrap to say how the model would do on new data."
    )
    lead = Message(
        "The bootstrap corrects the {measure} from {apparent:fixed3} to {corrected:3}, and gives a"
        " calibration slope of {slope:2}."
    )
    hopeful = Message(
        "Where events are few for the parameters such figures are too hopeful, so page one goes by"
        " cross-validation."
    )
    guide = Message(
        "A model always looks best on its own data. The bootstrap measures that flattery by rebuilding the"
        " model on random redraws, and subtracts it. A slope below 1 means that predictions are too extreme."
    )
    of_rows = Message("{units}")
    of_subjects = Message("{clusters} with all their rows")
    methods = method(
        "Optimism was estimated from {repeats:of bootstrap draw} of {drawn}, repeating the whole modelling"
        " procedure in each.",
        Reference.HARRELL,
    )
    intervals = method(
        "Its intervals are Logitcheck’s own: 1.96 standard deviations of the optimism, times 2 − the"
        " corrected slope where that slope is below 1, and at most doubled."
    )


class CrossValidation:
    folds = Message("Over {folds}-fold cross-validation the {measure} is {concordance:3}.")
    sites = Message("Leaving out one {column} at a time, it runs from {lowest:fixed3} to {highest:fixed3}.")
    later = Message("Fitted on the earlier rows and tested on the later, it is {concordance:3}.")
    averaged = Message(
        "The {measure} is averaged over the folds; the rest come from each repeat’s pooled predictions."
    )
    periods = Message(
        "Fitted on {earlier:count} earlier and tested on {later:count} later, with {events:of event}."
    )
    undated = Message("{count:of row} without a date took no part.")
    guide = Message(
        "Every figure here comes from rows that the model had not seen. Random folds show overfitting."
        " Leaving out a site or a period also shows whether the model travels, which is the harder test."
    )
    folds_method = method("The procedure was also tested by {plan}.")
    sites_method = method("Each level of {column} was left out in turn and predicted from the others.")
    later_method = method(
        "The procedure was repeated on rows with {column} up to {boundary} and tested on later ones."
    )


class Stability:
    lead = Message(
        {
            "logistic": "Had the model been built on another sample of this size, one predicted risk would"
            " differ by {points:fixed1} percentage points on average.",
            "poisson": "Had the model been built on another sample of this size, one predicted rate would"
            " differ by {error:brief} on average.",
        }
    )
    crossing = Message("It would fall on the other side of {threshold:percent} in {share:percent} of cases.")
    guide = Message(
        "A wide band means that the prediction for one {unit} depends on which sample happened to be"
        " collected. More data or fewer parameters narrow it."
    )
    methods = method("Stability was examined over {models:of bootstrap model}.", Reference.RILEY_STABILITY)
