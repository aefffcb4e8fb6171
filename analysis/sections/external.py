"""The model, frozen, on data that had no part in making it."""

import numpy as np

from logitcheck.analysis.drafting.back_test import back_test
from logitcheck.analysis.drafting.draft import Draft, limits
from logitcheck.analysis.drafting.performance import Performance
from logitcheck.analysis.drafting.references import Reference
from logitcheck.analysis.formats import fixed, listed, p_value
from logitcheck.analysis.narrative import verdicts
from logitcheck.analysis.numerics.distributions import two_sided, wald
from logitcheck.analysis.results import Column, Finding
from logitcheck.analysis.scoring.applied import Applied
from logitcheck.analysis.sections.calibration import Smooth, calibration_plot, smooth, strays
from logitcheck.analysis.sections.decision import decision_plot, net_benefits, thresholds
from logitcheck.analysis.statistics.population import LARGE_SHIFT, SMALL_SHIFT
from logitcheck.analysis.study import edits
from logitcheck.analysis.study.remedy import Remedy
from logitcheck.analysis.tasks.task import Context


def build(context: Context, draft: Draft) -> None:
    applied, job, binary = context.external, context.job, context.family.binary
    predictions, file = applied.predictions, applied.sample.dataset.origin.name
    found, curve = Performance.of(predictions, job), smooth(predictions, None, job)
    draft.measure(n=found.subjects, events=found.events, **found.measures)
    draft.lead(
        f"In {file} ({applied.sample.extent()}), the {'AUC' if binary else 'Gini'} is {found.concordance:3}."
        f" There were {fixed(found.ratio.value)} times as many events as predicted, and the calibration slope"
        f" is {found.slope:2}."
    )
    draft.find(
        verdicts.calibration(found.slope, found.ratio, strays(curve), "on the new data", "new_calibration")
    )
    found.tabulate(draft, "external", f"Performance in {file}")
    # For a model made elsewhere, the other sections already show these on the same rows.
    if not context.study.existing:
        _second_file(context, draft, found, curve and curve[0])
    back_test(context, draft, predictions)
    _populations(draft, applied)
    _recalibrated(context, draft, applied)
    if applied.rival:
        _rival(context, draft, applied)
    draft.guide(
        "Observed/expected above 1 means that the model predicts too few events here. A slope below 1 means"
        " that its predictions are too extreme. Recalibration mends both, but not the ranking, and then needs"
        " testing itself."
    )
    draft.method(
        f"The model was applied unchanged to {file}, and judged by ranking, calibration and a back-test by"
        " band."
    )


def _second_file(context: Context, draft: Draft, found: Performance, curve: Smooth | None) -> None:
    applied, binary = context.external, context.family.binary
    draft.find(verdicts.ranking(found.concordance, binary, found.fewest, "new data’s", "new_ranking"))
    draft.find(verdicts.validation_size(found.fewest, binary))
    for finding in applied.findings:
        draft.find(
            Finding(
                finding.kind,
                finding.verdict,
                f"In {applied.sample.dataset.origin.name}: {finding.text}",
                finding.next_step,
            )
        )
    if context.study.data.keep and not context.study.external.keep:
        remedy = Remedy("Apply them there too", edits.ShareConditions())
        text = "The model was fitted on rows that meet conditions, and the new data are not limited by them."
        draft.find(Finding("conditions_differ", "note", text, "", remedy))
    plots = [calibration_plot(applied.predictions, curve, corrected=False)] if curve else []
    if binary:
        chosen = thresholds(context)
        plots.append(decision_plot(applied.predictions, chosen, None))
        benefits = net_benefits(applied.predictions, chosen, None)
        heads = [
            Column("Threshold", "percent"),
            Column("Net benefit", "fixed4"),
            *limits("fixed4"),
            Column("Gain over all or none", "fixed4"),
            *limits("fixed4"),
        ]
        draft.table(
            "net_benefit",
            "Net benefit in the new data",
            heads,
            ([at, *benefit, *gain] for at, (benefit, gain) in benefits.items()),
        )
    if plots:
        title = f"Calibration{' and net benefit' * binary} in the new data"
        draft.chart("external", title, f"{title}; the slope is {fixed(found.slope.value)}.", *plots)


