"""Goodness of fit, and the diagnostics."""

from logitcheck.analysis.messages.message import Message, method, no_concern, note
from logitcheck.analysis.messages.references import Reference


class RiskFit:
    patterns = Message(
        "The {subjects:of {unit}} fall into {patterns:of covariate pattern} (distinct combinations of"
        " predictor values), and the model has {parameters:of parameter} with its intercept."
    )
    saturated = Message(
        "With one parameter for each pattern, the model is saturated for these patterns (fully"
        " parameterised): it reproduces each pattern’s observed share, so no test of fit can say anything."
        " It is not saturated for subjects, which is why their deviance is above zero."
    )
    by_deviance = Message(
        "Each pattern has enough data, so the deviance by pattern is the test that applies: {test}."
    )
    sparse = Message("Patterns have too few events for the deviance and Pearson tests to be valid")
    related = Message("Repeated rows make the deviance and Pearson tests invalid")
    no_test = Message("{reason}, and too few different risks for Hosmer–Lemeshow, so no test of fit applies.")
    by_groups = Message("{reason}. Hosmer–Lemeshow groups the risks instead: {test}.")
    small_p = Message(
        "A p below 0.05 in the table does not decide the verdict: among several tests one is often small by"
        " chance, and none says how large a fault is."
    )
    hl_not_available = note(
        "Hosmer–Lemeshow needs three groups of risk, and these predictions give only {formed}."
    )
    fewer_hl_groups = note(
        "Hosmer–Lemeshow has {formed} groups rather than {asked}, since equal risks stay together."
    )
    r_squared = Message("Pseudo-R², which are not shares of variance explained: {values}.")
    guide = Message(
        "A small p hints that the model’s form is wrong somewhere, but in a large sample a trivial departure"
        " gives one too, and a large p does not show that the form is right. The grouped and standardised"
        " tests are given for comparison with other programs. The verdict comes from a search for curves,"
        " interactions and a wrong overall shape, and weighs how far mending them would move the"
        " predictions."
    )
    deviance_way = Message("by the deviance over covariate patterns")
    grouped_way = Message("by the Hosmer–Lemeshow test with {groups:of group} formed as in {program}")
    robust_way = Message(
        "by a robust score form of the Hosmer–Lemeshow test with {groups:of group} formed as in {program}"
    )
    methods = method("Fit was examined {ways:and}.", Reference.KLEINBAUM)
    no_methods = method("No test of fit applied to these data.", Reference.KLEINBAUM)
    further = method("Further tests of fit were: {tests:and}.", Reference.HOSMER)


class CountFit:
    saturated = Message(
        "With one parameter for each row the model is saturated: it reproduces every count, so no test of"
        " fit can say anything."
    )
    lead = Message(
        "The counts vary {factor:fixed2} times as much around the model as Poisson counts would"
        " ({p:p_value})."
    )
    by_deviance = Message("Expected counts are large enough for the deviance test: {test}.")
    no_test = Message(
        "The deviance and Pearson tests do not apply ({reason}), so compare actual with expected."
    )
    slight_excess = no_concern(
        "The excess variation is too slight to matter (tolerance: a variance ratio of {tolerance},"
        " Logitcheck’s own).",
        kind="overdispersion",
    )
    no_excess = no_concern(
        "No overdispersion was found (tolerance: a variance ratio of {tolerance}, Logitcheck’s own).",
        kind="overdispersion",
    )
    first_predictors = Message("The first {count} predictors are shown.")
    guide = Message(
        "Actual / expected should be near 1 in every band. For a category that is in the model it is 1 by"
        " construction. Variation well above Poisson’s means missing predictors or events that come in"
        " clusters."
    )
    methods = method(
        "Overdispersion was judged by Cameron and Trivedi’s test with the variance ratio, and by a weighted"
        " Pearson statistic.",
        Reference.CAMERON,
    )


class Search:
    methods = method(
        "Curves, {pairs:of interaction} and the overall shape were searched for by score tests, adjusted for"
        " their number; one counted as a fault if mending it would change the odds or rate of a tenth of the"
        " sample, or of its events, by a fifth (Logitcheck’s own rule)."
    )


class Diagnostics:
    empty = Message("The model has no predictors to diagnose.")
    bent = Message("A straight line does not suit {columns:and}.")
    maybe_bent = Message("There is weak evidence that a straight line does not suit {columns:and}.")
    straight = Message("Of {count:of number} modelled as a straight line, none was found to bend.")
    how_tested = Message(
        "A spline is tested against a straight line by likelihood ratio. A line is tested against {knots}"
        " knots, or with few values against a level for each. Among several lines a small p can arise by"
        " chance, which the adjusted p allows for."
    )
    largest_inflation = Message("The largest variance inflation is {factor:fixed1}.")
    outside_interactions = Message(
        "Interactions overlap their own predictors by construction, so a large variance inflation among them"
        " is no fault."
    )
    collinear = note(
        "Overlap with other predictors inflates the variance of {columns:and} up to {factor:count} times"
        " (tolerance {tolerance}, a convention).",
        "Predictions are unharmed, but the separate effects are unreliable. Keep one of those that overlap.",
    )
    most_influential = Message(
        "The most influential row is row {number}, with Cook’s distance {cook:fixed3}."
    )
    influential = note(
        "Row {number} moves the fit a great deal (Cook’s distance {cook:fixed2}; 0.5 is large and 1 very"
        " large, by convention).",
        "Check row {number} for a mistake. If it is right, report the results with and without it.",
    )
    decisive = influential.but(verdict="concern", kind="influential").answering(
        "data", "Row {number} alone changes the model a great deal.", fault="one row decides too much"
    )
    one_subject = Message("Figures are for one {unit} of the row.")
    guide = Message(
        "A small p for non-linearity means that a straight line does not describe that predictor. Inflation"
        " says how much overlap with other predictors enlarges a term’s variance. Cook’s distance says how"
        " far one row moves the fit. About 19 in 20 binned residuals should lie inside the band, with no"
        " pattern."
    )
    linearity_method = method("Linearity was checked against restricted cubic splines.", Reference.HARRELL)
    collinearity_method = method(
        "Collinearity was measured by generalised variance inflation factors.", Reference.FOX
    )
