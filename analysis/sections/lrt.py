"""What the model, each term and a block of predictors contribute."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from logitcheck.analysis.design.family import LOGISTIC, POISSON
from logitcheck.analysis.drafting.chapter import Chapter
from logitcheck.analysis.drafting.draft import CHI2, DF, Draft, P
from logitcheck.analysis.drafting.resamples import QUARTILES, quartiles
from logitcheck.analysis.fitting.inference import Comparison
from logitcheck.analysis.fitting.learners.regression import Regression
from logitcheck.analysis.fitting.term_tests import term_tests, without_block
from logitcheck.analysis.formats import listed
from logitcheck.analysis.messages.message import Statement
from logitcheck.analysis.messages.model import AddedValue, TermTests
from logitcheck.analysis.messages.ranking import Block, Contribution, Ranking
from logitcheck.analysis.narrative.assessment import own_ranking
from logitcheck.analysis.numerics.distributions import ALPHA, ChiSquare, holm
from logitcheck.analysis.resampling.splits import repeated_splits
from logitcheck.analysis.results import Axis, Bars, Column
from logitcheck.analysis.statistics.measures.concordance import AUC
from logitcheck.analysis.statistics.measures.overall import DEVIANCE_EXPLAINED
from logitcheck.analysis.tasks.development import Development, is_regression
from logitcheck.analysis.tasks.task import split_options

_MOST_BARS, _MOST_NAMED = 30, 3
_USUALLY = 0.75  # of the splits, in which a block must improve the predictions
_ADDED_VALUE_BY = {LOGISTIC: AUC, POISSON: DEVIANCE_EXPLAINED}


def develop(task: Development, draft: Draft) -> None:
    formula, inference, model = task.design.formula, task.regression.candidate, task.study.model
    tests = term_tests(inference, task.job)
    whole, comparisons = tests.whole, [*tests.terms.values(), *tests.groups.values()]
    names = [
        *map(formula.title, tests.terms),
        *(f"{name} (group of {len(model.groups[name])})" for name in tests.groups),
    ]
    p_values = [comparison.test.p for comparison in comparisons]
    if task.study.lrt.holm:
        p_values = holm(p_values)
    draft.record(model_chi2=whole.plain.chi2, model_df=whole.plain.df, model_p=whole.test.p)
    draft.lead(*_lead(whole, names, p_values))
    by_term = {formula.title(term): each.test for term, each in tests.terms.items()}
    draft.find(_contribution(task, whole.test, by_term))
    _table(task, draft, ["Whole model", *names], [whole, *comparisons], [None, *p_values])
    _chart(draft, names, [comparison.test for comparison in comparisons])
    if model.added_value:
        _added_value(task, draft, tests.block)
    _eliminations(task.regression, draft)
    draft.guide(TermTests.guide())
    likelihood_ratio = "penalised likelihood-ratio" if inference.fit.firth else "likelihood-ratio"
    methods = TermTests.methods_type_two if formula.interacting else TermTests.methods
    draft.method(methods(tests="robust score" if inference.robust else likelihood_ratio))
    if task.study.lrt.holm:
        draft.method(TermTests.holm())


def _lead(whole: Comparison, names: list[str], p_values: list[float | None]) -> Iterator[Statement]:
    if not whole.test.rejects:
        yield TermTests.not_shown(test=whole.test)
        if whole.robust:
            yield TermTests.cautious()
        return
    yield TermTests.improves(test=whole.test)
    clear = sorted((p, name) for name, p in zip(names, p_values, strict=True) if p is not None and p < ALPHA)
    if len(names) > 1:
        yield TermTests.adding(terms=[name for _, name in clear]) if clear else TermTests.none_adds()


def _contribution(task: Development, whole: ChiSquare, terms: dict[str, ChiSquare]) -> Statement:
    p = 1 if whole.p is None else whole.p
    if own_ranking(task).message is Ranking.no_ability:
        return (Contribution.slight if whole.rejects else Contribution.none)(p=p)
    if not whole.rejects:
        return Contribution.not_shown(p=p)
    clear = sorted(
        (name for name in terms if terms[name].rejects), key=lambda name: terms[name].df - terms[name].chi2
    )
    leading = clear[:_MOST_NAMED]
    return Contribution.led_by(terms=leading, p=whole.p) if clear else Contribution.shown(p=whole.p)


def _table(
    task: Development, draft: Draft, names: list[str], tests: list[Comparison], adjusted: list[float | None]
) -> None:
    inference, plain = task.regression.candidate, [each.plain for each in tests]
    columns: dict[Column, list[Any]] = {
        Column("Term"): names,
        Column("Log-lik. with", "fixed2", "The log-likelihood of the model with the term"): [
            each.larger for each in tests
        ],
        Column("without", "fixed2", "The log-likelihood of the model without the term"): [
            each.smaller for each in tests
        ],
        CHI2: [each.chi2 for each in plain],
        DF: [each.df for each in plain],
        Column("Plain p", "p", "Too small here: use the robust p") if inference.robust else P: [
            each.p for each in plain
        ],
        Column(
            "AIC change", "fixed2", "The change in AIC on removing the term; positive favours keeping it"
        ): [each.chi2 - 2 * each.df for each in plain],
    }
    if inference.robust:
        robust = Column("Robust p", "p", "Allows for more variation than the model assumes")
        columns[robust] = [each.test.p for each in tests]
    if task.study.lrt.holm:
        columns[Column("Holm p", "p", "Adjusted for the number of terms tested")] = adjusted
    draft.table(
        "lrt",
        "Likelihood-ratio tests",
        list(columns),
        zip(*columns.values(), strict=True),
        TermTests.type_two() if task.design.formula.interacting else None,
        TermTests.penalised() if inference.fit.firth else None,
        TermTests.before_selection() if task.regression.backward else None,
    )


def _chart(draft: Draft, names: list[str], tests: list[ChiSquare]) -> None:
    if len(names) < 2:
        return
    ranking = sorted(
        ((test.chi2 - test.df, name) for name, test in zip(names, tests, strict=True)), reverse=True
    )
    excess, labels = zip(*ranking[:_MOST_BARS], strict=True)
    title = "Terms ranked by the information that they add"
    draft.chart(
        "term_ranking",
        f"{title}: the top {_MOST_BARS}" if len(names) > _MOST_BARS else title,
        f"Bars of χ² minus degrees of freedom for each term; {labels[0]} is the longest.",
        Bars(list(labels), {"χ² − df": list(excess)}, Axis("χ² − df")),
    )


def _added_value(task: Development, draft: Draft, block: Comparison) -> None:
    names, measure = list(map(task.sample.name, task.study.model.added_value)), _ADDED_VALUE_BY[task.family]
    smaller = task.regression.starting_from(task.design.flags(without_block(task.design)))
    without = repeated_splits(smaller.refitter(task.rows, task.job), task.study, task.job).measures[
        measure.key
    ][1]
    with_block = task.splits.measures[measure.key][1]
    gain = with_block - without
    draft.record(added_chi2=block.plain.chi2, added_df=block.plain.df, added_p=block.test.p)
    scored = gain[np.isfinite(gain)]
    share, change = (scored > 0).mean() if scored.size else 0.0, None
    if scored.size:
        draft.record(added_validation_median=np.median(scored), added_share_improved=share)
        change = Block.change(
            name=measure.name, median=np.median(scored), rose=(scored > 0).sum(), splits=len(scored)
        )
    message = (
        Block.not_shown if not block.test.rejects else Block.adds if share >= _USUALLY else Block.adds_little
    )
    p = 1 if block.test.p is None else block.test.p
    draft.find(
        message(columns=names, count=len(names), test=block.test, p=p, share=share, change=change or "")
    )
    lines = {"Without the block": without, "With the block": with_block, "Paired change": gain}
    draft.table(
        "added_value",
        f"Validation {measure.name} with and without {listed(names)}, over the same splits",
        [Column("Model"), *QUARTILES],
        ([name, *quartiles(values)] for name, values in lines.items()),
    )
    draft.method(AddedValue.methods(columns=names))


def _eliminations(regression: Regression, draft: Draft) -> None:
    if not (backward := regression.backward):
        return
    if not regression.eliminations:
        draft.text(TermTests.all_kept())
        return
    rows = []
    for position, each in enumerate(regression.eliminations, 1):
        test, (name, _) = (
            ChiSquare(each.chi2[0] / backward.dispersion, each.df[0]),
            backward.units[each.units[0]],
        )
        rows.append([position, name, test.chi2, test.df, test.p, test.chi2 - 2 * test.df])
    change = Column("AIC change", "fixed2", "The change in AIC on removing the term")
    columns = [Column("Step", "count"), Column("Term removed"), CHI2, DF, P, change]
    note = TermTests.scaled(dispersion=backward.dispersion) if backward.dispersion != 1 else None
    draft.table("selection_steps", "Steps of backward selection", columns, rows, note)


LRT = Chapter(
    key="lrt",
    title="Likelihood-ratio tests",
    description="What the model and each predictor contribute",
    position=40,
    develop=develop,
    requires=is_regression,
    options=lambda study: (study.lrt, study.seed, study.model.added_value and split_options(study)),
    effort=lambda study: 10,
)
