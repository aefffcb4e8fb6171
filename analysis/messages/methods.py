"""The appendix's account of the data and the model. Each section adds a sentence of its own."""

from logitcheck.analysis.messages.message import Message, method
from logitcheck.analysis.messages.references import Reference


class DataMethods:
    source = method("The data were {rows:of {row_noun}} from {file}.")
    new_source = method("The new data were {rows:of {row_noun}} from {file}.")
    linked = method("That file was linked on {key} to {second}, where {matched:count} found a match.")
    not_data = method("Lines of that file that held {contents:and} were not read as data.")
    headings = Message("headings")
    totals = Message("totals")
    notes = Message("notes")
    conditions = method("{row_nouns!c} were kept where {conditions:and 500}.")
    by_identifier = Message("{column} {rule} among {count:of given value}")
    omitted = method("The analyst left out {rows:of {row_noun}} by number.")
    unseen = method(
        "{row_nouns!c} with a level of {columns:or 500} that the model had not seen were left out."
    )
    complete = method(
        "Only {row_nouns} with no missing value were analysed, which left out {rows:count}; nothing was"
        " imputed."
    )
    none_missing = method("No value that the model needs was missing.")
    empty = method("Rows with no exposure, trials or weight were left out ({rows:count}).")
    rates = method("Each rate, per {per:label}, was multiplied by its exposure to give a count.")
    event = method("The event was {column} = {event}, as against {other}.")
    checked = method(
        {
            "development": "The columns used were checked for missing values and codes for them, text among"
            " numbers, labels that look alike, rare levels and predictors that repeat others.",
            "validation": "The columns used were checked for missing values and codes for them, text among"
            " numbers and labels that look alike.",
        }
    )
    unbalanced = method("The analysis did not resample or reweight the data to balance the two outcomes.")


class Recodings:
    cleaned = method("In {column}, {changes:and 20}.")
    declared = Message("{codes:and 500} {count:was|were} treated as missing")
    declared_by_file = Message("the codes that the file declares missing ({codes}) were treated so")
    errors = Message("spreadsheet errors were read as missing")
    markers = Message("words or signs for a missing value were read as missing")
    stray_text = Message("text that was no number or date was read as missing")
    infinite = Message("infinite values were read as missing")
    spellings = Message("labels that differed only in capitals or spaces were merged")
    sign = Message("a currency or percent sign was dropped")
    marks = Message("points and commas were both read as decimal marks")
    doubtful_mark = Message(
        "a mark that could set off decimals or thousands was read as the Data section says"
    )

    recoded = method("The column {column} was {changes:and 20}.")
    in_model = method("In the model, {column} was {changes:and 20}.")
    as_number = Message("read as the numbers behind its labels")
    as_category = Message("treated as a category")
    cut = Message("cut in two at {cut:label}, which belongs to the upper part")
    merged = Message("reduced by merging {merges:and 500}")
    merge = Message("{levels:and 500} into “{level}”")
    logarithm = Message("log-transformed to base 2")
    step = Message("counted in steps of {per:label}")
    spline = Message("modelled as a restricted cubic spline with {knots} knots")
    references = method("The reference {count:level was|levels were} {levels:and 500}.")

    as_developed = method("The new data were recoded as the development data had been.")
    columns_matched = method("The model took {pairs:and 500}.")
    column_pair = Message("{ours} from the column {theirs}")
    levels_matched = method("For {column}, {pairs:and 500}.")
    level_pair = Message("“{theirs}” was read as “{ours}”")
    by_name = method(
        "Levels were otherwise matched by name, in any letter case, with 0/1, no/yes and false/true taken as"
        " alike."
    )


class ModelMethods:
    from_file = method("Predictions of {target} came from a saved model file; no model was fitted.")
    from_typed = method("Predictions of {target} came from typed coefficients; no model was fitted.")
    from_column = method("Predictions of {target} came from the column {column}; no model was fitted.")
    ratios = method("The coefficients were typed as {ratio}s, and their logarithms were used.")
    percentages = method("Predictions were given as percentages, and were divided by 100.")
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
    terms = method("The terms were {terms:and 500}.")
    candidates = method("The candidate terms were {terms:and 500}.")
    output = method(
        {
            "logistic": "It was fitted to all the {units} analysed, and its output is a probability.",
            "poisson": "It was fitted to all the {units} analysed, and its output is an expected rate.",
        }
    )
    by_aic = Message("AIC")
    by_p = Message("likelihood-ratio p-values above {p:label}")
    selection = method("Terms were removed by backward selection on {rule}.")
    pinned = method("Terms were removed by backward selection on {rule}, always keeping {columns:and 500}.")
    overdispersed = method(
        "To allow for overdispersion, intervals and score tests used a sandwich variance, Logitcheck’s own"
        " blend of a fitted variance aμ + bμ² and leverage-corrected squared residuals."
    )
    clustered = method(
        "Intervals and tests are robust to clustering by {column}. Where a coefficient rests on under ten"
        " clusters, its error is at least that under equal correlation (Logitcheck’s own rule)."
    )
    litters = method("Intervals and tests are robust to clustering by row of the file.")
    software = method("Analyses used Logitcheck {version}.")


class Tripod:
    other_items = Message(
        "The other items (1–6, 8, 9, 17–19 and 25–27) concern aims, setting, definitions, ethics, openness"
        " and interpretation, and only the author can answer them."
    )
