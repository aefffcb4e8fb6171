"""The model's coefficients and its equation."""

from logitcheck.analysis.messages.message import Message, method, note
from logitcheck.analysis.messages.references import Reference


class Coefficients:
    empty = Message("No predictor was kept, so the model gives everyone the same {prediction}.")
    lead = Message("The model predicts {target} from {count:of predictor}.")
    from_full = Message(
        "The ratios and intervals that follow are from the full model, with {count:of candidate predictor}."
    )
    none_clear = Message("Every {ratio}’s interval includes 1.")
    against = Message("{term} against {reference}")
    clearest = Message(
        "The clearest association is with {term}: {ratio} {value:brief} (95% CI {low:brief} to {high:brief})."
    )
    clearest_plain = Message(
        "Splines and interactions aside, the clearest association is with {term}: {ratio} {value:brief}"
        " (95% CI {low:brief} to {high:brief})."
    )
    steps = Message(
        "{intervals!c} intervals. A number’s ratio is for a rise of 1 unless another step is named."
    )
    interactions = Message(
        "Because of {terms:and 3}, the ratios of the predictors involved hold only where their partners are"
        " zero or at the reference level."
    )
    selected = Message(
        "The selected model makes the predictions. The intervals and p-values are those of the full model,"
        " with every candidate, because a selected model’s own are too hopeful."
    )
    unreadable = Message(
        "Where a ratio is unreadably small or large, give its predictor a more suitable step."
    )
    likelihood = Message(
        "Log-likelihood {value:fixed4} (no predictors: {null:fixed4}); AIC {aic:fixed4}; BIC {bic:fixed4};"
        " {parameters:of parameter} with the intercept."
    )
    own_intercept = Message(
        "The intercept and log-likelihood here are Firth’s own. To predict, the intercept is fitted again,"
        " to {predicting:number}, so that as many events are predicted as were seen."
    )
    penalised = Message("The p-values are from penalised likelihood-ratio tests.")
    precaution = note(
        "Overdispersion is not shown overall, but the counts may vary more than a Poisson model allows, at"
        " least in one group. As a precaution, intervals and tests allow for it."
    )
    guide = Message(
        {
            "logistic": "A ratio above 1 means higher odds of the event, and below 1 lower, with the other"
            " predictors held equal. An interval that includes 1 leaves the direction uncertain. These are"
            " associations, not causes, and an odds ratio is not a ratio of risks.",
            "poisson": "A ratio above 1 means higher rate of events, and below 1 lower, with the other"
            " predictors held equal. An interval that includes 1 leaves the direction uncertain. These are"
            " associations, not causes.",
        }
    )
    methods = method("{ratio!c}s are given with 95% {intervals} intervals.")
    methods_full = method(
        "{ratio!c}s are given with 95% {intervals} intervals from the full model, before selection; the"
        " selected model’s estimates are given without intervals."
    )
    methods_intercept = method(
        "For predictions, the intercept was estimated again by maximum likelihood with Firth’s other"
        " coefficients held fixed (FLIC).",
        Reference.PUHR,
    )


class Equation:
    prediction = Message(
        {"logistic": "Risk of {target}: 1 / (1 + exp(−L))", "poisson": "Expected events: exp(L)"}
    )
    exposed = Message("Expected events: exp(L) × {exposure}")
    refitted_intercept = Message(
        "The first number is the intercept fitted again for predictions. Firth’s own is {own}."
    )
    brackets = Message("A condition in [brackets] counts as 1 when it holds and 0 otherwise.")
    spline = Message(
        "A spline of x with knots t(1) … t(k) has a term j = 1 … k − 2, marked by j primes, equal to"
        " {{c(j) − c(k−1) × (t(k) − t(j)) / (t(k) − t(k−1)) + c(k) × (t(k−1) − t(j)) / (t(k) − t(k−1))}}"
        " / (t(k) − t(1))², where c(j) = max(x − t(j), 0)³."
    )
    knots = Message("For {column}: x = {expression}, with knots at {knots:and 7}.")
