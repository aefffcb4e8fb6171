"""Likelihood-ratio tests of the whole model, of each term and group, and of a block's added value."""

from typing import Any

import numpy as np

from logitcheck.analysis.design.formula import Term
from logitcheck.analysis.design.matrix import Design
from logitcheck.analysis.drafting.draft import CHI2, DF, Draft, P
from logitcheck.analysis.drafting.references import Reference
from logitcheck.analysis.drafting.resamples import MEASURES, QUARTILES, quartiles
from logitcheck.analysis.fitting.inference import Comparison
from logitcheck.analysis.formats import counted, fixed, listed
from logitcheck.analysis.narrative.verdicts import FEWEST_TO_JUDGE, NO_ABILITY
from logitcheck.analysis.numerics.distributions import ALPHA, ChiSquare, holm
from logitcheck.analysis.resampling.splits import repeated_splits
from logitcheck.analysis.results import Axis, Bars, Column, Finding
from logitcheck.analysis.tasks.task import Context

_MOST_BARS = 30
Nested = tuple[list[Term], list[Term]]


def build(context: Context, draft: Draft) -> None:
    design, inference, model = context.prepared.design, context.candidate, context.study.model
    tested = [(design.formula.title(term), _type_two(design, [term])) for term in design.terms]
    for name, members in model.groups.items():
        tested.append(
            (f"{name} (group of {len(members)})", _type_two(design, [(member,) for member in members]))
        )
    without_block = [term for term in design.terms if set(term).isdisjoint(model.added_value)]
    pairs = [(design.terms, []), (design.terms, without_block), *(pair for _, pair in tested)]
    whole, block, *comparisons = inference.compare(pairs, context.job)
    names = [name for name, _ in tested]
    p_values = [comparison.test.p for comparison in comparisons]
    if context.study.lrt.holm:
        p_values = holm(p_values)
    draft.measure(model_chi2=whole.plain.chi2, model_df=whole.plain.df, model_p=whole.test.p)
    draft.lead(_lead(whole, names, p_values))
    # A robust test can lack the power to show even a strong model, so then the ranking itself decides.
    if not whole.plain.rejects and context.predictions.fewest >= FEWEST_TO_JUDGE:
        draft.find(
            Finding(
                "ranking",
                "concern",
                "The model shows no ability to predict: it fits no better than chance would allow"
                f" ({whole.plain}).",
                NO_ABILITY,
            )
        )
    _table(context, draft, ["Whole model", *names], [whole, *comparisons], [None, *p_values])
    _chart(draft, names, [comparison.test for comparison in comparisons])
    if model.added_value:
        _added_value(context, draft, block, without_block)
    if context.backward:
        _steps(context, draft)
    draft.guide(
        "Each line compares the model with and without a term, on the same rows. A small p means that the "
        "term adds information beyond the others. A large p does not show that it has no effect."
    )
    interacting = ", leaving out the interactions that contain them (type II)" * (len(design.terms[-1]) > 1)
    kind = "robust score" if inference.robust else f"{'penalised ' * inference.fit.firth}likelihood-ratio"
    draft.method(f"Terms were tested by {kind} tests{interacting}.")
    if context.study.lrt.holm:
        draft.method("Their p-values were adjusted by Holm’s method.", Reference.HOLM)


def _type_two(design: Design, tested: list[Term]) -> Nested:
    """Interactions that contain what is tested stay out of both models, so the coding cannot matter."""
    smaller = [term for term in design.terms if not any(set(part) <= set(term) for part in tested)]
    return [*smaller, *(term for term in tested if term in design.terms)], smaller


def _lead(whole: Comparison, names: list[str], p_values: list[float | None]) -> str:
    if not whole.test.rejects:
        cautious = (
            " This robust test is cautious: see also the intervals of the ratios." if whole.robust else ""
        )
        return (
            "The test does not show that the predictors improve on a model without any"
            f" ({whole.test}).{cautious}"
        )
    opening = f"Together the predictors improve on a model without any ({whole.test})."
    clear = sorted((p, name) for name, p in zip(names, p_values, strict=True) if p is not None and p < ALPHA)
    if len(names) == 1:
        return opening
    if not clear:
        return f"{opening} No single term clearly adds to the others."
    return (
        f"{opening} Adding information beyond the other terms, at p < 0.05:"
        f" {listed(name for _, name in clear)}."
    )