def _populations(draft: Draft, applied: Applied) -> None:
    if not (saved := applied.saved):
        return
    compared = [
        (saved.formula.variables[name].name, old, applied.values[name])
        for name, old in saved.populations.items()
    ]
    compared.append(("Linear predictor", saved.linear_predictor, applied.predictions.eta))
    rows, shifted = [], []
    for name, old, values in compared:
        new = old.counted(values, applied.sample.outcome.count)
        index, critical = old.stability(new)
        shift = (
            "none shown"
            if index < max(critical, SMALL_SHIFT)
            else "moderate"
            if index < LARGE_SHIFT
            else "large"
        )
        shifted += [name] * (shift == "large")
        rows.append([name, old.mean, new.mean, index, critical, shift])
    draft.measure(psi=rows[-1][3])
    outcome = applied.sample.outcome
    rows.append(["Outcome", saved.events / saved.size, outcome.total_events / outcome.total_size, "", "", ""])
    heads = [
        Column("Variable"),
        Column("Mean in development", "brief"),
        Column("Mean here", "brief"),
        Column("PSI", "fixed3", "Population stability index: how far the distribution has moved"),
        Column(
            "Chance reaches",
            "fixed3",
            "The PSI that samples of these sizes pass one time in twenty with no shift",
        ),
        Column("Shift"),
    ]
    note = (
        f"A shift must exceed chance; then {SMALL_SHIFT} is moderate and {LARGE_SHIFT} large, by convention."
    )
    draft.table("populations", "The two populations", heads, rows, note)
    if shifted:
        text = f"The new population differs much from the development one in {listed(shifted)}."
        draft.find(
            Finding(
                "population_shift",
                "note",
                text,
                "That makes the test harder, and may explain a change in performance.",
            )
        )


def _recalibrated(context: Context, draft: Draft, applied: Applied) -> None:
    predictions = applied.predictions
    shift, (intercept, slope) = (
        predictions.calibration_intercept(context.job),
        predictions.calibration_line(context.job),
    )
    draft.measure(intercept_with_free_slope=intercept)
    if not np.isfinite([shift.value, slope.value]).all():
        return
    terms = applied.coefficients or {
        "(Intercept)": 0.0,
        f"{context.family.scale.capitalize()} of the prediction": 1.0,
    }
    rows = [
        [name, value, value + shift.value * (not at), value * slope.value + intercept.value * (not at)]
        for at, (name, value) in enumerate(terms.items())
    ]
    heads = [
        Column("Term"),
        Column("Original", "number"),
        Column("New intercept", "number", "Makes the average prediction right"),
        Column("New intercept and slope", "number", "Also makes the spread of the predictions right"),
    ]
    draft.table("recalibrated", "Coefficients recalibrated to the new data", heads, rows)


def _rival(context: Context, draft: Draft, applied: Applied) -> None:
    assert applied.rival and context.study.existing
    ours, theirs, name = (
        applied.predictions,
        applied.rival,
        context.sample.name(context.study.existing.compare or ""),
    )
    measure = context.family.concordance
    error = ours.error(ours.concordance_influence() - theirs.concordance_influence())
    difference = wald(ours.concordance_value() - theirs.concordance_value(), error)
    p = two_sided(difference.value / error) if error > 0 else 1.0
    draft.measure(rival=theirs.concordance(), difference=difference, difference_p=p)
    text = f"The model’s {measure} minus that of {name} is {difference:3}, {p_value(p)}."
    draft.find(Finding("comparison", "note", text))
    rows = [
        ["The model", *ours.concordance()],
        [name, *theirs.concordance()],
        ["Paired difference", *difference],
    ]
    draft.table(
        "comparison",
        f"{measure} of two sets of predictions on the same rows",
        [Column("Predictions"), Column(measure, "fixed4"), *limits("fixed4")],
        rows,
    )
    draft.method(f"Its {measure} was compared with that of {name} by DeLong’s paired test.", Reference.DELONG)
