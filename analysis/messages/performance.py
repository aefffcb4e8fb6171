"""Ranking, calibration and usefulness, within subgroups and on new data."""

from logitcheck.analysis.messages.message import Message, method, note
from logitcheck.analysis.messages.references import Reference


class Discrimination:
    too_few = Message("With only {fewest} of the rarer outcome, the AUC of {auc:fixed2} says very little.")
    auc = Message(
        {
            "development": "On the rows fitted, which flatter the model, the AUC is {auc:4}.",
            "validation": "The AUC is {auc:4}: of all pairs with and without the event, the one with it has"
            " the higher predicted risk in {auc.value:percent0}.",
        }
    )
    gini = Message(
        {
            "development": "On the rows fitted, which flatter the model, the Gini is {gini:4}, where 0 is"
            " chance.",
            "validation": "The Gini is {gini:4}, where 0 is chance.",
        }
    )
    apparent = Message({"development": "All but the first line come from the rows fitted."})
    lift = Message("Lift is how many times more events that part holds than a random part of the same size.")
    guide = Message(
        "The further a curve bows from the diagonal, the better the ranking. Ranking says nothing about"
        " whether the predicted values are right."
    )
    gini_method = method("Ranking was measured by the Gini coefficient of the Lorenz curve.")
    auc_method = method(
        "Ranking was measured by the area under the ROC curve (AUC), with DeLong’s interval.",
        Reference.DELONG,
    )
    clustered_method = method(
        "Ranking was measured by the AUC, with Obuchowski’s interval for clustered data.",
        Reference.OBUCHOWSKI,
    )


class Calibration:
    no_curve = Message(
        "The predictions take one value, or split the outcomes completely, so there is no calibration curve."
    )
    point = Message("{predicted:{kind}} goes with {observed:{kind}} observed")
    lead = Message(
        {
            "development": "After correcting for overfitting, a low predicted {prediction} of {low}, and a"
            " high one of {high}.",
            "validation": "A low predicted {prediction} of {low}, and a high one of {high}.",
        }
    )
    guide = Message(
        "On the diagonal, predictions are right on average. Above it the model predicts too low a"
        " {prediction}, and below it too high. A curve flatter than the diagonal means that predictions are"
        " too extreme."
    )
    by_construction = Message({"development": "The apparent curve is close to the diagonal by construction."})
    methods = method(
        {
            "development": "Calibration was drawn as a restricted cubic spline of the outcome on the linear"
            " predictor, corrected for optimism over {draws:count} bootstrap draws.",
            "validation": "Calibration was drawn as a restricted cubic spline of the outcome on the linear"
            " predictor.",
        },
        Reference.HARRELL,
    )


class Decision:
    lead = Message(
        "{action!c} {units} with a predicted risk of {threshold:percent} or more finds {found:count} of the"
        " {events:count} events in every 1,000, at the cost of {alarms:count} false alarms."
    )
    apparent = Message("Those counts are of the {units} that made the model, so they flatter it.")
    our_thresholds = Message("These thresholds lie around the overall risk; set those used in practice.")
    corrected = Message(
        {
            "development": "Net benefit and its gain are corrected for overfitting; the other measures are"
            " apparent."
        }
    )
    guide = Message(
        "A threshold states how you weigh harms: at 10%, one event found is worth nine false alarms. Net"
        " benefit is events found less false alarms at that rate. The model is useful where its curve is"
        " above both others."
    )
    methods = method(
        {
            "development": "Usefulness was assessed by net benefit against {action} all and none, corrected"
            " for optimism by the bootstrap.",
            "validation": "Usefulness was assessed by net benefit against {action} all and none.",
        },
        Reference.VICKERS,
    )


class Subgroups:
    lead = Message(
        "Across {levels:of level} of {column}, the {measure} runs from {lowest:fixed2} to {highest:fixed2}"
        " and observed/expected from {lowest_ratio:fixed2} to {highest_ratio:fixed2}."
    )
    lead_unranked = Message(
        "Across {levels:of level} of {column}, observed/expected runs from {lowest_ratio:fixed2} to"
        " {highest_ratio:fixed2}."
    )
    dashes = Message("A dash marks what a group has too few events to estimate.")
    guide = Message(
        "Observed/expected away from 1 means that the model is wrong on average for that group. Ranking is"
        " lower in groups whose members are alike, which is no fault."
    )
    by_construction = Message(
        {
            "development": "These are the rows fitted, so a category in the model has a ratio of 1 by"
            " construction."
        }
    )
    methods = method("Performance was compared across the levels of {column}.")


class NewData:
    not_new = Message("Performance on rows that helped to make the model")
    lead = Message(
        "In {file} ({extent}), the {measure} is {concordance:3}. There were {ratio_found:fixed2} times as"
        " many events as predicted, and the calibration slope is {slope:2}."
    )
    conditions_differ = note(
        "The model was fitted on rows that meet conditions, and the new data are not limited by them."
    )
    shifts = Message("A shift must exceed chance; then {small} is moderate and {large} large, by convention.")
    population_shift = note(
        "The new population differs much from the development one in {columns:and}.",
        "That makes the test harder, and may explain a change in performance.",
    )
    comparison = note("The model’s {measure} minus that of {rival} is {difference:3}, {p:p_value}.")
    back_test = note(
        "In {failed} of {bands:of band}, observed and expected events differ by more than chance allows.",
        "See in the back-test whether the gaps are large enough to matter.",
    )
    exact = Message("Each p is exact and two-sided; the last column needs p < 0.05 after Holm’s adjustment.")
    hosmer_lemeshow = Message("Hosmer–Lemeshow: {test}.")
    robust_hosmer_lemeshow = Message("Hosmer–Lemeshow, cluster-robust: {test}.")
    guide = Message(
        "Observed/expected above 1 means that the model predicts too few events here. A slope below 1 means"
        " that its predictions are too extreme. Recalibration mends both, but not the ranking, and then"
        " needs testing itself."
    )
    methods = method(
        "The model was applied unchanged to {file}, and judged by ranking, calibration and a back-test by"
        " band."
    )
    rival_method = method(
        "Its {measure} was compared with that of {rival} by DeLong’s paired test.", Reference.DELONG
    )
