"""The appendix's account of the data and the model. Each section adds a sentence of its own."""

from logitcheck.analysis.messages.message import Message, method
from logitcheck.analysis.messages.references import Reference


class DataMethods:
    source = method("The data were {rows:of row} from {file}.")
    linked = method("The data were {rows:of row} from {file}, linked on {key} to {second}.")
    conditions = method("Rows were kept where {conditions:and 20}.")
    omitted = method("The analyst left out {rows:of row} by number.")
    complete = method("Only complete rows were analysed, which left out {rows:count}; nothing was imputed.")
    empty = method("Rows with no exposure, trials or weight were left out ({rows:count}).")
    rates = method("Each rate was multiplied by its exposure to give a count.")


class ModelMethods:
    from_file = method("Predictions of {target} came from a saved model file; no model was fitted.")
    from_typed = method("Predictions of {target} came from typed coefficients; no model was fitted.")
    from_column = method("Predictions of {target} came from the column {column}; no model was fitted.")
    out_of = Message("{outcome} out of {column}")
    offset = Message("{outcome}, with the logarithm of {column} as an offset")
    weighted = Message("{outcome}, with {column} as frequency weights")
    likelihood = method("A {family} regression of {outcome} was fitted by maximum likelihood.")
    firth = method(
        "A {family} regression of {outcome} was fitted by Firth’s penalised likelihood.",
        Reference.FIRTH,
        Reference.HEINZE,
    )
    separated = method(
        "A {family} regression of {outcome} was fitted by Firth’s penalised likelihood, because the data were"
        " separated.",
        Reference.FIRTH,
        Reference.HEINZE,
    )
    other = method("A model of {outcome} was fitted by this estimator: {estimator}.")
    terms = method("The terms were {terms:and 30}.")
    candidates = method("The candidate terms were {terms:and 30}.")
    recoded = method("The predictor {column} was {changes:and}.")
    logarithm = Message("log-transformed")
    cut = Message("cut at {cut:label}")
    merged = Message("reduced by merging levels")
    spline = Message("modelled as a restricted cubic spline with {knots} knots")
    by_aic = Message("AIC")
    by_p = Message("likelihood-ratio p-values above {p:label}")
    selection = method("Terms were removed by backward selection on {rule}.")
    pinned = method("Terms were removed by backward selection on {rule}, always keeping {columns:and 30}.")
    overdispersed = method(
        "As the counts were overdispersed, intervals and score tests used a sandwich variance, with each"
        " count’s variance fitted as aμ + bμ²."
    )
    clustered = method("Intervals and tests are robust to clustering by {column}.")
    litters = method("Intervals and tests are robust to clustering by row of the file.")
    software = method("Analyses used Logitcheck {version}.")


class Tripod:
    other_items = Message(
        "The other items (1–6, 8, 9, 17–19 and 25–27) concern aims, setting, definitions, ethics, openness"
        " and interpretation, and only the author can answer them."
    )