def _table(
    context: Context, draft: Draft, names: list[str], tests: list[Comparison], adjusted: list[float | None]
) -> None:
    inference = context.candidate
    columns = [
        Column("Term"),
        Column("Log-lik. with", "fixed2", "The log-likelihood of the model with the term"),
        Column("without", "fixed2", "The log-likelihood of the model without the term"),
        CHI2,
        DF,
        Column("Plain p", "p", "Too small here: use the robust p") if inference.robust else P,
        Column("AIC change", "fixed2", "The change in AIC on removing the term; positive favours keeping it"),
    ]
    rows: list[list[Any]] = [
        [
            name,
            each.larger,
            each.smaller,
            each.plain.chi2,
            each.plain.df,
            each.plain.p,
            each.plain.chi2 - 2 * each.plain.df,
        ]
        for name, each in zip(names, tests, strict=True)
    ]
    further = [
        (
            inference.robust,
            "Robust p",
            "Allows for more variation than the model assumes",
            [each.test.p for each in tests],
        ),
        (context.study.lrt.holm, "Holm p", "Adjusted for the number of terms tested", adjusted),
    ]
    for wanted, title, meaning, values in further:
        if wanted:
            columns.append(Column(title, "p", meaning))
            rows = [[*row, value] for row, value in zip(rows, values, strict=True)]
    notes = [
        "A term inside an interaction is tested with that interaction left out of both models."
        * (len(inference.fit.design.terms[-1]) > 1),
        "Log-likelihoods include Firth’s penalty." * inference.fit.firth,
        "Tests are of the model with every candidate, before selection." * bool(context.backward),
    ]
    draft.table("lrt", "Likelihood-ratio tests", columns, rows, " ".join(filter(None, notes)))


def _chart(draft: Draft, names: list[str], tests: list[ChiSquare]) -> None:
    if len(names) < 2:
        return
    ranking = sorted(
        ((test.chi2 - test.df, name) for name, test in zip(names, tests, strict=True)), reverse=True
    )
    excess, labels = zip(*ranking[:_MOST_BARS], strict=True)
    draft.chart(
        "term_ranking",
        "Terms ranked by the information that they add"
        + (f": the top {_MOST_BARS}" * (len(names) > _MOST_BARS)),
        f"Bars of χ² minus degrees of freedom for each term; {labels[0]} is the longest.",
        Bars(list(labels), {"χ² − df": list(excess)}, Axis("χ² − df")),
    )


def _added_value(context: Context, draft: Draft, block: Comparison, rest: list[Term]) -> None:
    names = listed(map(context.sample.name, context.study.model.added_value))
    measure = "auc" if context.family.binary else "deviance_explained"
    refitter = context.refitter_from(context.prepared.design.flags(rest))
    without = repeated_splits(refitter, context.study, context.job).measures[measure][1]
    with_block = context.splits.measures[measure][1]
    gain = with_block - without
    draft.measure(added_chi2=block.plain.chi2, added_df=block.plain.df, added_p=block.test.p)
    text = f"Added value of {names}: {block.test}."
    if (scored := gain[np.isfinite(gain)]).size:
        draft.measure(added_validation_median=np.median(scored), added_share_improved=np.mean(scored > 0))
        text += (
            f" The validation {MEASURES[measure]} changed by a median of {fixed(np.median(scored), 4)}, and"
            f" rose in {(scored > 0).sum():,} of {counted(len(scored), 'split')}."
        )
    draft.find(Finding("added_value", "note", text))
    lines = {"Without the block": without, "With the block": with_block, "Paired change": gain}
    draft.table(
        "added_value",
        f"Validation {MEASURES[measure]} with and without {names}, over the same splits",
        [Column("Model"), *QUARTILES],
        ([name, *quartiles(values)] for name, values in lines.items()),
    )
    draft.method(f"The added value of {names} was judged by its test and by paired repeated splits.")


def _steps(context: Context, draft: Draft) -> None:
    assert context.backward
    _, steps = context.selection
    if not steps:
        draft.text("Backward selection kept every term.")
        return
    scale, rows = context.backward.dispersion, []
    for position, step in enumerate(steps, 1):
        test = ChiSquare(step.chi2[0] / scale, step.df[0])
        rows.append(
            [
                position,
                context.backward.units[step.units[0]][0],
                test.chi2,
                test.df,
                test.p,
                test.chi2 - 2 * test.df,
            ]
        )
    change = Column("AIC change", "fixed2", "The change in AIC on removing the term")
    note = f"Each χ² is divided by the dispersion, {fixed(scale)}." if scale != 1 else ""
    columns = [Column("Step", "count"), Column("Term removed"), CHI2, DF, P, change]
    draft.table("selection_steps", "Steps of backward selection", columns, rows, note)
